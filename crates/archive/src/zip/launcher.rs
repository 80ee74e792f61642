//! The program or script that may come before a zip: a self-extractor, a zipapp, a Java module.

use std::io;

use memchr::memmem;
use rawzip::ReaderAt;

use super::{LOCAL_HEADER_LEN, LOCAL_MAGIC, Storage};
use crate::io::Chunk;
use crate::{Format, HEAD_LEN, Input, sniff};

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

/// Whether `input` can be seen to end as a zip does.
pub(crate) fn ends(input: &Input<'_>) -> io::Result<bool> {
    let mut buffer = [0; HEAD_LEN];
    let tail = match input {
        Input::Bytes(bytes) => &bytes[bytes.len().saturating_sub(HEAD_LEN)..],
        Input::Positioned(input) => {
            let len = input.fill_at(&mut buffer, input.size().saturating_sub(HEAD_LEN as u64))?;
            &buffer[..len]
        }
        Input::Stream(_) => return Ok(false),
    };
    // The last record lists some members, and then gives the length of the comment that ends it.
    Ok(memmem::find_iter(tail, b"PK\x05\x06\0\0\0\0").any(|at| {
        tail[at..].split_first_chunk::<22>().is_some_and(|(record, comment)| {
            record[10..12] != [0, 0] && record[20..] == (comment.len() as u16).to_le_bytes()
        })
    }))
}

/// Whether the first `len` bytes are a launcher, with no member of another zip among them.
pub(super) fn fills(storage: &Storage, len: u64) -> io::Result<bool> {
    const OVERLAP: usize = 64;
    let (mut buffer, mut offset) = (Chunk::new(), 0);
    while offset < len {
        let wanted = (len - offset).min(buffer.len() as u64) as usize;
        let read = storage.read_at(&mut buffer[..wanted], offset)?;
        let bytes = &buffer[..read];
        let has_member = || memmem::find_iter(bytes, LOCAL_MAGIC).any(|at| is_member(&bytes[at..]));
        if offset == 0 && !is_launcher(bytes, sniff(bytes)) || has_member() {
            return Ok(false);
        } else if read < buffer.len() {
            break;
        }
        offset += (read - OVERLAP) as u64;
    }
    Ok(len > 0)
}

/// Tells a member's header from the magic number alone, which every extractor holds.
fn is_member(bytes: &[u8]) -> bool {
    let Some((header, rest)) = bytes.split_at_checked(LOCAL_HEADER_LEN) else { return false };
    let name_len = usize::from(u16::from_le_bytes([header[26], header[27]]));
    let has_version_and_method = matches!(header[4..10], [..=63, _, _, _, ..=99, 0]);
    has_version_and_method
        && (1..=4096).contains(&name_len)
        && rest.iter().take(name_len).all(|&byte| byte >= b' ')
}
