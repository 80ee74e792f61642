//! Recognises binary formats. A file that is named here is skipped unread, so doubt means no.

use super::Head;

/// A format's name, its magic number, and a test of the fields that follow.
type Signature = (&'static str, &'static [u8], fn(Head<'_>) -> bool);

/// For a magic number that is long, and not text, by itself.
const ALONE: fn(Head<'_>) -> bool = |_| true;

const SIGNATURES: &[Signature] = &[
    ("PNG image", b"\x89PNG\r\n\x1A\n", ALONE),
    ("JPEG image", b"\xFF\xD8\xFF", is_jpeg),
    ("JPEG 2000 image", b"\0\0\0\x0CjP  \r\n\x87\n", ALONE),
    ("JPEG XL image", b"\0\0\0\x0CJXL \r\n\x87\n", ALONE),
    ("GIF image", b"GIF87a", is_gif),
    ("GIF image", b"GIF89a", is_gif),
    ("BMP image", b"BM", is_bmp),
    ("TIFF image", b"II*\0", |h| h.has(4, b"\x08\0\0\0") && h.has(9, b"\0")),
    ("TIFF image", b"MM\0*", |h| h.has(4, b"\0\0\0\x08\0")),
    ("icon", b"\0\0\x01\0", |h| h.le16(4).is_some_and(|n| h.le32(18) == Some(6 + 16 * n))),
    ("Apple icon", b"icns", |h| {
        h.has(4, b"\0") && h.has_any(8, &[b"i", b"TOC "]) && h.has(12, b"\0")
    }),
    ("Photoshop image", b"8BPS\0\x01\0\0\0\0\0\0", ALONE),
    ("MP3 audio", b"ID3", is_id3),
    ("MP3 audio", b"\xFF", is_mp3),
    ("FLAC audio", b"fLaC", |h| h.has(5, b"\0\0\x22")),
    ("Sun audio", b".snd\0\0", |h| {
        h.has(12, b"\0\0\0") && h.has(20, b"\0\0\0") && !h.has(23, b"\0")
    }),
    ("MIDI audio", b"MThd\0\0\0\x06", ALONE),
    ("Ogg media", b"OggS", |h| h.has(4, b"\0\x02")),
    ("MP4 or HEIF media", b"\0\0", |h| h.has(4, b"ftyp")),
    ("Matroska video", b"\x1A\x45\xDF\xA3", |h| h.contains(b"\x42\x82")),
    ("Flash video", b"FLV\x01", |h| h.has(5, b"\0\0\0\x09")),
    ("Windows Media file", b"\x30\x26\xB2\x75\x8E\x66\xCF\x11", ALONE),
    ("PDF document", b"%PDF-", is_pdf),
    ("Microsoft Office document", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", ALONE),
    ("ELF executable", b"\x7FELF", |h| matches!(h.array(4), Some([1 | 2, 1 | 2, 1]))),
    ("Windows executable", b"MZ", |h| h.le32(0x3C).is_some_and(|at| h.has(at, b"PE\0\0"))),
    ("Mach-O executable", b"\xCE\xFA\xED\xFE", |h| h.has(5, b"\0\0")),
    ("Mach-O executable", b"\xCF\xFA\xED\xFE", |h| h.has(5, b"\0\0")),
    ("Mach-O executable", b"\xFE\xED\xFA\xCE", |h| h.has(5, b"\0\0")),
    ("Mach-O executable", b"\xFE\xED\xFA\xCF", |h| h.has(5, b"\0\0")),
    // The same magic number is followed by a few architectures, or by a version from 45 up.
    ("Mach-O executable", b"\xCA\xFE\xBA\xBE", |h| matches!(h.array(4), Some([0, 0, 0, 1..45]))),
    ("Java class", b"\xCA\xFE\xBA\xBE", |h| matches!(h.array(6), Some([0, 45..=255]))),
    ("Android executable", b"dex\n0", |h| h.has(7, b"\0") && h.has(40, b"\x78\x56\x34\x12")),
    ("WebAssembly module", b"\0asm", |h| h.has(5, b"\0") && h.has(7, b"\0")),
    ("LLVM bitcode", b"BC\xC0\xDE", |h| h.has(6, b"\0\0") && !h.has(5, b"\0")),
    ("static library", b"!", |h| is_ar(h) && is_library(h)),
    ("Python bytecode", b"", is_pyc),
    ("TrueType font", b"\0\x01\0\0", is_font),
    ("OpenType font", b"OTTO", is_font),
    ("font collection", b"ttcf", |h| matches!(h.array(4), Some([0, 1 | 2, 0, 0, 0, 0]))),
    ("WOFF font", b"wOFF", is_woff),
    ("WOFF font", b"wOF2", is_woff),
    // The first page header, or the footer of an empty table, in Thrift's compact encoding.
    ("Parquet file", b"PAR1", |h| matches!(h.array(4), Some([0x15, 0..=6, 0x15 | 0x19]))),
    ("Arrow file", b"ARROW1\0\0", |h| h.has(8, b"\xFF\xFF\xFF\xFF")),
    ("Avro file", b"Obj\x01", |h| h.contains(b"\x16avro.schema")),
    ("HDF5 file", b"\x89HDF\r\n\x1A\n", ALONE),
    ("NumPy array", b"\x93NUMPY", |h| matches!(h.array(6), Some([1..=3, 0]))),
    ("SQLite database", b"SQLite format 3\0", |h| h.be16(16).is_some_and(usize::is_power_of_two)),
    ("time zone file", b"TZif", |h| {
        h.has(5, &[0; 15]) && h.has(36, b"\0\0\0") && !h.has(39, b"\0")
    }),
    ("gettext catalogue", b"\xDE\x12\x04\x95", |h| h.has(5, b"\0")),
    // Its magic number is a word, so only noise after it confirms it.
    ("binary property list", b"bplist00", |_| false),
    (".DS_Store file", b"\0\0\0\x01Bud1", ALONE),
    ("AppleDouble file", b"\0\x05\x16\x07", |h| matches!(h.array(4), Some([0, 1 | 2, 0, 0]))),
];

/// For each first byte, a bit for each signature that can start with it. Every file of a tree comes
/// here, and most have none to try.
static CANDIDATES: [u128; 256] = {
    let (mut candidates, mut step) = ([0; 256], 0);
    while step < 256 * SIGNATURES.len() {
        let (byte, index) = (step % 256, step / 256);
        let magic = SIGNATURES[index].1;
        candidates[byte] |= ((magic.is_empty() || magic[0] as usize == byte) as u128) << index;
        step += 1;
    }
    candidates
};

pub(super) fn recognise(head: Head<'_>) -> Option<&'static str> {
    let candidates = CANDIDATES[usize::from(head.byte(0)?)];
    let rest = std::iter::successors(Some(candidates), |bits| Some(bits & bits.checked_sub(1)?));
    let tried = rest.map_while(|bits| SIGNATURES.get(bits.trailing_zeros() as usize));
    let matching = || tried.clone().filter(|(_, magic, _)| head.has(0, magic));
    // Small numbers start all sorts of files, and UTF-32 text.
    let is_distinct = |magic: &[u8]| magic.len() >= 4 && magic[0] != 0;
    matching()
        .find(|(_, _, confirm)| confirm(head))
        // Writers vary more than the tests allow for. Noise after four right bytes is no text.
        .or_else(|| matching().find(|(_, magic, _)| is_distinct(magic) && head.is_noise()))
        .map(|&(name, ..)| name)
        .or_else(|| chunked_media(head))
}

/// RIFF and IFF files: a tag, a size, a type, and the tag and size of the first chunk.
fn chunked_media(head: Head<'_>) -> Option<&'static str> {
    let (name, has_small_chunk) = match (&head.array(0)?, &head.array(8)?) {
        (b"RIFF", b"WEBP") => ("WebP image", head.has(12, b"VP8") && head.has(19, b"\0")),
        (b"RIFF" | b"RF64", b"WAVE") => ("WAV audio", head.has(18, b"\0\0")),
        (b"RIFF", b"AVI ") => ("AVI video", head.has(12, b"LIST") && head.has(19, b"\0")),
        (b"FORM", b"AIFF" | b"AIFC") => ("AIFF audio", head.has(16, b"\0\0")),
        _ => return None,
    };
    (has_small_chunk || head.is_noise()).then_some(name)
}

/// The first segment names itself, or its length leads to the next marker.
fn is_jpeg(head: Head<'_>) -> bool {
    matches!(head.byte(3), Some(0xC0..=0xFE))
        && (head.has_any(6, &[b"JFIF\0", b"Exif\0"])
            || head.be16(4).is_some_and(|len| head.has(4 + len, b"\xFF"))
            || head.is_noise())
}

/// An extension or an image follows the colour table, and the aspect ratio is unset.
fn is_gif(head: Head<'_>) -> bool {
    let Some([flags, _, 0]) = head.array(10) else { return false };
    let table = if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    matches!(head.array(13 + table), Some([b'!', 0xF9..=0xFF] | [b',', 0]))
}

/// The header has one of its known sizes, and there is one colour plane.
fn is_bmp(head: Head<'_>) -> bool {
    match head.le32(14) {
        Some(12) => head.le16(22) == Some(1),
        Some(40 | 52 | 56 | 64 | 108 | 124) => head.le16(26) == Some(1),
        _ => false,
    }
}

/// Version 2.2 to 2.4, no unknown flag, and a size in seven-bit bytes.
fn is_id3(head: Head<'_>) -> bool {
    matches!(head.array(3), Some([2..=4, 0, flags, ..0x20, ..0x80, ..0x80, ..0x80]) if flags & 15 == 0)
}

/// Two MPEG Layer III frames in a row. UTF-16's byte order mark would be Layer I.
fn is_mp3(head: Head<'_>) -> bool {
    const MPEG1_KBITS: [usize; 14] =
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG2_KBITS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let frame_len = || {
        let [_, version, rates] = head.array(0)?;
        let (kbits, scale) = match version {
            0xFA | 0xFB => (MPEG1_KBITS, 144_000),
            0xF2 | 0xF3 => (MPEG2_KBITS, 144_000),
            0xE2 | 0xE3 => (MPEG2_KBITS, 288_000),
            _ => return None,
        };
        let kbits = kbits.get(usize::from(rates >> 4).checked_sub(1)?)?;
        let hertz = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))?;
        Some(scale * kbits / hertz + usize::from(rates >> 1 & 1))
    };
    frame_len().is_some_and(|len| head.has(len, &head.0[..2]))
}

/// The version is alone on its line, and the comment that marks a file as binary, or the first
/// object, comes next.
fn is_pdf(head: Head<'_>) -> bool {
    let mut lines = head.0.split(|byte| matches!(byte, b'\r' | b'\n')).map(<[u8]>::trim_ascii);
    let is_binary_mark = |line: &[u8]| {
        let high = line.iter().filter(|byte| !byte.is_ascii()).count();
        line.starts_with(b"%") && high >= 4 && line.len() <= high + 2
    };
    let is_object = |line: &[u8]| {
        let rest = line.iter().position(|byte| !byte.is_ascii_digit() && *byte != b' ');
        rest.is_some_and(|at| at >= 4 && line[at..].starts_with(b"obj"))
    };
    matches!(lines.next(), Some([_, _, _, _, _, b'1' | b'2', b'.', b'0'..=b'9']))
        && lines
            .find(|line| is_binary_mark(line) || !matches!(line, [] | [b'%', ..]))
            .is_some_and(|line| is_binary_mark(line) || is_object(line))
}

pub(super) fn is_ar(head: Head<'_>) -> bool {
    head.has(0, b"!<arch>\n") && head.has(66, b"`\n")
}

/// Whether an ar archive starts with a symbol table.
pub(super) fn is_library(head: Head<'_>) -> bool {
    head.has_any(8, &[b"/ ", b"/SYM64/", b"__.SYMDEF"]) || head.has(68, b"__.SYMDEF")
}

/// A version number, CRLF, and a code object whose argument count is zero, after a header of 8
/// (Python 2), 12 (3.3) or 16 bytes (3.7).
fn is_pyc(head: Head<'_>) -> bool {
    let is_code = |at| head.has_any(at, &[b"\xE3\0\0\0\0", b"c\0\0\0\0"]);
    head.has(2, b"\r\n")
        && matches!(head.le16(0), Some(3000..4000 | 62_000..62_300))
        && [8, 12, 16].into_iter().any(is_code)
}

/// The search range is 16 times the largest power of two within the number of tables.
fn is_font(head: Head<'_>) -> bool {
    matches!(head.be16(4), Some(tables @ 1..256) if head.be16(6) == Some(16 << tables.ilog2()))
}

fn is_woff(head: Head<'_>) -> bool {
    head.has_any(4, &[b"\0\x01\0\0", b"OTTO", b"true", b"ttcf"]) && head.has(14, b"\0\0")
}
