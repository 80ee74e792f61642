//! The transforms against plain models, with edges of buffers and chunks everywhere.

use std::io::BufReader;

use fastrand::Rng;
use utf8scan::Profile;
use utf8scan_cli::rewrite::Content;
use utf8scan_cli::rewrite::transform::{Mended, Mending, decode, mend, sort_lines};
use utf8scan_detect::encoding_rs::DecoderResult;
use utf8scan_engine::Input as Source;

use super::*;

const PAIR: &[u8] = b"\xED\xA0\xBC\xED\xBC\xB2";

/// Seeded scraps of good and bad UTF-8, each with a length of buffer to read it through.
fn scraps() -> impl Iterator<Item = (Vec<u8>, usize)> {
    let parts = [
        b"a",
        &b"\n"[..],
        b"\xEF\xBF\xBD",
        b"\xFF\x80\x80",
        b"\r\n",
        b"\xC0\x80",
        b"\xE9",
        "水".as_bytes(),
        "🌲".as_bytes(),
        PAIR,
    ];
    let mut random = Rng::with_seed(1);
    (0..20_000).map(move |_| {
        let mut bytes = Vec::new();
        for _ in 0..random.usize(..12) {
            let part = parts[random.usize(..parts.len())];
            bytes.extend(if random.u8(..4) == 0 {
                &part[..random.usize(..part.len())]
            } else {
                part
            });
        }
        (bytes, random.usize(1..20))
    })
}

#[test]
fn mending_is_as_in_std() {
    for (bytes, capacity) in scraps() {
        let mended = |cesu8| {
            let mut output = Vec::new();
            let input = BufReader::with_capacity(capacity, &bytes[..]);
            let counts = mend(input, &Mending::new(cesu8, None), &mut output).unwrap();
            let ill_formed: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
            assert_eq!(counts.total(), ill_formed as u64, "{bytes:X?}");
            String::from_utf8(output).unwrap()
        };
        assert_eq!(mended(false), String::from_utf8_lossy(&bytes), "{bytes:X?}");

        let mut model = bytes.clone();
        for (form, character) in [(PAIR, "🌲"), (b"\xC0\x80", "\0")] {
            while let Some(at) = model.windows(form.len()).position(|window| window == form) {
                model.splice(at..at + form.len(), character.bytes());
            }
        }
        assert_eq!(mended(true), String::from_utf8_lossy(&model), "{bytes:X?}");
    }
}

#[test]
fn a_fallback_reads_each_ill_formed_byte() {
    // Windows-1253 has no character for FF.
    let greek = Encoding::for_label(b"windows-1253").unwrap();
    let mending = Mending::new(false, Some(greek.name().parse().unwrap()));
    let scraps: Vec<_> = scraps().collect();
    let joined = scraps
        .chunks(30)
        .map(|some| (some.iter().flat_map(|(bytes, _)| bytes.clone()).collect(), 30 * some[0].1));
    for (bytes, capacity) in scraps.iter().cloned().chain(joined) {
        let (mut model, mut counts) = (String::new(), Mended::default());
        for chunk in bytes.utf8_chunks() {
            let lost = chunk.invalid().iter().filter(|&&byte| byte == 0xFF).count();
            counts.replaced += lost as u64;
            counts.fallback += (chunk.invalid().len() - lost) as u64;
            model.extend([chunk.valid(), &greek.decode_without_bom_handling(chunk.invalid()).0]);
        }
        let mut output = Vec::new();
        let input = BufReader::with_capacity(capacity, &bytes[..]);
        assert_eq!(mend(input, &mending, &mut output).unwrap(), counts, "{bytes:X?}");
        assert_eq!(output, model.as_bytes(), "{bytes:X?}");
    }
}

#[test]
fn lines_are_sorted_as_one_by_one() {
    for (bytes, capacity) in scraps() {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let model: (Vec<_>, Vec<_>) = lines.partition(|line| str::from_utf8(line).is_ok());
        let (mut good, mut bad) = (Vec::new(), Vec::new());
        let input = BufReader::with_capacity(capacity, &bytes[..]);
        let counts = sort_lines(input, Profile::default(), &mut good, &mut bad).unwrap();
        assert_eq!((good, bad), (model.0.concat(), model.1.concat()));
        assert_eq!((counts.good, counts.bad), (model.0.len() as u64, model.1.len() as u64));
    }
}

#[test]
fn decoding_in_chunks_is_as_in_one_piece() {
    let mut random = Rng::with_seed(2);
    for (label, alphabet) in [
        ("big5", "功許蓋a1\n"),
        ("gb18030", "营业🌲Àa1\n"),
        ("shift_jis", "表ｱ能a1\n"),
        ("euc-jp", "表ｱ能a1\n"),
        ("euc-kr", "한똠a1\n"),
        ("iso-2022-jp", "表能a1\n"),
        ("windows-1253", "αβa1\n"),
        ("utf-16le", "水🌲a\n"),
        ("utf-16be", "水🌲a\n"),
    ] {
        let encoding = Encoding::for_label(label.as_bytes()).unwrap();
        let alphabet: Vec<char> = alphabet.chars().collect();
        for round in 0..12 {
            // Without line ends, a chunk may have no place where a character surely starts.
            let letters = &alphabet[..alphabet.len() - round % 2];
            let text: String =
                (0..300_000).map(|_| letters[random.usize(..letters.len())]).collect();
            let mut bytes = encode(label, &text);
            if round >= 2 {
                bytes[(256 << 10) - 3 + round / 2] = [0xFF, 0xD8, 0x81][random.usize(..3)];
            }
            let mut model = String::with_capacity(bytes.len() * 4);
            let mut decoder = encoding.new_decoder_without_bom_handling();
            let stop = match decoder.decode_to_string_without_replacement(&bytes, &mut model, true)
            {
                (DecoderResult::Malformed(len, past), read) => Some(read - usize::from(len + past)),
                _ => None,
            };
            let mut output = Vec::new();
            let decoded = decode(
                &mut Content::new(Source::Bytes(&bytes)).unwrap(),
                0,
                encoding.name().parse().unwrap(),
                &mut output,
            )
            .unwrap();
            assert_eq!(decoded.err().map(|bad| bad.bytes.start as usize), stop, "{label} {round}");
            assert!(output == model.as_bytes(), "{label} {round}");
        }
    }
}
