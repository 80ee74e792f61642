//! Lets Ctrl-C and the like end the process without leaving a temporary file.

/// Call this before files are written. From then on, a signal that asks the process to stop first
/// abandons the unfinished outputs. One that was ignored, as under `nohup`, still is.
#[cfg(unix)]
pub fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    let Ok(mut signals) = Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let end = |signal| _ = utf8scan_engine::write::abandon_all(|| emulate_default_handler(signal));
    // A signal that is not watched still ends the process, and no file is left half written.
    if std::thread::Builder::new().spawn(move || signals.forever().for_each(end)).is_ok() {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
        // Where the system does not tell, `nohup` must still work.
        let is_ignored =
            |signal| mask.map_or(signal == SIGHUP, |mask| mask >> (signal - 1) & 1 == 1);
        for signal in [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            let _ = handle.add_signal(signal);
        }
    }
}

#[cfg(not(unix))]
pub fn watch() {}
