//! Fixes against plain models, with the edges of blocks and of reads everywhere.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use utf8scan_detect::encoding_rs;
use utf8scan_engine::fix::{Cause, Convert, Fix, Mode, Repair, convert, repair};
use utf8scan_engine::{Encoding, Input, Positioned, ReadAt};

const PAIR: &[u8] = b"\xED\xA0\xBC\xED\xBC\xB2";

/// Seeded scraps of good and bad UTF-8.
fn scraps(random: &mut Rng, count: usize, has_gaps: bool) -> Vec<u8> {
    let parts: [&[u8]; 9] = [
        b"\xEF\xBF\xBD",
        b"\xFF\x80\x80",
        b"\xC0\x80",
        b"\xE9",
        "水".as_bytes(),
        "🌲".as_bytes(),
        PAIR,
        b"a",
        b"\n",
    ];
    let scrap = |_| {
        let part = parts[random.usize(..parts.len() - usize::from(!has_gaps))];
        if random.u8(..4) == 0 { &part[..random.usize(..part.len())] } else { part }
    };
    (0..count).flat_map(scrap).copied().collect()
}

fn without_pairs(mut bytes: &[u8]) -> Vec<u8> {
    let mut joined = Vec::new();
    while !bytes.is_empty() {
        let (meaning, len) = match bytes {
            [0xC0, 0x80, ..] => (&b"\0"[..], 2),
            _ if bytes.starts_with(PAIR) => ("🌲".as_bytes(), PAIR.len()),
            _ => (&bytes[..1], 1),
        };
        joined.extend_from_slice(meaning);
        bytes = &bytes[len..];
    }
    joined
}

#[test]
fn a_repair_is_as_in_std_however_the_bytes_come() {
    let mut random = Rng::with_seed(1);
    for round in 0..2000 {
        let count = if round < 12 { 250_000 } else { round % 12 };
        let bytes = scraps(&mut random, count, round % 3 == 0);
        for (cesu8, model) in [(false, bytes.clone()), (true, without_pairs(&bytes))] {
            let model = String::from_utf8_lossy(&model);
            assert!(repair(&bytes, None, cesu8) == model, "{round}");

            let capacity = if round < 12 { 50_001 } else { random.usize(4..20) };
            let stream =
                Input::Stream(Box::new(BufReader::with_capacity(capacity, Slow(&bytes, capacity))));
            let (fix, mut output) =
                (Fix::Repair(Repair { cesu8, ..Repair::default() }), Vec::new());
            let fixed = fix.apply(stream, Mode::Copy, &mut output).unwrap();
            let ill_formed: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
            assert!(output == model.as_bytes(), "{round}");
            assert_eq!(fixed.replaced + fixed.cesu8, ill_formed as u64, "{round}");
        }
    }
}

/// Gives only so many bytes at a time.
struct Slow<'a>(&'a [u8], usize);

impl Read for Slow<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

fn encode(label: &str, text: &str) -> Vec<u8> {
    match label {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into(),
    }
}

#[test]
fn converting_in_blocks_is_as_in_one_piece() {
    let mut random = Rng::with_seed(2);
    for (label, alphabet) in [
        ("big5", "功許蓋a1\n"),
        ("gb18030", "暂停🌲Àa1\n"),
        ("shift_jis", "表ｱ能a1\n"),
        ("euc-jp", "表ｱ能a1\n"),
        ("euc-kr", "한똠a1\n"),
        ("iso-2022-jp", "表能a1\n"),
        ("windows-1253", "αβa1\n"),
        ("utf-16le", "🌲🌊水a\n"),
        ("utf-16be", "🌲🌊水a\n"),
    ] {
        let encoding: Encoding = label.parse().unwrap();
        let alphabet: Vec<char> = alphabet.chars().collect();
        for round in 0..9 {
            // Without line ends, a block may have no place where a character surely starts.
            let letters = &alphabet[..[alphabet.len(), alphabet.len() - 1, 2][round % 3]];
            let text: String =
                (0..250_000).map(|_| letters[random.usize(..letters.len())]).collect();
            let mut bytes = encode(label, &text);
            if round >= 3 {
                bytes[(192 << 10) - 6 + round] = [0xFF, 0xD8, 0x81][random.usize(..3)];
            }
            let model = encoding.decode_lossy(&bytes);
            let converted = |lossy| convert(&bytes, Some(encoding.into()), &[], lossy);
            assert!(converted(true).unwrap() == model, "{label} {round}");
            match (converted(false), model.split_once('\u{FFFD}')) {
                (Ok(text), None) => assert!(text == model, "{label} {round}"),
                (Err(refusal), Some((before, _))) => {
                    assert!(matches!(refusal.cause, Cause::Undecodable(..)), "{refusal}");
                    assert_eq!(refusal.place.unwrap().line, before.split('\n').count() as u64);
                }
                (outcome, _) => panic!("{label} {round}: {:?}", outcome.err()),
            }
        }
    }
}

struct Counted(Vec<u8>, Arc<AtomicU64>);

impl ReadAt for Counted {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.read_at(buffer, offset).inspect(|&len| _ = self.1.fetch_add(len as u64, Relaxed))
    }
}

#[test]
fn an_input_is_read_at_most_twice() {
    let line = "Votre commande a été expédiée et sera déposée à côté de l’entrée.\n";
    let legacy = encode("latin1", &line.repeat(20_000));
    let joined = [legacy.clone(), encode("cp1251", "Ваш заказ отправлен со склада\n")].concat();
    let fallback = Repair { fallback: "latin1".parse().ok(), ..Repair::default() };
    for fix in [Fix::Convert(Convert::default()), Fix::Repair(fallback)] {
        for (bytes, is_fixed) in [(&legacy, true), (&joined, false)] {
            let (read, size) = (Arc::new(AtomicU64::new(0)), bytes.len() as u64);
            let input =
                Input::Positioned(Positioned::new(Counted(bytes.clone(), read.clone()), size));
            assert_eq!(fix.apply(input, Mode::ReplaceNamed, &mut io::sink()).is_ok(), is_fixed);
            // The start is also looked at for a byte order mark.
            assert!((size..=2 * size + 4096).contains(&read.load(Relaxed)));
        }
    }
}
