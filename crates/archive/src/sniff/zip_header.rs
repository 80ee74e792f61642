//! How the members of a zip start, and the launchers that may come before them.

use memchr::memmem;

use super::Format;

pub(crate) const LOCAL_MAGIC: &[u8] = b"PK\x03\x04";
pub(crate) const LOCAL_HEADER_LEN: usize = 30;

const SCRIPT: &[u8] = b"#!";
const JAVA_MODULE: &[u8] = b"JM\x01\0";

/// Whether the input that starts with `head`, and so has `format`, is of a kind that zips are appended to.
pub(crate) fn is_launcher(head: &[u8], format: Option<Format>) -> bool {
    let is_program = matches!(format, Some(Format::Binary(name)) if name.ends_with("executable"));
    head.starts_with(SCRIPT) || head.starts_with(JAVA_MODULE) || is_program
}

/// Whether `head` shows both a launcher and the first member after it.
pub(crate) fn follows_short_launcher(head: &[u8]) -> bool {
    let starts_line = |at: usize| head[at - 1] == b'\n' && is_member(&head[at..]);
    head.strip_prefix(JAVA_MODULE).is_some_and(|rest| rest.starts_with(LOCAL_MAGIC))
        || head.starts_with(SCRIPT) && memmem::find_iter(head, LOCAL_MAGIC).any(starts_line)
}

/// Tells a member's header from the magic number alone, which every extractor holds.
pub(crate) fn is_member(bytes: &[u8]) -> bool {
    let Some((header, rest)) = bytes.split_at_checked(LOCAL_HEADER_LEN) else { return false };
    let name_len = usize::from(u16::from_le_bytes([header[26], header[27]]));
    let has_version_and_method = matches!(header[4..10], [..=63, _, _, _, ..=99, 0]);
    has_version_and_method
        && (1..=4096).contains(&name_len)
        && rest.iter().take(name_len).all(|&byte| byte >= b' ')
}
