//! The calls that take all of their input at once.

use super::job::{Call, Job};
use super::rivals::{ERROR_COUNTERS, VALIDATORS, simdutf8_prefix, std_prefix};
use bytes::Bytes;
use encoding_rs::UTF_8;
use std::hint::black_box;
use std::mem;
use utf8scan::profile::Rule;
use utf8scan::{Profile, Utf8Bytes};

const VERDICTS: &[Call] = &[
    |bytes| str::from_utf8(bytes).is_ok().into(),
    |bytes| simdutf8::basic::from_utf8(bytes).is_ok().into(),
    |bytes| simdutf8::compat::from_utf8(bytes).is_ok().into(),
];

pub(super) const JOBS: &[Job] = &[
    Job { name: "is_valid", ours: |bytes| utf8scan::is_valid(bytes).into(), rivals: VERDICTS },
    Job { name: "from_utf8", ours: |bytes| prefix(utf8scan::from_utf8(bytes)), rivals: VALIDATORS },
    Job {
        name: "string::from_utf8",
        ours: |bytes| {
            let text = utf8scan::string::from_utf8(mem::take(bytes));
            let is_text = text.is_ok();
            *bytes = text.map_or_else(|error| error.into_bytes(), String::into_bytes);
            is_text.into()
        },
        rivals: VERDICTS,
    },
    Job {
        name: "Utf8Bytes",
        ours: |bytes| {
            let text = Utf8Bytes::try_from(Bytes::from(mem::take(bytes)));
            let len = text
                .as_ref()
                .map_or_else(|error| error.utf8_error().valid_up_to(), |text| text.len());
            *bytes = text.map_or_else(|error| error.into_bytes(), Bytes::from).into();
            len
        },
        rivals: &[|bytes| shared(bytes, std_prefix), |bytes| shared(bytes, simdutf8_prefix)],
    },
    Job {
        name: "from_utf8_lossy",
        ours: |bytes| black_box(utf8scan::from_utf8_lossy(bytes)).len(),
        rivals: &[
            |bytes| black_box(String::from_utf8_lossy(bytes)).len(),
            |bytes| black_box(UTF_8.decode_without_bom_handling(bytes).0).len(),
        ],
    },
    Job {
        name: "utf8_chunks",
        ours: |bytes| {
            utf8scan::utf8_chunks(bytes).filter(|chunk| !chunk.invalid().is_empty()).count()
        },
        rivals: ERROR_COUNTERS,
    },
    Job { name: "errors", ours: |bytes| utf8scan::errors(bytes).count(), rivals: ERROR_COUNTERS },
    Job {
        name: "postgres profile",
        ours: |bytes| accepted(Rule::Postgres.into(), bytes),
        rivals: &[
            |bytes| before_nul(&bytes[..std_prefix(bytes)]),
            |bytes| before_nul(&bytes[..simdutf8_prefix(bytes)]),
        ],
    },
];

fn prefix(verdict: Result<&str, utf8scan::Error>) -> usize {
    verdict.map_or_else(|error| error.valid_up_to(), str::len)
}

fn shared(bytes: &mut Vec<u8>, prefix: impl Fn(&[u8]) -> usize) -> usize {
    let shared = Bytes::from(mem::take(bytes));
    let len = prefix(&shared);
    *bytes = shared.into();
    len
}

fn accepted(profile: Profile, bytes: &[u8]) -> usize {
    profile.check(bytes).map_or_else(|finding| finding.offset() as usize, |()| bytes.len())
}

fn before_nul(bytes: &[u8]) -> usize {
    memchr::memchr(0, bytes).unwrap_or(bytes.len())
}
