//! Fixes against plain models, with the edges of blocks and of reads everywhere.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use utf8scan_detect::encoding_rs;
use utf8scan_engine::fix::{Convert, Error, Fix, Mode, Reason, Refusal, Repair, convert, repair};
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
                    assert!(matches!(refusal.reason, Reason::Undecodable(..)), "{refusal}");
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

const GERMAN: &str =
    "Schöne Grüße aus Köln und Düsseldorf, bitte prüfen Sie später die Einträge.\n";
const CHINESE: &str =
    "今天天气很好，我们一起去公园散步。\n订单已经发送给客户。\n请检查仓库里的商品数量。\n";
const JAPANESE: &str = "注文はお客様に発送されました。\n倉庫の商品数を確認してください。\n";

fn in_place(fix: &Fix, bytes: &[u8]) -> Result<String, Refusal> {
    let mut output = Vec::new();
    match fix.apply(Input::Bytes(bytes), Mode::ReplaceNamed, &mut output) {
        Ok(_) => Ok(String::from_utf8(output).unwrap()),
        Err(Error::Refused(refusal)) => Err(refusal),
        Err(error) => panic!("{error}"),
    }
}

fn guessed(bytes: &[u8]) -> Result<String, Refusal> {
    in_place(&Fix::Convert(Convert::default()), bytes)
}

#[test]
fn one_western_character_in_another_encoding_is_not_garbled() {
    let russian = "Заказ отправлен покупателю.\nТовар находится на складе.\n";
    for (label, text, other, line) in [
        ("gbk", CHINESE, "utf-8", "© 2024 Acme Ltd\n"),
        ("gbk", CHINESE, "utf-8", "Price: £20\n"),
        ("gbk", CHINESE, "utf-8", "café résumé\n"),
        ("gbk", CHINESE, "utf-8", "7,北京,ok\n"),
        ("gbk", CHINESE, "latin1", "20°C\n"),
        ("gbk", CHINESE, "latin1", "7,Müller,ok\n"),
        ("shift_jis", JAPANESE, "latin1", "it’s\n"),
        ("shift_jis", JAPANESE, "latin1", "Price: £20\n"),
        ("cp1251", russian, "macintosh", "Attività\n"),
        ("latin1", GERMAN, "cp1250", "Nepoznato ime događaja\n"),
    ] {
        let sound = encode(label, &text.repeat(8));
        assert_eq!(guessed(&sound).unwrap(), text.repeat(8));
        let refusal = guessed(&[sound, encode(other, line)].concat()).expect_err(line);
        assert_eq!(refusal.place.unwrap().line, 8 * text.lines().count() as u64 + 1, "{line}");
    }
    for (label, text, lines) in [
        ("gbk", CHINESE, "1,目录\n8 位\n類別\n每 %gs\n頁碼(_N)\n"),
        ("shift_jis", JAPANESE, "テスト\n2024年\n%d 行\nP値\n"),
    ] {
        let text = text.repeat(8) + lines;
        assert_eq!(guessed(&encode(label, &text)).unwrap(), text);
    }
}

#[test]
fn a_stray_byte_does_not_choose_the_encoding_of_the_rest() {
    let greek = "Η παραγγελία στάλθηκε στον πελάτη σήμερα το πρωί.\nΆνοιγμα αρχείου\n";
    let czech =
        "Děkujeme, zboží je ve skladě a množství odpovídá.\nPřejeme hezký den, váš obchod.\n";
    for (iso, windows, text) in [("iso-8859-7", "cp1253", greek), ("iso-8859-2", "cp1250", czech)] {
        for text in [text.repeat(8), text.repeat(2000)] {
            assert!(guessed(&[&encode(iso, &text)[..], b"it\x92s\n"].concat()).is_err(), "{iso}");
            let text = text + "it’s\n";
            assert!(guessed(&encode(windows, &text)).unwrap() == text, "{windows}");
        }
    }
}

#[test]
fn advice_does_not_replace_a_file_with_a_cut_character() {
    let mixed = ["Größe für Köln\n".into(), encode("latin1", &GERMAN.repeat(2))].concat();
    for (end, is_sure) in [(&b""[..], true), (b"Ende gr\xC3\n", false), (b"gr\xC3,5\r\n", false)] {
        let refusal = in_place(&Fix::Repair(Repair::default()), &[&mixed, end].concat());
        assert_eq!(refusal.unwrap_err().remedy.is_some_and(|it| it.is_sure), is_sure);
    }
}

#[test]
fn ascii_joined_with_utf16_is_refused_at_a_line() {
    let wide = encode("utf-16le", &"more text\r\nand more\r\n".repeat(4));
    for narrow in [&b"line one\r\nline two\r\n"[..], b"line one\r\n"] {
        for bytes in [[narrow, &wide].concat(), [&wide, narrow].concat()] {
            let refusal = guessed(&bytes).unwrap_err();
            assert!(refusal.place.is_some() && refusal.remedy.is_none(), "{refusal:?}");
        }
    }
}

#[test]
fn a_guess_does_not_change_a_sign_under_a_label() {
    for (label, is_converted) in [("shift_jis", false), ("cp932", true)] {
        for count in [4, 5000] {
            let text = format!("# coding: {label}\n{}九時～五時\n", JAPANESE.repeat(count));
            let line = guessed(&encode("shift_jis", &text)).err().map(|it| it.place.unwrap().line);
            assert_eq!(line, (!is_converted).then_some(2 * count as u64 + 2));
        }
    }
}

#[test]
fn sql_with_blobs_or_character_sets_is_refused() {
    let rows = GERMAN.repeat(8);
    for text in [
        format!("INSERT INTO t VALUES ('{rows}',_binary 'Gül');\n"),
        format!("-- phpMyAdmin SQL Dump\nCREATE TABLE a (b text) DEFAULT CHARSET=latin1;\n{rows}"),
    ] {
        assert!(matches!(guessed(&encode("latin1", &text)).unwrap_err().reason, Reason::Parts(_)));
    }
}

#[test]
fn no_label_is_left_stale() {
    let dump = |count| {
        let rows = GERMAN.repeat(count);
        format!("SET client_encoding = 'LATIN1';\nCOPY a FROM stdin;\n{rows}\\.\n").repeat(2)
    };
    for (text, utf8) in [
        (dump(4), "UTF8"),
        (format!("% !TeX encoding = LATIN1\n{}", GERMAN.repeat(4)), "UTF-8"),
        (format!("=encoding LATIN1\n\n{}", GERMAN.repeat(4)), "UTF-8"),
    ] {
        assert_eq!(guessed(&encode("latin1", &text)).unwrap(), text.replace("LATIN1", utf8));
    }
    let refusal = guessed(&encode("latin1", &dump(5000))).unwrap_err();
    assert!(matches!(refusal.reason, Reason::LateLabel(_)));
    assert_eq!(refusal.place.unwrap().line, 5004);
}

#[test]
fn data_is_not_called_text() {
    let image = [&b"P5\n64 64\n255\n"[..], &[0xFF; 4096]].concat();
    let fix = Fix::Convert(Convert { from: "latin1".parse().ok(), ..Convert::default() });
    let error = fix.apply(Input::Bytes(&image), Mode::ReplaceFound, &mut io::sink()).unwrap_err();
    assert!(matches!(error, Error::Refused(refusal) if matches!(refusal.reason, Reason::Unknown)));
    assert_eq!(utf8scan_detect::detect(b"\0\x01\x02\x03").encoding(), Some(Encoding::UTF_8));
}
