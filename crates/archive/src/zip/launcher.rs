//! The program or script that may come before a zip: a self-extractor, a zipapp, a Java module.

use std::io;

use memchr::memmem;
use rawzip::ReaderAt;

use super::Storage;
use crate::io::PooledBuffer;
use crate::sniff::zip_header::{LOCAL_MAGIC, is_launcher, is_member};
use crate::{HEAD_LEN, Input, sniff};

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
    let (mut buffer, mut offset) = (PooledBuffer::new(), 0);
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
