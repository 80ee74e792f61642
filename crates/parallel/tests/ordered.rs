//! The executor gives the sequential order, in bounded memory, whatever its jobs do.

use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use utf8scan_parallel::ordered::{Outlet, Sink, for_each};

fn on_threads(test: impl Fn() + Sync) {
    for threads in [1, 2, 3, 8] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&test);
    }
    // From a thread that is in no pool.
    test();
}

#[test]
fn nested_jobs_of_any_size_come_out_in_order() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut len = || if rng.u8(..40) == 0 { 20_000 } else { rng.usize(..5) };
    let jobs: Vec<Vec<usize>> = (0..60).map(|job| (0..job % 5).map(|_| len()).collect()).collect();
    let mut expected = Vec::new();
    for (job, parts) in jobs.iter().enumerate() {
        for (part, &len) in parts.iter().enumerate() {
            expected.extend((0..len).map(|item| (job, part, item)));
        }
    }
    on_threads(|| {
        let mut seen = Vec::new();
        let work = |(): &mut (), (job, parts): (usize, &Vec<usize>), outlet: &mut Outlet<_>| {
            let _ =
                outlet.for_each(parts.iter().enumerate(), |(): &mut (), (part, &len), outlet| {
                    if (job + part) % 7 == 0 {
                        outlet.turn().wait();
                    }
                    let _ = (0..len).try_for_each(|item| outlet.accept((job, part, item)));
                });
        };
        assert!(for_each(jobs.iter().enumerate(), work, &mut seen).is_continue());
        assert!(seen == expected);
    });
}

#[test]
fn a_turn_comes_when_all_earlier_jobs_have_ended() {
    on_threads(|| {
        let ended = AtomicUsize::new(0);
        let work = |(): &mut (), job: usize, outlet: &mut Outlet<usize>| {
            outlet.turn().wait();
            assert_eq!(ended.fetch_add(1, SeqCst), job);
        };
        assert!(for_each(0..5000, work, &mut Vec::new()).is_continue());
        assert_eq!(ended.into_inner(), 5000);
    });
}

#[test]
fn endless_jobs_stay_near_the_sink_and_stop_with_it() {
    on_threads(|| {
        let (made, mut taken) = (AtomicUsize::new(0), 0);
        let work = |(): &mut (), _: u64, outlet: &mut Outlet<usize>| {
            while outlet.accept(made.fetch_add(1, SeqCst)).is_continue() {}
        };
        let mut sink = |_: usize| {
            taken += 1;
            assert!(made.load(SeqCst) < taken + 50_000);
            if taken < 200_000 { Continue(()) } else { Break(()) }
        };
        assert!(for_each(0.., work, &mut sink).is_break());
        assert_eq!(taken, 200_000);
    });
}

#[test]
fn a_panic_in_any_job_reaches_the_caller() {
    on_threads(|| {
        for failing in [0, 1, 99] {
            let work = |(): &mut (), job: usize, outlet: &mut Outlet<usize>| {
                assert!(job != failing, "planted");
                outlet.turn().wait();
            };
            let run = AssertUnwindSafe(|| for_each(0..100, work, &mut Vec::new()));
            assert_eq!(catch_unwind(run).unwrap_err().downcast_ref(), Some(&"planted"));
        }
    });
}
