//! Findings and records are the same however a text is cut.

use fastrand::Rng;
use utf8scan_engine::check::{Kind, Records};
use utf8scan_engine::fix::split::Split;
use utf8scan_engine::{Input, Name, archive::HEAD_LEN};

use crate::oracle::{Case, PARTS, PROFILES, findings};

/// The size of the chunks of a positioned input.
const CHUNK: usize = 256 << 10;

fn parts(rng: &mut Rng, count: usize) -> Vec<u8> {
    // A few parts at a time, so that some texts have long runs of one, or no fault.
    let chosen = rng.choose_multiple(PARTS, rng.clone().usize(2..PARTS.len()));
    (0..count).flat_map(|_| chosen[rng.usize(..chosen.len())]).copied().collect()
}

#[test]
fn tiny_pieces_and_ranges_change_nothing() {
    let mut rng = Rng::with_seed(1);
    for round in 0..200 {
        // A stream's head comes in one piece.
        let filler = if round % 2 == 0 { HEAD_LEN } else { 0 };
        let text = [vec![b'a'; filler], parts(&mut rng, round % 70)].concat();
        let cuts = [filler.max(1)].into_iter().chain((0..400).map(|_| rng.usize(1..24))).collect();
        let cuts: Vec<usize> = cuts;
        let (profile, records) =
            (PROFILES[round / 2 % 4], [Records::Csv, Records::Lines][round / 8 % 2]);
        Case { text: &text, profile, records, cuts: &cuts }.verify();
    }
}

#[test]
fn chunks_and_threads_change_nothing() {
    let mut rng = Rng::with_seed(2);
    for (round, threads) in [1, 2, 3, 8].into_iter().enumerate() {
        let mut text = b"some,\"quoted\ntext\"\r\n".repeat(12 * CHUNK / 20);
        for edge in (CHUNK..11 * CHUNK).step_by(CHUNK) {
            let damage = parts(&mut rng, 6);
            let at = edge - rng.usize(..=damage.len());
            text[at..at + damage.len()].copy_from_slice(&damage);
        }
        let case = Case {
            text: &text,
            profile: PROFILES[round],
            records: Records::Csv,
            cuts: &[9 * CHUNK + 1, 70_000],
        };
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| case.verify());
    }
}

#[test]
fn an_escape_may_follow_any_number_of_backslashes() {
    for run in [3 * CHUNK - 7, 3 * CHUNK - 6, 3 * CHUNK, 3 * CHUNK + 1] {
        let text = [&b"a"[..], &vec![b'\\'; run], br"ud83c\udf32"].concat();
        let cuts = &[CHUNK + 1, CHUNK, CHUNK - 3, 5];
        Case { text: &text, profile: "jsonb", records: Records::Lines, cuts }.verify();
    }
}

#[test]
fn a_record_may_be_longer_than_any_buffer() {
    let long = "水\n".repeat(CHUNK).into_bytes();
    let text = [&b"\""[..], &long, b"\"\n\"", &long, b"\xFF", &long, b"\xFF\"\nend"].concat();
    Case { text: &text, profile: "", records: Records::Csv, cuts: &[100_000] }.verify();
}

#[test]
fn a_stray_quote_is_blamed_and_not_a_later_one() {
    let input = Input::Bytes(b"id,size\r1,\"a \"\"b\"\"\",5\" disk\n2,\"c\"\n");
    let (mut good, mut bad, mut events) = (Vec::new(), Vec::new(), Vec::new());
    Split::default().sort(&Name::of("a.csv"), input, [&mut good, &mut bad], &mut events).unwrap();
    let [quote] = &findings(events)[..] else { panic!() };
    assert_eq!((quote.kind, quote.offset, quote.record), (Kind::UnclosedQuote, 21, Some(2)));
    assert_eq!(good, b"id,size\r");
}

#[test]
fn names_choose_the_records() {
    for name in ["a.csv", "d/A.TSV", "a.Csv.GZ", "a.csv.bz2.zst", ".csv"] {
        assert_eq!(Records::of(&Name::of(name)), Records::Csv, "{name}");
    }
    for name in ["csv", "csv.gz", "a.csv.txt", "a.csv/b", "a.jsonl.gz", "-", "gz"] {
        assert_eq!(Records::of(&Name::of(name)), Records::Lines, "{name}");
    }
}
