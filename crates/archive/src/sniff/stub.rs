//! Recognises archives that are cut or blanked before their content can show what they are.

use std::io::BufRead;

use super::{Codec, Format, HEAD_LEN, tar_header};
use crate::io::skip_zeros;
use crate::{Error, ErrorKind};

const BLANK: ErrorKind = ErrorKind::Corrupt("it starts with zeros in place of its header");

/// What files of each format are called.
const SUFFIXES: [(Format, &[&str]); 7] = [
    (Format::Compressed(Codec::Gzip), &[".gz", ".tgz"]),
    (Format::Compressed(Codec::Zstd), &[".zst", ".tzst"]),
    (Format::Compressed(Codec::Xz), &[".xz", ".txz"]),
    (Format::Compressed(Codec::Bzip2), &[".bz2", ".tbz2"]),
    (Format::Compressed(Codec::Lz4), &[".lz4"]),
    (Format::Tar, &[".tar"]),
    (Format::Zip, &[".zip"]),
];

/// Fails if `name` is that of an archive, and `input` is the start of one but too short for
/// [`sniff`](super::sniff): often empty, as after a failed download. It also fails if `input`
/// starts with zeros, as a file does whose room was reserved but never filled.
///
/// `input` must lend at least [`HEAD_LEN`] bytes at once, or else all that it has. Nothing is
/// consumed but the zeros that a tar starts with: they are an empty tar if nothing follows them.
///
/// ```
/// use utf8scan_archive::refuse_stub;
///
/// let is_refused = |name: &[u8], mut bytes: &[u8]| refuse_stub(name, &mut bytes).is_err();
/// assert!(is_refused(b"dump.gz", b""));
/// assert!(is_refused(b"dump.gz", &[0; 100]));
/// assert!(!is_refused(b"dump.gz", b"plain text"));
/// assert!(!is_refused(b"dump.txt", b""));
/// ```
pub fn refuse_stub(name: &[u8], input: &mut dyn BufRead) -> Result<(), Error> {
    let Some(format) = format_named(name) else { return Ok(()) };
    let bytes = input.fill_buf()?;
    let head = &bytes[..bytes.len().min(HEAD_LEN)];
    if is_cut(format, head) {
        return Err(ErrorKind::EndsEarly.of(format.name()));
    }
    let zeros = head.iter().take_while(|&&byte| byte == 0).count();
    let is_blank = match format {
        Format::Tar => zeros >= tar_header::BLOCK_LEN && !skip_zeros(input)?,
        _ => zeros == head.len(),
    };
    if is_blank { Err(BLANK.of(format.name())) } else { Ok(()) }
}

/// Whether `extension`, in any case, is that of some compressed format, read here or not.
pub fn is_compressed_extension(extension: &[u8]) -> bool {
    const ALL: [&str; 29] = [
        "7z", "bgz", "br", "bz", "bz2", "bzip2", "gz", "gzip", "lz", "lz4", "lzma", "lzo", "rar",
        "snappy", "sz", "taz", "tb2", "tbz", "tbz2", "tgz", "tlz", "txz", "tzst", "xz", "z", "zip",
        "zst", "zstd", "zz",
    ];
    ALL.iter().any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
}

pub(crate) fn is_archive_name(name: &[u8]) -> bool {
    format_named(name).is_some()
}

/// Whether `name` is that of a tar, compressed or not.
pub(crate) fn is_tar_name(name: &[u8]) -> bool {
    if !is_archive_name(name) {
        return false;
    }
    let mut suffixes = name.rsplitn(3, |&byte| byte == b'.');
    let (Some(last), Some(before)) = (suffixes.next(), suffixes.next()) else { return false };
    let is_long = suffixes.next().is_some() && before.eq_ignore_ascii_case(b"tar");
    is_long || matches!(last, [b't' | b'T', ..])
}

fn format_named(name: &[u8]) -> Option<Format> {
    let dot = name.iter().rev().take(".tzst".len()).position(|&byte| byte == b'.')?;
    let is_its =
        |suffix: &&str| name[name.len() - 1 - dot..].eq_ignore_ascii_case(suffix.as_bytes());
    let (format, _) = SUFFIXES.iter().find(|(_, suffixes)| suffixes.iter().any(is_its))?;
    Some(*format)
}

/// Whether `head` ends before it can show that it is of `format`.
fn is_cut(format: Format, head: &[u8]) -> bool {
    let ends_within = |magic: &[u8]| head.len() < magic.len() && magic.starts_with(head);
    match format {
        Format::Tar => tar_header::is_cut_name(head),
        Format::Zip => ends_within(b"PK\x03\x04"),
        // pzstd starts with a skippable frame.
        Format::Compressed(Codec::Zstd) if ends_within(b"P*M\x18") => true,
        // Its magic number is a word, so the digit after it is needed too.
        Format::Compressed(Codec::Bzip2) if head == Codec::Bzip2.magic() => true,
        Format::Compressed(codec) => ends_within(codec.magic()),
        Format::Unsupported(_) | Format::Binary(_) => false,
    }
}
