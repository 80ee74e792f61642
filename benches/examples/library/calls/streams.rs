//! The calls that take fragments. Of the rivals only encoding_rs does, and it has to copy them.

use super::{Call, Job};
use encoding_rs::{DecoderResult, UTF_8};
use std::cell::RefCell;
use std::convert::Infallible;
use utf8scan::profile::ProfileValidator;
use utf8scan::{Piece, Profile, Scanner, Validator};

const DECODER: &[Call] = &[|bytes| decode(bytes, || false)];

pub(super) const JOBS: &[Job] = &[
    Job {
        name: "Validator::push",
        ours: |bytes| {
            let mut validator = Validator::new();
            let verdict = validator.push(bytes).and_then(|()| validator.finish());
            verdict.map_or_else(|error| error.offset() as usize, |()| bytes.len())
        },
        rivals: DECODER,
    },
    Job {
        name: "Validator::pieces",
        ours: |bytes| Validator::new().pieces(bytes).flatten().map(str::len).sum(),
        rivals: DECODER,
    },
    Job {
        name: "ProfileValidator",
        ours: |bytes| {
            let mut validator = ProfileValidator::new(Profile::default());
            let verdict = validator.push(bytes).and_then(|()| validator.finish());
            verdict.map_or_else(|finding| finding.offset() as usize, |()| bytes.len())
        },
        rivals: DECODER,
    },
    Job {
        name: "Scanner",
        ours: |bytes| {
            let (mut scanner, mut count) = (Scanner::new(Profile::default()), 0);
            let Ok(()) = scanner.push(bytes, |piece| {
                count += usize::from(matches!(piece, Piece::Invalid(_)));
                Ok::<(), Infallible>(())
            });
            count + usize::from(scanner.finish().is_err())
        },
        rivals: &[|bytes| {
            let mut count = 0;
            decode(bytes, || {
                count += 1;
                true
            });
            count
        }],
    },
];

thread_local! {
    /// Small enough to stay in the nearest cache.
    static SCRATCH: RefCell<[u8; 16 << 10]> = const { RefCell::new([0; _]) };
}

/// Decodes up to the end, or the first error at which `go_on` says no, and returns that offset.
fn decode(bytes: &[u8], mut go_on: impl FnMut() -> bool) -> usize {
    SCRATCH.with_borrow_mut(|scratch| {
        let (mut decoder, mut at) = (UTF_8.new_decoder_without_bom_handling(), 0);
        loop {
            let (result, read, _) =
                decoder.decode_to_utf8_without_replacement(&bytes[at..], scratch, true);
            at += read;
            match result {
                DecoderResult::InputEmpty => return at,
                DecoderResult::Malformed(len, after) if !go_on() => {
                    return at - usize::from(len + after);
                }
                _ => {}
            }
        }
    })
}
