use fastrand::Rng;
use utf8scan_detect::{Detection, Detector, Encoding, HEAD_LEN, detect};

use crate::{FRENCH, RUSSIAN, SENTENCES, SIMPLIFIED, encode, encoding};

fn summary(detection: &Detection) -> String {
    let confidences: Vec<_> = detection.candidates().map(|c| c.confidence()).collect();
    format!("{detection:?} {confidences:?}")
}

fn filler(len: usize) -> Vec<u8> {
    b"id,name,amount\n".iter().copied().cycle().take(len).collect()
}

/// Sentences, filler and noise, in amounts that cross the ends of the sample and of the head.
fn jumble(rng: &mut Rng) -> Vec<u8> {
    let (mut label, mut text) = SENTENCES[rng.usize(..SENTENCES.len())];
    let mut bytes = Vec::new();
    for _ in 0..rng.usize(1..5) {
        match rng.u8(..10) {
            0 => (label, text) = SENTENCES[rng.usize(..SENTENCES.len())],
            1 => bytes.extend((0..rng.usize(1..4)).map(|_| rng.u8(..))),
            2 | 3 => bytes.extend(filler([3, 600, HEAD_LEN - 40, HEAD_LEN][rng.usize(..4)])),
            4 => bytes.extend(Encoding::bom(encoding(label)).unwrap_or_default()),
            _ => bytes.extend(encode(label, text).repeat([1, 4, 40, 1500][rng.usize(..4)])),
        }
    }
    bytes
}

#[test]
fn the_answer_does_not_depend_on_the_splits() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..500 {
        let bytes = jumble(&mut rng);
        let (mut detector, mut rest) = (Detector::new(), &bytes[..]);
        let longest = [3, 100, 100_000][rng.usize(..3)];
        while !rest.is_empty() {
            detector.push(rest.split_off(..rng.usize(..=longest.min(rest.len()))).unwrap());
        }
        assert_eq!(summary(&detector.finish()), summary(&detect(&bytes)));
    }
}

#[test]
fn every_candidate_decodes_the_whole_input() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..1500 {
        let bytes = jumble(&mut rng);
        let detection = detect(&bytes);
        assert_eq!(detection.is_valid_utf8(), str::from_utf8(&bytes).is_ok());
        let text = &bytes[Encoding::for_bom(&bytes).map_or(0, |(_, len)| len)..];
        for encoding in detection.candidates().map(|c| c.encoding()) {
            let decoded =
                utf8scan_detect::Decoder::new(encoding).decode(text, true, &mut Vec::new());
            assert_eq!(decoded, Ok(()), "{encoding} {detection:?}");
        }
    }
}

#[test]
fn a_flaw_counts_however_far_in_it_is() {
    let (mut rng, mut outcomes) = (Rng::with_seed(5), [0; 2]);
    for &(label, text) in SENTENCES {
        let encoding = encoding(label);
        if encoding == Encoding::UTF_8 || encoding.is_single_byte() || encoding.is_utf32() {
            continue;
        }
        let whatwg = encoding.whatwg().unwrap();
        let clean = encode(label, &format!("{text} a\n").repeat(4000));
        for _ in 0..40 {
            let mut bytes = clean.clone();
            let at = bytes.len() - rng.usize(1..20_000);
            bytes[at] = [rng.u8(..), rng.u8(0xD8..=0xDF), 0xFF, b' '][rng.usize(..4)];
            let decodes =
                whatwg.decode_without_bom_handling_and_without_replacement(&bytes).is_some();
            assert_eq!(detect(&bytes).encoding() == Some(encoding), decodes, "{label} at {at}");
            outcomes[usize::from(decodes)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn long_inputs_have_the_answer_of_short_ones() {
    for &(label, text) in SENTENCES {
        let detection = detect(&encode(label, &format!("{text}\n").repeat(2000)));
        assert_eq!(detection.encoding(), Some(encoding(label)), "{detection:?}");
    }
}

#[test]
fn the_first_evidence_can_come_late() {
    let mut detector = Detector::new();
    let ascii = filler(15 << 16);
    (0..20).for_each(|_| detector.push(&ascii));
    assert!(!detector.has_enough());
    detector.push(&encode("gbk", SIMPLIFIED));
    let detection = detector.finish();
    assert_eq!(detection.encoding(), Some(Encoding::GBK));
    assert_eq!(detection.candidates().next().unwrap().preview(), SIMPLIFIED);
}

#[test]
fn encodings_that_agree_on_the_sample_are_told_apart_later() {
    let german = "Schöne Grüße aus München, wir müssen früh öffnen.\n".repeat(3000);
    let detection =
        detect(&encode("iso-8859-15", &format!("{german}25 € und 30 € für das Œuvre\n")));
    assert_eq!(detection.encoding(), Some(encoding("iso-8859-15")), "{detection:?}");
}

#[test]
fn a_caller_that_has_validated_can_stop_early() {
    let text = format!("{FRENCH}\n{RUSSIAN}\n").repeat(5000);
    let mut detector = Detector::new();
    let pushed = text.as_bytes().chunks(10_001).position(|piece| {
        detector.push(piece);
        detector.has_enough()
    });
    assert_eq!(pushed, Some(HEAD_LEN / 10_001));
    assert_eq!(summary(&detector.finish_valid_utf8()), summary(&detect(text.as_bytes())));
}

#[test]
fn a_window_can_end_inside_a_character() {
    for label in ["utf-8", "gbk", "utf-16le"] {
        for repeats in [1, 100] {
            let bytes = encode(label, &SIMPLIFIED.repeat(repeats));
            let mut detector = Detector::new();
            detector.push(&bytes[..bytes.len() - 1]);
            assert_eq!(detector.finish_cut().encoding(), Some(encoding(label)));
        }
    }
}

#[test]
fn only_iso_2022_jp_needs_its_ascii() {
    for (label, needs_ascii) in [("iso-2022-jp", true), ("euc-jp", false), ("utf-8", false)] {
        let mut detector = Detector::new();
        assert!(detector.needs_ascii());
        detector.push(&encode(label, &crate::JAPANESE.repeat(2000)));
        assert_eq!(detector.needs_ascii(), needs_ascii, "{label}");
    }
}
