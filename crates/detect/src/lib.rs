//! Which encoding is this? Tells UTF-8, Big5, GBK and the rest apart, even on a few characters.
//!
//! Validity alone cannot settle it: these four bytes are well-formed UTF-8 for "Ӫҵ", and GBK for
//! "营业". Only one of the two is language.
//!
//! ```
//! use utf8scan_detect::{Encoding, detect};
//!
//! let detection = detect(b"\xD3\xAA\xD2\xB5");
//! assert_eq!(detection.encoding(), Some(Encoding::GBK));
//! assert_eq!(detection.candidates().next().unwrap().preview(), "营业");
//! ```
//!
//! The evidence is the byte order mark, which encodings can decode the whole input, how likely each
//! decoded text is as language, and any XML or HTML declaration. [`detect_among`] narrows the field
//! to what the caller knows, and [`Detector`] takes the input in pieces.

mod agreement;
mod analysis;
mod baseline;
pub mod binary;
mod boundary;
mod cause;
pub mod cesu8;
mod confidence;
mod damage;
mod declaration;
mod decoder;
mod detection;
mod detector;
pub mod double_encoded;
mod encoding;
mod estimate;
mod guess;
mod interpretation;
mod label;
mod lines;
mod misfit;
mod mixed;
mod model;
mod preview;
mod priors;
mod ranking;
mod relatives;
mod remainder;
mod sample;
pub mod strays;
mod utf16;
mod window;

pub use agreement::{Agreement, Disagreement, ill_formed_lines};
pub use boundary::block_end;
pub use cause::LikelyCause;
pub use declaration::{
    Declaration, Form, KeywordForm, TAIL_LEN, closing_declarations, declarations, declarations_in,
    late_declaration, relabel,
};
pub use decoder::{Decoder, Undecodable};
pub use detection::{Candidate, Detection};
pub use detector::Detector;
pub use encoding::Encoding;
pub use encoding_rs;
pub use guess::Guess;
pub use label::{Fallback, Label, UnknownLabel};
pub use misfit::Misfit;
pub use sample::beyond_ascii;
pub use utf16::{ASCII_UTF16_WINDOW, ascii_utf16, wide_encoding};

/// How much of the start of an input is searched for a declaration.
pub const HEAD_LEN: usize = 64 * 1024;

/// Detects the encoding of `bytes`.
pub fn detect(bytes: &[u8]) -> Detection {
    detect_among(bytes, &[])
}

/// Detects which of `encodings` `bytes` are in. See [`Detector::among`].
///
/// ```
/// use utf8scan_detect::{Encoding, detect_among};
///
/// let detection = detect_among(b"\xA5\x78\xA5\x5F\xA5\xAB", &[Encoding::UTF_8, Encoding::BIG5]);
/// assert_eq!(detection.encoding(), Some(Encoding::BIG5));
/// assert!(detection.is_safe_to_rewrite());
/// ```
pub fn detect_among(bytes: &[u8], encodings: &[Encoding]) -> Detection {
    detect_start(bytes, encodings, true)
}

/// As [`detect_among`], for the start of an input. Unless that `is_whole`, it may end in a cut
/// character.
pub fn detect_start(bytes: &[u8], encodings: &[Encoding], is_whole: bool) -> Detection {
    let mut detector = Detector::among(encodings);
    detector.push(bytes);
    if is_whole { detector.finish() } else { detector.finish_cut() }
}
