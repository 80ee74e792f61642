use std::ops::Range;

use utf8scan_detect::encoding_rs::{self, DecoderResult};
use utf8scan_detect::{Decoder, Encoding, Label, block_end};

use crate::{SENTENCES, encode, encoding};

/// A text, and where its undecodable sequences were.
type Decoded = (String, Vec<Range<u64>>);

fn decode_pieces<'a>(label: Label, pieces: impl Iterator<Item = &'a [u8]>) -> Decoded {
    let (mut decoder, mut text, mut errors) = (Decoder::new(label), Vec::new(), Vec::new());
    for (piece, is_last) in pieces.map(|piece| (piece, false)).chain([(&[][..], true)]) {
        decoder.decode_lossy(piece, is_last, &mut text, |error| errors.push(error.bytes));
    }
    (String::from_utf8(text).unwrap(), errors)
}

fn decode(label: &str, bytes: &[u8]) -> Decoded {
    decode_pieces(label.parse().unwrap(), [bytes].into_iter())
}

fn starts_of_errors(label: &str, bytes: &[u8]) -> Vec<u64> {
    decode(label, bytes).1.iter().map(|error| error.start).collect()
}

fn by_encoding_rs(whatwg: &'static encoding_rs::Encoding, bytes: &[u8]) -> Decoded {
    let mut decoder = whatwg.new_decoder_without_bom_handling();
    let (mut text, mut errors, mut at) = (String::with_capacity(3 * bytes.len() + 32), vec![], 0);
    loop {
        let (result, read) =
            decoder.decode_to_string_without_replacement(&bytes[at..], &mut text, true);
        at += read;
        match result {
            // Two escape sequences in a row, which we allow.
            DecoderResult::Malformed(3, 3) if whatwg == encoding_rs::ISO_2022_JP => {}
            DecoderResult::Malformed(len, past) => {
                let end = at as u64 - u64::from(past);
                errors.push(end - u64::from(len)..end);
                text.push(char::REPLACEMENT_CHARACTER);
            }
            DecoderResult::InputEmpty => return (text, errors),
            DecoderResult::OutputFull => unreachable!(),
        }
    }
}

/// Text in `encoding`, if there is a sentence for it, with bytes that start and cut characters.
fn damaged_text(rng: &mut fastrand::Rng, encoding: Encoding) -> Vec<u8> {
    let sentence = SENTENCES.iter().find(|(label, _)| *label == encoding.name());
    let sentence =
        sentence.map_or(b"a plain line of ASCII\n".to_vec(), |(label, text)| encode(label, text));
    let mut bytes = sentence.repeat([0, 1, 1, 1, 2, 150][rng.usize(..6)]);
    let tricky = b"\0\0\x01\n\x1B$(B09\x80\x81\x84\x8E\x8F\x90\xA1\xB0\xD8\xDC\xF0\xFE\xFF";
    for _ in 0..rng.usize(..4) {
        let at = if rng.bool() { bytes.len() } else { rng.usize(..=bytes.len()) };
        let noise = Vec::from_iter((0..rng.usize(..8)).map(|_| *rng.choice(tricky).unwrap()));
        bytes.splice(at..at, noise);
    }
    bytes
}

#[test]
fn any_pieces_decode_as_the_whole_does_in_encoding_rs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for encoding in Encoding::all() {
        for _ in 0..if encoding.is_single_byte() { 50 } else { 1500 } {
            let bytes = damaged_text(&mut rng, encoding);
            let whole = decode(encoding.name(), &bytes);
            if let Some(whatwg) = encoding.whatwg() {
                assert_eq!(whole, by_encoding_rs(whatwg, &bytes), "{encoding} {bytes:X?}");
            }
            let pieces = bytes.chunks([1, 2, 3, 37, 5000][rng.usize(..5)]);
            assert_eq!(decode_pieces(encoding.into(), pieces.clone()), whole, "{encoding}");

            let mut decoder = Decoder::new(encoding);
            let is_accepted = pieces.into_iter().all(|piece| decoder.accepts(piece, false))
                && decoder.accepts(&[], true);
            assert_eq!(is_accepted, whole.1.is_empty(), "{encoding} {bytes:X?}");

            let mut text = Vec::new();
            let first = Decoder::new(encoding).decode(&bytes, true, &mut text).err();
            assert_eq!(first.as_ref().map(|error| &error.bytes), whole.1.first());
            let rest = whole.0.strip_prefix(str::from_utf8(&text).unwrap()).unwrap();
            assert!(if first.is_some() { rest.starts_with('\u{FFFD}') } else { rest.is_empty() });
        }
    }
}

