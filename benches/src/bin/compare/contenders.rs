//! Who is timed, and who is measured against whom.

use std::hint::black_box;
use std::time::Duration;
use utf8scan::Backend;
use utf8scan_benches::timing::{Work, best_times};

pub const READING: &str = "reading";
pub const READING_IN_PARALLEL: &str = "parallel reading";
pub const NAMES: [&str; 9] =
    ["avx512", "avx2", "sse4", "neon", "portable", "simdutf", "simdutf8", "std", READING];

/// Our contenders, each with a rival that it is judged by.
const MATCHES: [(&str, &str); 10] = [
    ("avx512", "simdutf"),
    ("avx512", "simdutf8"),
    ("avx2", "simdutf8"),
    ("avx2", "simdutf"),
    ("neon", "simdutf8"),
    ("neon", "simdutf"),
    ("portable", "std"),
    ("from_utf8", "is_valid"),
    ("parallel", "from_utf8"),
    ("parallel", READING_IN_PARALLEL),
];

type Run = dyn Fn(&[&[u8]], usize) -> usize;

/// One way to validate. Contenders that share a name count as one, at the better time.
pub struct Contender {
    name: &'static str,
    /// Validates each input so many times, and counts the "valid" verdicts.
    run: Box<Run>,
    gives_verdicts: bool,
}

impl Contender {
    /// The loop is compiled around `is_valid`, so the call costs what it does in a user's code.
    pub fn new(name: &'static str, is_valid: impl Fn(&[u8]) -> bool + 'static) -> Self {
        let run = move |inputs: &[&[u8]], repeats| {
            let pass = |_| black_box(inputs).iter().filter(|input| is_valid(input)).count();
            (0..repeats).map(pass).sum()
        };
        Self { name, run: Box::new(run), gives_verdicts: true }
    }

    pub fn entry_points() -> [Self; 2] {
        [
            Self::new("from_utf8", |bytes| utf8scan::from_utf8(bytes).is_ok()),
            Self::new("parallel", |bytes| utf8scan::parallel::from_utf8(bytes).is_ok()),
        ]
    }

    /// A limit on speed, which goes through its input without judging it.
    pub fn limit(name: &'static str, visit: impl Fn(&[u8]) + 'static) -> Self {
        let pass = move |bytes: &[u8]| {
            visit(bytes);
            true
        };
        Self { gives_verdicts: false, ..Self::new(name, pass) }
    }
}

/// The contenders in one table.
pub struct Field {
    contenders: Vec<Contender>,
    pub names: Vec<&'static str>,
    budget: Duration,
}

impl Field {
    pub fn new(contenders: Vec<Contender>, budget: Duration) -> Self {
        let mut names: Vec<_> = contenders.iter().map(|contender| contender.name).collect();
        names.dedup();
        Self { contenders, names, budget }
    }

    /// Our kernels, their rivals and the limit: those that are `wanted`.
    pub fn of_kernels(wanted: impl Fn(&str) -> bool, budget: Duration) -> Self {
        let kernel = |backend: Backend| match backend == Backend::best() {
            true => Contender::new(backend.name(), |bytes| utf8scan::from_utf8(bytes).is_ok()),
            false => Contender::new(backend.name(), move |bytes| backend.from_utf8(bytes).is_ok()),
        };
        let vectors = pulp::Arch::new();
        let others = [
            Contender::new("simdutf", simdutf::validate_utf8),
            Contender::new("simdutf8", |bytes| simdutf8::basic::from_utf8(bytes).is_ok()),
            Contender::new("simdutf8", |bytes| simdutf8::compat::from_utf8(bytes).is_ok()),
            Contender::new("std", |bytes| std::str::from_utf8(bytes).is_ok()),
            Contender::limit(READING, move |bytes| read(vectors, bytes)),
        ];
        let all = Backend::available().map(kernel).chain(others);
        Self::new(all.filter(|contender| wanted(contender.name)).collect(), budget)
    }

    /// `from_utf8` and `parallel::from_utf8`.
    pub fn of_entry_points(budget: Duration) -> Self {
        Self::new(Contender::entry_points().into(), budget)
    }

    /// Seconds for one pass over `inputs`, for each name. All must give the verdict `valid`.
    pub fn time(&self, work: Work, inputs: &[&[u8]], valid: bool) -> Vec<f64> {
        let times = best_times(work, self.contenders.len(), self.budget, |index, repeats| {
            let Contender { name, run, gives_verdicts } = &self.contenders[index];
            let expected = if valid || !gives_verdicts { inputs.len() * repeats } else { 0 };
            assert_eq!(run(inputs, repeats), expected, "{name} gave a wrong verdict");
        });
        let best = |name: &&str| {
            let own = self.contenders.iter().zip(&times).filter(|(one, _)| one.name == *name);
            own.map(|(_, time)| *time).fold(f64::INFINITY, f64::min)
        };
        self.names.iter().map(best).collect()
    }

    /// The matches that both sides are present for, as indices into `names`.
    pub fn matches(&self) -> Vec<Match> {
        let find = |wanted| self.names.iter().position(|name| *name == wanted);
        let present = |&(ours, rival)| {
            Some(Match {
                label: format!("{ours} / {rival}"),
                ours: find(ours)?,
                rival: find(rival)?,
            })
        };
        MATCHES.iter().filter_map(present).collect()
    }
}

pub struct Match {
    pub label: String,
    pub ours: usize,
    pub rival: usize,
}

impl Match {
    /// How many times faster we are.
    pub fn ratio(&self, times: &[f64]) -> f64 {
        times[self.rival] / times[self.ours]
    }
}

/// Only reads `bytes`, in the widest aligned vectors that this CPU has. No validator can beat it.
pub fn read(vectors: pulp::Arch, bytes: &[u8]) {
    let or = |all: u8, byte: &u8| all | byte;
    let (head, rest) = bytes.split_at(bytes.as_ptr().align_offset(64).min(bytes.len()));
    let (strides, tail) = rest.as_chunks::<256>();
    black_box(vectors.dispatch(
        #[inline(always)]
        || {
            let mut all = [0; 256];
            for stride in strides {
                all.iter_mut().zip(stride).for_each(|(all, byte)| *all |= byte);
            }
            let quarters =
                (0..64).map(|lane| all[lane] | all[lane + 64] | all[lane + 128] | all[lane + 192]);
            quarters.fold(0, |a, b| a | b) | head.iter().fold(0, or) | tail.iter().fold(0, or)
        },
    ));
}
