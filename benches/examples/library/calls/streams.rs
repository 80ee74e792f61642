//! The calls that take fragments. They get one, and race rivals that need keep no state.

use super::job::Job;
use super::rivals::{ERROR_COUNTERS, VALIDATORS};
use std::convert::Infallible;
use utf8scan::profile::ProfileValidator;
use utf8scan::{Piece, Profile, Scanner, Validator};

pub(super) const JOBS: &[Job] = &[
    Job {
        name: "Validator::push",
        ours: |bytes| {
            let mut validator = Validator::new();
            let verdict = validator.push(bytes).and_then(|()| validator.finish());
            verdict.map_or_else(|error| error.offset() as usize, |()| bytes.len())
        },
        rivals: VALIDATORS,
    },
    Job {
        name: "Validator::pieces",
        ours: |bytes| Validator::new().pieces(bytes).flatten().map(str::len).sum(),
        rivals: VALIDATORS,
    },
    Job {
        name: "ProfileValidator",
        ours: |bytes| {
            let mut validator = ProfileValidator::new(Profile::default());
            let verdict = validator.push(bytes).and_then(|()| validator.finish());
            verdict.map_or_else(|finding| finding.offset() as usize, |()| bytes.len())
        },
        rivals: VALIDATORS,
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
        rivals: ERROR_COUNTERS,
    },
];