#[test]
fn every_pair_reads_as_in_encoding_rs_before_and_after_it_is_cached() {
    let pairs = (0x8000..=u16::MAX).map(u16::to_be_bytes);
    let bytes = Vec::from_iter(pairs.flat_map(|[lead, trail]| [lead, trail, b' ', b' ']));
    for label in ["big5", "gbk", "gb18030", "shift_jis", "euc-jp", "euc-kr"] {
        let expected = by_encoding_rs(encoding(label).whatwg().unwrap(), &bytes);
        assert!((0..2).all(|_| decode(label, &bytes) == expected), "{label}");
    }
}

#[test]
fn a_block_decodes_alone() {
    let mut rng = fastrand::Rng::with_seed(2);
    for encoding in Encoding::all().filter(|&it| it != Encoding::ISO_2022_JP) {
        for _ in 0..if encoding.is_single_byte() { 5 } else { 500 } {
            let bytes = damaged_text(&mut rng, encoding).repeat(8);
            let start = &bytes[..rng.usize(bytes.len() / 2..=bytes.len())];
            let (block, rest) = bytes.split_at(block_end(encoding, false, start));
            let parts = [block, rest].map(|part| encoding.decode_lossy(part));
            assert_eq!(parts.concat(), encoding.decode_lossy(&bytes), "{encoding} {bytes:X?}");
        }
    }
}

#[test]
fn dos_code_pages_decode_and_their_gaps_do_not() {
    for (label, bytes, text) in [
        ("ibm437", &b"M\x81ller \xC9\xCD\xBB \x9D"[..], "Müller ╔═╗ ¥"),
        ("ibm850", b"Gie\xE1en \x9D", "Gießen Ø"),
        ("ibm852", b"\x9D\xA2d\xAB", "Łódź"),
        ("ibm855", b"\xD3\xB7\xE1", "Мир"),
        ("ibm857", b"\x98stanbul \xD5", "İstanbul \u{FFFD}"),
        ("ibm858", b"\xD5", "€"),
        ("ibm869", b"\xA4\x80", "Α\u{FFFD}"),
    ] {
        assert_eq!(decode(label, bytes).0, text);
        assert!(encoding(label).is_single_byte() && encoding(label).is_ascii_compatible());
    }
}

#[test]
fn utf32_has_no_surrogates_and_ends_at_the_last_plane() {
    for label in ["utf-32le", "utf-32be"] {
        assert_eq!(decode(label, &encode(label, "é\n😀")), ("é\n😀".into(), vec![]));
    }
    let bytes = b"\0\xD8\0\0a\0\0\0\0\0\x11\0b\0";
    assert_eq!(
        decode("utf-32le", bytes),
        ("\u{FFFD}a\u{FFFD}\u{FFFD}".into(), vec![0..4, 8..12, 12..14])
    );
}

#[test]
fn joined_iso_2022_jp_texts_decode() {
    let bytes = [encode("iso-2022-jp", "日本語"), encode("iso-2022-jp", "です\n")].concat();
    assert_eq!(decode("iso-2022-jp", &bytes), ("日本語です\n".into(), vec![]));
}

#[test]
fn ascii_has_only_seven_bits() {
    assert_eq!(starts_of_errors("us-ascii", b"caf\xE9"), [3]);
    assert_eq!(decode("latin1", b"caf\xE9").0, "café");
}

#[test]
fn user_defined_characters_of_cp950_are_not_taken_for_hkscs() {
    let bytes = b"\xA5\x78\xFA\x40\xA4\xFA\x40\x88\x62\xC6\xA1";
    assert_eq!(decode("big5-hkscs", bytes).0, "台𠕇牙@Ê\u{304}①");
    assert_eq!(starts_of_errors("cp950", bytes), [2, 7, 9]);
    assert!(!Decoder::new(Label::guessed(Encoding::BIG5)).accepts(bytes, true));
}

#[test]
fn offsets_follow_a_seek() {
    let (mut decoder, mut text) = (Decoder::new(Encoding::SHIFT_JIS), Vec::new());
    decoder.seek(10);
    decoder.decode(b"a", false, &mut text).unwrap();
    decoder.seek(99);
    decoder.decode(b"\x82", false, &mut text).unwrap();
    decoder.seek(100);
    assert_eq!(decoder.decode(b"\n", true, &mut text).unwrap_err().bytes, 99..100);
}
