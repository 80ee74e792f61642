//! `repair` and `convert` write what a plain model does, and a second run changes nothing.

#![no_main]

use std::io::BufReader;

use arbitrary::Arbitrary;
use utf8scan_detect::{Decoder, Encoding, HEAD_LEN, TAIL_LEN, closing_declarations, declarations};
use utf8scan_engine::fix::{Convert, Error, Fallback, Fix, Fixed, Mode, Repair};
use utf8scan_engine::{Failure, Input};
use utf8scan_fuzz::{AnyEncoding, Cuts, Document, decode};

/// More than two of the blocks that are worked on side by side.
const MAX_LEN: usize = 420 << 10;

#[derive(Arbitrary, Debug)]
struct Case {
    verb: Verb,
    mode: u8,
    lossy: bool,
    /// How a stream delivers the input, unless it is in memory.
    cuts: Option<Cuts>,
    document: Document,
}

#[derive(Arbitrary, Debug)]
enum Verb {
    Repair { cesu8: bool, fallback: Option<AnyEncoding> },
    Convert { among: Vec<AnyEncoding> },
    ConvertFrom(AnyEncoding),
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let (input, lossy) = (&*case.document.build(MAX_LEN), case.lossy);
    let fix = match &case.verb {
        Verb::Repair { cesu8, fallback } => {
            let fallback = fallback.and_then(|any| Fallback::new(any.0.into()));
            Fix::Repair(Repair { fallback, cesu8: *cesu8, lossy })
        }
        Verb::Convert { among } => Fix::Convert(Convert {
            from: None,
            among: among.iter().map(|any| any.0).collect(),
            lossy,
        }),
        Verb::ConvertFrom(from) => {
            Fix::Convert(Convert { from: Some(from.0.into()), among: Vec::new(), lossy })
        }
    };
    let mode = [Mode::Copy, Mode::ReplaceNamed, Mode::ReplaceFound][usize::from(case.mode % 3)];
    let is_repair = matches!(fix, Fix::Repair(_));
    let Some((fixed, output)) = case.apply(&fix, input, mode) else {
        return assert!(!is_repair || mode != Mode::Copy, "a repaired copy was refused");
    };
    if !fixed.is_change() {
        assert!(str::from_utf8(input).is_ok(), "ill-formed text was passed");
        return assert!(mode != Mode::Copy || output == input, "the copy differs");
    }
    let text = str::from_utf8(&output).expect("a fix writes UTF-8");
    let may_erase = lossy && mode != Mode::ReplaceFound || is_repair && mode == Mode::Copy;
    assert!(fixed.replaced == 0 || may_erase, "bytes were erased unasked");
    match &fix {
        Fix::Repair(options) => check_repair(input, text, options, &fixed),
        Fix::Convert(options) => check_conversion(input, text, options, mode, &fixed),
        Fix::StripBom => unreachable!(),
    }
    if let Some((again, _)) = case.apply(&fix, &output, Mode::ReplaceFound) {
        assert!(!again.is_change(), "{fixed:?}, then {again:?}");
    }
});

impl Case {
    /// Nothing if it is refused.
    fn apply(&self, fix: &Fix, input: &[u8], mode: Mode) -> Option<(Fixed, Vec<u8>)> {
        let (mut buffer, mut output) = (vec![0; 4096], Vec::new());
        let input = match &self.cuts {
            Some(cuts) => Input::stream(BufReader::new(cuts.unsteady(input)), &mut buffer).unwrap(),
            None => Input::Bytes(input),
        };
        match fix.apply(input, mode, &mut output) {
            Ok(fixed) => Some((fixed, output)),
            Err(Error::Refused(_) | Error::Failed(Failure::NotText(_))) => None,
            Err(Error::Failed(failure)) => panic!("{failure}"),
        }
    }
}

fn check_repair(input: &[u8], text: &str, options: &Repair, fixed: &Fixed) {
    if options.fallback.is_none() {
        let expected = repaired(input, options.cesu8);
        return assert!(
            text == if fixed.relabelled.is_some() { relabelled(expected) } else { expected }
        );
    }
    // Which bytes are real UTF-8 is a judgement, but lines stay lines, and ASCII ones as they are.
    let (old, new) = (input.split(|&byte| byte == b'\n'), text.split('\n'));
    assert_eq!(old.clone().count(), new.clone().count());
    let is_kept = |(old, new): (&[u8], &str)| !old.is_ascii() || old == new.as_bytes();
    assert!(fixed.relabelled.is_some() || old.zip(new).all(is_kept));
}

fn repaired(mut input: &[u8], cesu8: bool) -> String {
    let mut text = String::new();
    while let Some(chunk) = input.utf8_chunks().next() {
        text += chunk.valid();
        input = &input[chunk.valid().len()..];
        if let Some((character, len)) = cesu8_character(input).filter(|_| cesu8) {
            text.push(character);
            input = &input[len..];
            continue;
        }
        text += &String::from_utf8_lossy(chunk.invalid());
        input = &input[chunk.invalid().len()..];
    }
    text
}

fn cesu8_character(bytes: &[u8]) -> Option<(char, usize)> {
    let unit = |high: u8, low: u8| 0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F);
    match *bytes {
        [0xC0, 0x80, ..] => Some(('\0', 2)),
        [0xED, a @ 0xA0..=0xBF, b @ 0x80..=0xBF, 0xED, c @ 0xA0..=0xBF, d @ 0x80..=0xBF, ..] => {
            Some((char::decode_utf16([unit(a, b), unit(c, d)]).next()?.ok()?, 6))
        }
        _ => None,
    }
}

/// The text is `input` decoded in one go, with its labels corrected. Only UTF-8's BOM stays.
fn check_conversion(input: &[u8], text: &str, options: &Convert, mode: Mode, fixed: &Fixed) {
    let is_asked =
        mode != Mode::ReplaceFound && (options.from.is_some() || !options.among.is_empty());
    let is_kept = mode == Mode::Copy && fixed.from.is_none();
    assert!(is_asked || is_kept || str::from_utf8(input).is_err(), "a guess changed UTF-8");

    let source = fixed.from.map_or(Encoding::UTF_8, |from| from.encoding());
    let (bom, bom_len) = Encoding::for_bom(input).unzip();
    let body = &input[bom_len.unwrap_or(0)..];
    let expected = match fixed.from.filter(|_| fixed.replaced > 0) {
        Some(label) => {
            let mut text = Vec::new();
            Decoder::new(label).decode_lossy(body, true, &mut text, drop);
            String::from_utf8(text).unwrap()
        }
        None => decode(body, source).expect("a sound source"),
    };
    let expected = if fixed.relabelled.is_some() { relabelled(expected) } else { expected };
    let kept_bom = if bom == Some(Encoding::UTF_8) { "\u{FEFF}" } else { "" };
    assert!(text.strip_prefix(kept_bom) == Some(&expected), "{fixed:?}");
}

fn relabelled(mut text: String) -> String {
    let opening = Vec::from_iter(declarations(&text.as_bytes()[..text.len().min(HEAD_LEN)]));
    let replace = |text: &mut String, start: usize, found: Vec<utf8scan_detect::Declaration>| {
        for stale in found.iter().rev() {
            if stale.governs_file() && stale.encoding() != Some(Encoding::UTF_8) {
                let label = stale.range();
                text.replace_range(start + label.start..start + label.end, stale.utf8_label());
            }
        }
    };
    replace(&mut text, 0, opening);
    let start = text.len().saturating_sub(TAIL_LEN);
    let closing = closing_declarations(&text.as_bytes()[start..]).collect();
    replace(&mut text, start, closing);
    text
}
