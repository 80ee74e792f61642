//! Recognises archives that are cut or blanked before their content can show what they are.

use super::{Codec, Format, HEAD_LEN};
use crate::{Error, ErrorKind, tar};

const BLANK: ErrorKind = ErrorKind::Corrupt("it starts with zeros in place of its header");

/// What files of each format are called, and how they start.
const STARTS: [(Format, &[&str], &[u8]); 7] = [
    (Format::Compressed(Codec::Gzip), &[".gz", ".tgz"], b"\x1F\x8B"),
    (Format::Compressed(Codec::Zstd), &[".zst", ".tzst"], b"\x28\xB5\x2F\xFD"),
    (Format::Compressed(Codec::Zstd), &[".zst", ".tzst"], b"P*M\x18"),
    (Format::Compressed(Codec::Xz), &[".xz", ".txz"], b"\xFD7zXZ\0"),
    (Format::Compressed(Codec::Bzip2), &[".bz2", ".tbz2"], b"BZh9"),
    (Format::Compressed(Codec::Lz4), &[".lz4"], b"\x04\x22\x4D\x18"),
    (Format::Zip, &[".zip"], b"PK\x03\x04"),
];

/// Fails if `name` is that of an archive, and `bytes` are the start of one but too few for
/// [`sniff`](super::sniff): often none at all, as after a failed download. It also fails if they
/// are zeros, as in a file whose room was reserved but never filled.
///
/// `bytes` must be at least [`HEAD_LEN`] bytes, or else the whole input.
///
/// ```
/// use utf8scan_archive::refuse_stub;
///
/// assert!(refuse_stub(b"dump.gz", b"").is_err());
/// assert!(refuse_stub(b"dump.gz", &[0; 100]).is_err());
/// assert!(refuse_stub(b"dump.gz", b"plain text").is_ok());
/// assert!(refuse_stub(b"dump.txt", b"").is_ok());
/// ```
pub fn refuse_stub(name: &[u8], bytes: &[u8]) -> Result<(), Error> {
    let is_named = |suffix: &&str| {
        let start = name.len().saturating_sub(suffix.len());
        name[start..].eq_ignore_ascii_case(suffix.as_bytes())
    };
    let head = &bytes[..bytes.len().min(HEAD_LEN)];
    let zeros = head.iter().take_while(|&&byte| byte == 0).count();
    let is_cut = |magic: &[u8]| head.len() < magic.len() && magic.starts_with(head);
    for (format, _, magic) in STARTS.iter().filter(|(_, names, _)| names.iter().any(is_named)) {
        if is_cut(magic) {
            return Err(ErrorKind::EndsEarly.of(format.name()));
        } else if zeros == head.len() {
            return Err(BLANK.of(format.name()));
        }
    }
    if !is_named(&".tar") {
        Ok(())
    } else if tar::is_cut_name(head) {
        Err(ErrorKind::EndsEarly.of(Format::Tar.name()))
    } else if (tar::BLOCK_LEN..head.len()).contains(&zeros) {
        // Zeros alone are what an empty tar is.
        Err(BLANK.of(Format::Tar.name()))
    } else {
        Ok(())
    }
}
