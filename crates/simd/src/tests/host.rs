//! Settings and messages. Bare WebAssembly has neither, so it has them from its build and runner.

#[cfg(not(target_family = "wasm"))]
macro_rules! setting {
    ($name:literal) => {
        std::env::var($name).ok()
    };
}

#[cfg(target_family = "wasm")]
macro_rules! setting {
    ($name:literal) => {
        option_env!($name).map(std::string::String::from)
    };
}
pub(super) use setting;

#[cfg(not(target_family = "wasm"))]
pub(super) fn report(line: &str) {
    std::println!("{line}");
}

#[cfg(target_family = "wasm")]
pub(super) fn report(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn write(start: *const u8, len: usize) -> usize;
    }
    let line = std::format!("{line}\n");
    // SAFETY: the host only reads the line.
    unsafe { write(line.as_ptr(), line.len()) };
}

/// Makes failed assertions readable on every target.
pub(super) fn show_panics() {
    #[cfg(target_family = "wasm")]
    std::panic::set_hook(std::boxed::Box::new(|panic| report(&std::format!("{panic}"))));
}
