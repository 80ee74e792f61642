//! Detection gives one answer at any split, and says nothing that decoding would belie.

#![no_main]

use arbitrary::Arbitrary;
use utf8scan_detect::{Detection, Detector, Encoding, HEAD_LEN, detect_among};
use utf8scan_fuzz::{AnyEncoding, Cuts, Document, decode};

/// Past the head, which a detector keeps whole, and past one more step.
const MAX_LEN: usize = 2 * HEAD_LEN + 9000;

#[derive(Arbitrary, Debug)]
struct Case {
    among: Vec<AnyEncoding>,
    cuts: Cuts,
    /// Whether the input stands for the start of a longer one.
    is_cut: bool,
    document: Document,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let input = &*case.document.build(MAX_LEN);
    let among = Vec::from_iter(case.among.iter().map(|encoding| encoding.0));
    let mut in_pieces = Detector::among(&among);
    case.cuts.split(input).for_each(|fragment| in_pieces.push(&fragment));

    if case.is_cut {
        let mut whole = Detector::among(&among);
        whole.push(input);
        let whole = whole.finish_cut();
        assert_eq!(summary(&in_pieces.finish_cut()), summary(&whole));
        let error = str::from_utf8(input).err();
        assert_eq!(whole.is_valid_utf8(), error.and_then(|error| error.error_len()).is_none());
        return;
    }
    let whole = detect_among(input, &among);
    assert_eq!(summary(&in_pieces.finish()), summary(&whole));
    check_readings(&whole, input, &among);
    check_confidences(&whole);

    if whole.is_valid_utf8() {
        let mut early = Detector::among(&among);
        for fragment in case.cuts.split(input) {
            if !early.has_enough() {
                early.push(&fragment);
            }
        }
        assert_eq!(summary(&early.finish_valid_utf8()), summary(&whole));
    }
});

/// All that a caller can see.
fn summary(detection: &Detection) -> String {
    let confidences = Vec::from_iter(detection.candidates().map(|found| found.confidence()));
    let verdicts = (detection.other_encoding(), detection.is_safe_to_rewrite());
    format!("{detection:?} {confidences:?} {verdicts:?}")
}

fn check_readings(detection: &Detection, input: &[u8], among: &[Encoding]) {
    let (bom, bom_len) = Encoding::for_bom(input).unzip();
    let text = &input[bom_len.unwrap_or(0)..];
    assert_eq!(detection.has_bom(), bom.is_some());
    assert_eq!(detection.is_valid_utf8(), str::from_utf8(input).is_ok());
    for candidate in detection.candidates() {
        let encoding = candidate.encoding();
        assert!(among.is_empty() || among.contains(&encoding) || bom == Some(encoding));
        let decoded = decode(text, encoding);
        let decoded = decoded.unwrap_or_else(|| panic!("{encoding} cannot decode: {detection:?}"));
        let preview = candidate.preview();
        assert!(preview.chars().count() <= 40);
        let is_invented = |character: &char| *character != ' ' && !decoded.contains(*character);
        assert_eq!(preview.chars().find(is_invented), None, "{candidate:?}");
    }
    // Legacy text also counts as damaged when it decodes, but has words of UTF-8 in it.
    if let Some(encoding) = detection.damaged().filter(|encoding| encoding.bom().is_some()) {
        assert!(decode(text, encoding).is_none(), "{encoding} can decode: {detection:?}");
    }
}

fn check_confidences(detection: &Detection) {
    let confidences = Vec::from_iter(detection.candidates().map(|found| found.confidence()));
    assert!(confidences.iter().all(|confidence| (0.0..=1.0).contains(confidence)));
    assert!(confidences.is_sorted_by(|a, b| a >= b) && confidences.iter().sum::<f64>() < 1.000_001);
    let best = detection.candidates().next().filter(|_| detection.damaged().is_none());
    assert_eq!(detection.encoding(), best.map(|best| best.encoding()));
    assert!(!(detection.is_safe_to_rewrite() && detection.is_ambiguous()));
}
