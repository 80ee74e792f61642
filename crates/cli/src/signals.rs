//! Lets Ctrl-C and the like end the process without leaving a temporary file.

/// Call this before files are written. From then on, a signal that asks the process to stop first
/// abandons the unfinished outputs. One that was ignored, as under `nohup`, still is.
pub fn watch() {
    #[cfg(unix)]
    {
        static WATCHING: std::sync::Once = std::sync::Once::new();
        WATCHING.call_once(unix::watch);
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::c_int;
    use std::{fs, thread};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;
    use utf8scan_engine::write::abandon_all;

    pub fn watch() {
        let Ok(mut signals) = Signals::new([0; 0]) else { return };
        let handle = signals.handle();
        let watcher = thread::Builder::new().spawn(move || {
            for signal in &mut signals {
                let _ = abandon_all(|| emulate_default_handler(signal));
            }
        });
        // A signal that is not watched still ends the process, and no file is left half written.
        if watcher.is_ok() {
            // Where the system does not tell, `nohup` must still work.
            let ignored = ignored_signals().unwrap_or(bit(SIGHUP));
            for signal in [SIGHUP, SIGINT, SIGTERM] {
                if ignored & bit(signal) == 0 {
                    let _ = handle.add_signal(signal);
                }
            }
        }
    }

    fn ignored_signals() -> Option<u128> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    }

    fn bit(signal: c_int) -> u128 {
        1 << (signal - 1)
    }
}
