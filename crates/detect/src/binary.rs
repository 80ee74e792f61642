//! Tells binary data that has no known format from text.

use crate::wide_encoding;

/// Whether the input that starts with `head` is thick with control bytes, and not as UTF-16 is.
pub fn starts_as_data(head: &[u8]) -> bool {
    is_binary(control_runs(head), head.len() as u64) && wide_encoding(head).is_none()
}

/// How many runs there are of the control bytes that text has no use for: those that are neither
/// layout, terminal codes, DOS's end mark nor field separators.
pub fn control_runs(bytes: &[u8]) -> u64 {
    let is_control = |byte: &u8| matches!(byte, 0x00 | 0x02..=0x06 | 0x10..=0x19);
    // Without an early exit, this test becomes vector code.
    if !bytes.iter().fold(false, |any, byte| any | is_control(byte)) {
        return 0;
    }
    let runs = bytes.chunk_by(|a, b| is_control(a) == is_control(b));
    runs.filter(|run| is_control(&run[0])).count() as u64
}

/// Whether so many runs are more than damage leaves in `len` bytes, as a crash does in a log.
pub fn is_binary(control_runs: u64, len: u64) -> bool {
    control_runs >= 3 && control_runs * 100 > len
}
