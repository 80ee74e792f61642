//! The kind and length of each error. The kernel suite compares the positions with std's.

use utf8scan_scalar::ErrorKind::{self, *};
use utf8scan_scalar::boundary::resume_point;
use utf8scan_scalar::{Grammar, char_len, validate};

const CASES: [(&[u8], ErrorKind, usize); 23] = [
    (b"\x80", UnexpectedContinuation, 1),
    (b"\xBF\xBF", UnexpectedContinuation, 1),
    (b"\xC2A", MissingContinuation, 1),
    (b"\xE0A", MissingContinuation, 1),
    (b"\xED\xC0", MissingContinuation, 1),
    (b"\xE6\xB0A", MissingContinuation, 2),
    (b"\xF4\x8F\xBF\xC2", MissingContinuation, 3),
    (b"\xF4", Truncated, 1),
    (b"\xE6\xB0", Truncated, 2),
    (b"\xF0\x90\x80", Truncated, 3),
    (b"\xC0", Overlong, 1),
    (b"\xC0\x80", Overlong, 1),
    (b"\xC1A", Overlong, 1),
    (b"\xE0\x9F", Overlong, 1),
    (b"\xF0\x8F\xBF\xBF", Overlong, 1),
    (b"\xED\xA0", Surrogate, 1),
    (b"\xED\xBF\xBF", Surrogate, 1),
    (b"\xF4\x90", TooLarge, 1),
    (b"\xF4\xBF", TooLarge, 1),
    (b"\xF5", TooLarge, 1),
    (b"\xF7\xBF\xBF\xBF", TooLarge, 1),
    (b"\xF8\x88\x80\x80\x80", InvalidByte, 1),
    (b"\xFF", InvalidByte, 1),
];

#[test]
fn each_error_has_its_kind_and_length() {
    for (bytes, kind, len) in CASES {
        let error = validate(&["né".as_bytes(), bytes].concat()).unwrap_err();
        assert_eq!(
            (error.valid_up_to(), error.kind(), error.byte_len()),
            (3, kind, len),
            "{bytes:02X?}"
        );
        assert_eq!(error.error_len(), (kind != Truncated).then_some(len));
    }
}

#[test]
fn every_character_has_its_length() {
    for character in '\0'..=char::MAX {
        assert_eq!(
            char_len(character.encode_utf8(&mut [0; 4]).as_bytes()),
            Ok(character.len_utf8())
        );
    }
}

#[test]
fn errors_say_where_and_why() {
    let error = validate(b"ab\xED\xA0\x80").unwrap_err();
    assert_eq!(error.to_string(), "invalid UTF-8 at byte 2: a UTF-16 surrogate");
    assert_eq!(error.kind().name(), "surrogate");
}

/// `value` spelt in `len` bytes, whether or not it needs that many.
fn spell(value: u32, len: usize) -> Vec<u8> {
    let lead = !(u8::MAX >> len) | (value >> (6 * (len - 1))) as u8;
    let rest = (0..len - 1).rev().map(|digit| 0x80 | (value >> (6 * digit)) as u8 & 0x3F);
    [lead].into_iter().chain(rest).collect()
}

#[test]
fn rfc_2279_takes_only_the_shortest_form_at_each_length() {
    let least_values = [(2, 0x80), (3, 0x800), (4, 0x1_0000), (5, 0x20_0000), (6, 0x400_0000)];
    for (len, least) in least_values {
        let describe = |bytes: &[u8]| {
            let error = Grammar::Rfc2279.char_len(bytes).unwrap_err();
            (error.valid_up_to(), error.kind(), error.byte_len())
        };
        let shortest = spell(least, len);
        assert_eq!(Grammar::Rfc2279.char_len(&shortest), Ok(len));
        assert_eq!(describe(&shortest[..len - 1]), (0, Truncated, len - 1));
        for overlong in [0, least - 1] {
            assert_eq!(describe(&spell(overlong, len)), (0, Overlong, 1));
        }
    }
}

#[test]
fn validation_resumes_where_a_cut_character_starts() {
    let points = [0, 1, 2, 3, 4, 5].map(|at| resume_point("a🌲".as_bytes(), at));
    assert_eq!(points, [0, 1, 1, 1, 1, 5]);
}
