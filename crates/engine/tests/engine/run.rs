//! The caller's pool, sink, progress and cancellation.

use std::io::{self, Read};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use utf8scan_engine::check::{Check, Finding, Wanted};
use utf8scan_engine::{Control, Event, ReadAt, Run, Source};

const LARGE: usize = 4 << 20;

#[test]
fn work_stays_in_the_callers_pool() {
    struct Remote(Vec<u8>);
    impl ReadAt for Remote {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            assert_eq!(std::thread::current().name(), Some("ours"));
            self.0.read_at(buffer, offset)
        }
    }
    let sources = [0; 3].map(|_| Source::positioned("a", Remote(vec![b'a'; LARGE]), LARGE as u64));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).thread_name(|_| "ours".into());
    let check = || Check::default().run(sources, &Run::default(), &mut Vec::new());
    let summary = pool.build().unwrap().install(check);
    assert!(summary.is_fine() && summary.bytes == 3 * LARGE as u64);
}

#[test]
fn progress_counts_each_byte_once() {
    let done = Arc::new(AtomicU64::new(0));
    let counter = done.clone();
    let control = Control::with_progress(move |len| _ = counter.fetch_add(len, Relaxed));
    let mut text = vec![b'a'; LARGE];
    text[LARGE - 9] = 0xFF;
    let sources = [
        Source::bytes("a", &text),
        Source::stream("b", &text[..LARGE / 2]),
        Source::positioned("c", text.clone(), LARGE as u64),
    ];
    Check::default().run(sources, &Run { control, ..Run::default() }, &mut Vec::new());
    assert_eq!(done.load(Relaxed), LARGE as u64 * 5 / 2);
}

#[test]
fn cancelling_ends_an_endless_input() {
    let run = Run::default();
    let endless = Source::stream("b", io::repeat(b'a'));
    let mut sink = |_: Event<Finding>| {
        run.control.cancel();
        Continue(())
    };
    let summary = Check::default().run([Source::bytes("a", b"ok"), endless], &run, &mut sink);
    assert!(summary.is_stopped && !summary.is_fine());
}

#[test]
fn a_sink_can_end_the_run() {
    let mut count = 0;
    let mut sink = |_: Event<Finding>| {
        count += 1;
        if count < 1000 { Continue(()) } else { Break(()) }
    };
    let check = Check { wanted: Wanted::All, ..Check::default() };
    let endless = Source::stream("a", b"text ".chain(io::repeat(0x80)));
    assert!(check.run([endless], &Run::default(), &mut sink).is_stopped);
    assert_eq!(count, 1000);
}

#[test]
fn an_input_that_is_shorter_than_it_said_never_passes() {
    for len in [10, LARGE / 2, LARGE] {
        let mut events = Vec::new();
        let source = Source::positioned("a", vec![b'a'; len], len as u64 + 1);
        Check::default().run([source], &Run::default(), &mut events);
        assert!(
            matches!(&events[..], [Event::Failed(_, why)] if why.to_string().contains("shrank"))
        );
    }
}
