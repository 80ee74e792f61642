//! A stream of many pieces shows the same on any number of threads, whatever its damage.

#![no_main]

// The writers and the visitor of the archive crate's tests, of which only a part is needed here.
#[allow(dead_code)]
#[path = "../../crates/archive/tests/archive/build.rs"]
mod build;
#[path = "../../crates/archive/tests/archive/pieces.rs"]
mod pieces;
#[allow(dead_code)]
#[path = "../../crates/archive/tests/archive/scan.rs"]
mod scan;

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use rayon::{ThreadPool, ThreadPoolBuilder};
use utf8scan_archive::{HEAD_LEN, Input, Opened, Opener, sniff};
use utf8scan_fuzz::{Damage, Snippet};

use pieces::{Join, LAYOUTS};
use scan::{Seen, Trickle, failures, positioned, visit, visit_slowly};

const MAX_PIECES: usize = 24;

static POOLS: LazyLock<Vec<ThreadPool>> = LazyLock::new(|| {
    (1..=8).map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap()).collect()
});

#[derive(Arbitrary, Debug)]
struct Case {
    layout: u8,
    threads: u8,
    batch_len: u16,
    is_piped: bool,
    damage: Vec<(u32, Damage)>,
    pieces: Vec<Piece>,
}

#[derive(Arbitrary, Debug)]
enum Piece {
    Prose(u16),
    Run(u8, u16),
    Bytes(Snippet),
    /// A sound stream within noise, which compressors store as it is.
    Planted(u8),
}

impl Piece {
    fn build(&self, join: Join) -> Vec<u8> {
        match self {
            Self::Prose(len) => build::prose(usize::from(len % 2000)),
            Self::Run(byte, len) => vec![*byte; usize::from(*len) * 5],
            Self::Bytes(Snippet(bytes)) => bytes.to_vec(),
            Self::Planted(seed) => {
                let mut noise = vec![0; 600];
                fastrand::Rng::with_seed((*seed).into()).fill(&mut noise);
                [&noise[..300], &join(&[b"planted"]), &noise[300..]].concat()
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let (_, join) = LAYOUTS[usize::from(case.layout) % LAYOUTS.len()];
    let pieces = Vec::from_iter(case.pieces.iter().take(MAX_PIECES).map(|piece| piece.build(join)));
    let mut stream = join(&Vec::from_iter(pieces.iter().map(Vec::as_slice)));
    case.damage.iter().for_each(|(at, damage)| damage.apply(&mut stream, *at as usize));

    let open = |input| match Opener::default().open(b"", input) {
        Ok(Opened::Archive(archive)) => Some(archive),
        _ => None,
    };
    let Some(alone) = POOLS[0].install(|| open(positioned(&stream)).map(visit)) else { return };
    let text = pieces.concat();
    if case.damage.is_empty() && sniff(&text).is_none() {
        assert!(alone == [Seen::Text(String::new(), text)], "{:?}", failures(&alone));
    }

    let shared = POOLS[1 + usize::from(case.threads) % 7].install(|| {
        let buffer = &mut [0; HEAD_LEN];
        let input = match case.is_piped {
            true => Input::stream(Trickle::new(&stream), buffer).unwrap(),
            false => positioned(&stream),
        };
        let Ok(Opened::Archive(archive)) = Opener::default().open(b"", input) else { panic!() };
        visit_slowly(archive.with_batch_len(usize::from(case.batch_len % 4096)))
    });
    // From a pipe, how much text comes before a failure depends on how the bytes arrive.
    let are_both_cut_short = !failures(&alone).is_empty() && !failures(&shared).is_empty();
    assert!(shared == alone || case.is_piped && are_both_cut_short, "{:?}", failures(&shared));
});
