//! `repair`, `convert` and `split` write what a plain model does, and a second run changes nothing.

#![no_main]

use std::io::{BufReader, Seek, Write};

use arbitrary::Arbitrary;
use utf8scan::Profile;
use utf8scan_archive::{Input as Source, sniff};
use utf8scan_cli::rewrite::Content;
use utf8scan_cli::rewrite::convert::Convert;
use utf8scan_cli::rewrite::repair::Repair;
use utf8scan_cli::rewrite::transform::{DECLARATION_SPAN, Mending, mend, sort_lines};
use utf8scan_cli::rewrite::{Fix, Mode, Stop};
use utf8scan_detect::{Encoding, declarations};
use utf8scan_fuzz::{AnyEncoding, AnyProfile, Cuts, Document, decode};

/// More than two of the chunks that are decoded side by side.
const MAX_LEN: usize = 272 << 10;

#[derive(Arbitrary, Debug)]
struct Case {
    verb: Verb,
    mode: u8,
    from_file: bool,
    document: Document,
}

#[derive(Arbitrary, Debug)]
enum Verb {
    Repair { cesu8: bool, fallback: Option<AnyEncoding>, cuts: Cuts },
    Convert { among: Vec<AnyEncoding> },
    ConvertFrom(AnyEncoding),
    Split { profile: AnyProfile, cuts: Cuts },
}

/// What a fix did.
#[derive(Debug, PartialEq)]
enum Outcome {
    Refused,
    Unchanged,
    Changed { message: String, output: Vec<u8> },
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let input = &*case.document.build(MAX_LEN);
    match &case.verb {
        Verb::Repair { cesu8, fallback, cuts } => {
            let fallback = fallback.map(|any| any.0).filter(|encoding| encoding.is_single_byte());
            case.repair(input, *cesu8, fallback, cuts);
        }
        Verb::Convert { among } => {
            case.convert(
                input,
                &Convert { from: None, among: among.iter().map(|any| any.0).collect() },
            );
        }
        Verb::ConvertFrom(from) => {
            case.convert(input, &Convert { from: Some(from.0), among: Vec::new() });
        }
        Verb::Split { profile, cuts } => split(input, profile.get(), cuts),
    }
});

impl Case {
    fn mode(&self) -> Mode {
        [Mode::Copy, Mode::ReplaceNamed, Mode::ReplaceFound][usize::from(self.mode % 3)]
    }

    fn apply(&self, fix: &dyn Fix, input: &[u8], mode: Mode) -> Outcome {
        let source = if self.from_file {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(input).and_then(|()| file.rewind()).unwrap();
            Source::Positioned(utf8scan::parallel::Positioned::new(file, input.len() as u64))
        } else {
            Source::Bytes(input)
        };
        let mut content = Content::new(source).unwrap();
        let mut output = Vec::new();
        match fix.apply(&mut content, mode, &mut output) {
            Ok(Some(message)) => Outcome::Changed { message, output },
            Ok(None) => {
                assert!(str::from_utf8(input).is_ok(), "ill-formed text was passed");
                assert!(mode != Mode::Copy || output == input, "the copy differs");
                Outcome::Unchanged
            }
            Err(Stop::Read(error) | Stop::Write(error)) => panic!("{error}"),
            Err(_) => Outcome::Refused,
        }
    }

    fn repair(&self, input: &[u8], cesu8: bool, fallback: Option<Encoding>, cuts: &Cuts) {
        let expected = repaired(input, cesu8, fallback).into_bytes();
        let mending = Mending::new(cesu8, fallback);
        let mut in_pieces = Vec::new();
        mend(BufReader::new(cuts.unsteady(input)), &mending, &mut in_pieces).unwrap();
        assert!(in_pieces == expected);

        let repair = Repair::new(cesu8, fallback);
        match self.apply(&repair, input, self.mode()) {
            Outcome::Refused => assert!(self.mode() != Mode::Copy || sniff(input).is_some()),
            Outcome::Unchanged => {}
            Outcome::Changed { output, .. } => {
                assert!(output == expected && output != input);
                let again = self.apply(&repair, &output, self.mode());
                assert!(!matches!(again, Outcome::Changed { .. }));
            }
        }
    }

    fn convert(&self, input: &[u8], convert: &Convert) {
        let Outcome::Changed { message, output } = self.apply(convert, input, self.mode()) else {
            return;
        };
        let source = message.strip_prefix("converted from ").unwrap_or("utf-8").parse().unwrap();
        assert!(output == converted(input, source).as_bytes(), "{message}");
        if self.mode() != Mode::Copy && convert.from.is_none() {
            assert!(str::from_utf8(input).is_err(), "a guess replaced well-formed UTF-8");
        }
        if let Outcome::Changed { message: again, .. } =
            self.apply(convert, &output, Mode::ReplaceNamed)
        {
            panic!("{message}, then {again}");
        }
    }
}

fn repaired(mut input: &[u8], cesu8: bool, fallback: Option<Encoding>) -> String {
    if !cesu8 && fallback.is_none() {
        return String::from_utf8_lossy(input).into_owned();
    }
    let mut text = String::new();
    while let Some(chunk) = input.utf8_chunks().next() {
        text += chunk.valid();
        input = &input[chunk.valid().len()..];
        if let Some((character, len)) = cesu8_character(input).filter(|_| cesu8) {
            text.push(character);
            input = &input[len..];
            continue;
        }
        match fallback {
            Some(fallback) => text.extend(
                chunk
                    .invalid()
                    .iter()
                    .map(|&byte| decode(&[byte], fallback).unwrap_or_else(|| "\u{FFFD}".into())),
            ),
            None => text += &String::from_utf8_lossy(chunk.invalid()),
        }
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

/// `input` decoded in one go, with its labels corrected. Only UTF-8's BOM stays.
fn converted(input: &[u8], source: Encoding) -> String {
    let (bom, bom_len) = Encoding::for_bom(input).unzip();
    let mut text = decode(&input[bom_len.unwrap_or(0)..], source).expect("a sound source");
    if bom == Some(Encoding::UTF_8) {
        text.insert(0, '\u{FEFF}');
    }
    let found = Vec::from_iter(declarations(&text.as_bytes()[..text.len().min(DECLARATION_SPAN)]));
    for stale in found.iter().rev().filter(|found| found.encoding() != Some(Encoding::UTF_8)) {
        text.replace_range(stale.range(), "UTF-8");
    }
    text
}

fn split(input: &[u8], profile: Profile, cuts: &Cuts) {
    let (mut good, mut bad) = (Vec::new(), Vec::new());
    let reader = BufReader::new(cuts.unsteady(input));
    let counts = sort_lines(reader, profile, &mut good, &mut bad).unwrap();
    let lines = input.split_inclusive(|&byte| byte == b'\n');
    let (good_lines, bad_lines): (Vec<_>, Vec<_>) =
        lines.partition(|line| profile.check(line).is_ok());
    assert_eq!((counts.good, counts.bad), (good_lines.len() as u64, bad_lines.len() as u64));
    assert!(good == good_lines.concat() && bad == bad_lines.concat());
}
