use std::iter::successors;
use std::ops::Range;

use utf8scan_detect::double_encoded::{CONTEXT, DoubleEncoded, find};

use crate::{SENTENCES, encoding};

const PAGES: [&str; 3] = ["windows-1252", "windows-1251", "macintosh"];

const SOUND: &[&str] = &[
    "VOCÊ…",
    "NESTLÉ®",
    "ATÉ AMANHÃ”, disse",
    "«\u{A0}déjà\u{A0}» et «\u{A0}été\u{A0}»",
    "l’été d’Émile, “à côté”",
    "„Gruß“ und „Maß“, Nord–Österreich",
    "—él dijo—¿qué?",
    "zvlášť, plášť, TĚŽKÝ, MŮŽE",
    r#"{"t":"—É verdade?"}"#,
    "–É assim. —É, sim. “É” e «é», —à noite",
    "Ні",
    "Ці дії. Ні, Сі, Рік, Ві",
    "В\u{A0}городе «план В», её…",
    "Γ(1/2) = √π, x ≈∞",
    "他说——“好”……",
];

fn misread(page: &str, text: &str) -> String {
    let characters = encoding(page).single_byte_characters().unwrap();
    text.bytes().map(|byte| characters[usize::from(byte)]).collect()
}

fn find_all(text: &[u8], range: Range<usize>) -> Vec<DoubleEncoded> {
    let next = |from: usize| find(text, from.min(range.end)..range.end);
    successors(next(range.start), |last| next(last.span.end)).collect()
}

#[test]
fn a_word_says_what_it_was_and_where() {
    for page in PAGES {
        for (before, original, after) in [
            ("caf", 'é', ""),
            ("it", '’', "s"),
            ("M", 'ü', "ller"),
            ("ok ", '😀', ""),
            ("z", 'ł', "oty"),
        ] {
            let garbled = misread(page, &original.to_string());
            let text = format!("{before}{garbled}{after}");
            let span = before.len()..before.len() + garbled.len();
            let expected = DoubleEncoded { span, encoding: encoding(page), original };
            assert_eq!(find_all(text.as_bytes(), 0..text.len()), [expected], "{text}");
        }
    }
}

#[test]
fn every_character_of_a_sentence_is_restored() {
    for &(_, sentence) in SENTENCES {
        let latin_1 = sentence.bytes().map(char::from).collect();
        for text in PAGES.map(|page| misread(page, sentence)).into_iter().chain([latin_1]) {
            let found = find_all(text.as_bytes(), 0..text.len());
            let restored: String = found.iter().map(|found| found.original).collect();
            assert_eq!(restored, sentence.replace(|c: char| c.is_ascii(), ""), "{text}");
        }
    }
}

#[test]
fn damage_is_found_beside_sound_text_and_bad_bytes() {
    let text = [b"\xFF", "Müller, cafÃ©".as_bytes(), b"\xE2\x80"].concat();
    assert_eq!(find(&text, 0..text.len()).map(|found| found.original), Some('é'));
}

#[test]
fn sound_text_passes() {
    for text in SOUND.iter().chain(SENTENCES.iter().map(|(_, sentence)| sentence)) {
        assert_eq!(find(text.as_bytes(), 0..text.len()), None, "{text}");
    }
}

#[test]
fn pieces_give_the_answers_of_the_whole() {
    let mut rng = fastrand::Rng::with_seed(17);
    let mut text = Vec::new();
    while text.len() < 20_000 {
        let phrase =
            if rng.bool() { rng.choice(SOUND).unwrap() } else { rng.choice(SENTENCES).unwrap().1 };
        let phrase: String = phrase.chars().skip(rng.usize(..8)).take(rng.usize(1..20)).collect();
        let phrase = if rng.bool() { misread(rng.choice(PAGES).unwrap(), &phrase) } else { phrase };
        text.extend(phrase.bytes().chain(rng.choice(*b"   \n\xC3\x80").filter(|_| rng.bool())));
    }
    let whole = find_all(&text, 0..text.len());
    assert!(whole.len() > 500);
    for len in [1, 7, 64, 1000] {
        let pieces = (0..text.len()).step_by(len).flat_map(|start| {
            let (from, end) = (start.saturating_sub(CONTEXT), text.len().min(start + len));
            let piece = &text[from..text.len().min(end - 1 + CONTEXT)];
            find_all(piece, start - from..end - from).into_iter().map(move |found| DoubleEncoded {
                span: from + found.span.start..from + found.span.end,
                ..found
            })
        });
        assert!(pieces.eq(whole.iter().cloned()), "{len}");
    }
}
