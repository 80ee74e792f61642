//! Passes on the output of jobs while they run.
//!
//! The oldest unfinished job, the head, feeds the sink directly. Later jobs park their output, and
//! wait when too much is parked, so memory stays flat however slow the sink is.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

use super::queue::scope;

/// How far ahead of the head a job may start.
const MAX_AHEAD: usize = 4096;
/// How many jobs are queued at a time.
const GROUP: usize = 64;
/// How much may be parked. An item weighs 1, unless its job says otherwise.
const MAX_PARKED: usize = 3 * MAX_AHEAD;
/// How much a job collects before it takes the lock.
const FULL_BATCH: usize = 128;

/// Takes the output of a run, in order. A `Vec` is one, and so is a closure.
pub trait Sink<T>: Send {
    /// Takes the next item. `Break` ends the run.
    fn accept(&mut self, item: T) -> ControlFlow<()>;

    /// Says that the next item may be a long time coming. `Break` ends the run.
    fn flush(&mut self) -> ControlFlow<()> {
        Continue(())
    }
}

impl<T, F: FnMut(T) -> ControlFlow<()> + Send> Sink<T> for F {
    fn accept(&mut self, item: T) -> ControlFlow<()> {
        self(item)
    }
}

impl<T: Send> Sink<T> for Vec<T> {
    fn accept(&mut self, item: T) -> ControlFlow<()> {
        self.push(item);
        Continue(())
    }
}

/// Calls `work` for each job, and gives `sink` what they put out as if they had run one after the
/// other. Each thread has a scratch value `S` of its own. A single job never touches the pool.
///
/// ```
/// use utf8scan_parallel::ordered::{Outlet, Sink, for_each};
///
/// let mut letters = Vec::new();
/// let spell = |(): &mut (), word: &str, outlet: &mut Outlet<'_, char>| {
///     let _ = word.chars().try_for_each(|letter| outlet.accept(letter));
/// };
/// assert!(for_each(["to", "be"].into_iter(), spell, &mut letters).is_continue());
/// assert_eq!(letters, ['t', 'o', 'b', 'e']);
/// ```
pub fn for_each<J: Send, S: Default, T: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut S, J, &mut Outlet<'_, T>) + Sync,
    sink: &mut impl Sink<T>,
) -> ControlFlow<()> {
    run(jobs, work, sink, Turn::FIRST)
}

fn run<J: Send, S: Default, T: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut S, J, &mut Outlet<'_, T>) + Sync,
    sink: &mut impl Sink<T>,
    outer_turn: Turn<'_>,
) -> ControlFlow<()> {
    let relay = Relay::new(sink);
    let run_job = |scratch: &mut S, (ticket, job)| {
        let _guard = StopOnPanic(&relay);
        let wait = || {
            drop(relay.wait_while(relay.lock(), |state| state.head != ticket));
            outer_turn.wait();
        };
        let pass = &|batch: &mut _, reason| relay.pass(ticket, batch, reason);
        let mut outlet = Outlet {
            batch: Batch::default(),
            pass,
            turn: Turn(&wait),
            is_stopped: &relay.is_stopped,
        };
        if relay.flow().is_continue() {
            work(scratch, job, &mut outlet);
            let _ = pass(&mut outlet.batch, Handover::Finished);
        }
    };
    let mut jobs = jobs.enumerate().peekable();
    match jobs.next() {
        None => {}
        Some(only) if jobs.peek().is_none() => run_job(&mut S::default(), only),
        // Jobs can block every thread of the pool, so this must be one of them: a thread outside
        // could not take back its own calls for help, and would wait for them for ever.
        Some(first) => rayon::scope(|_| {
            scope(run_job, |queue| {
                let jobs = [first].into_iter().chain(jobs);
                let mut jobs = jobs.take_while(|_| relay.flow().is_continue());
                let mut group = Vec::new();
                loop {
                    group.extend(jobs.by_ref().take(GROUP));
                    let Some(&(last, _)) = group.last() else { break };
                    queue.push_all(group.drain(..));
                    if last >= MAX_AHEAD {
                        queue.pop_many(GROUP);
                    }
                }
                queue.start_all();
            });
        }),
    }
    relay.flow()
}

/// Where one job of [`for_each`] puts its output.
pub struct Outlet<'a, T> {
    batch: Batch<T>,
    pass: &'a Pass<'a, T>,
    turn: Turn<'a>,
    is_stopped: &'a AtomicBool,
}

type Pass<'a, T> = dyn Fn(&mut Batch<T>, Handover) -> ControlFlow<()> + Sync + 'a;

impl<'a, T: Send> Outlet<'a, T> {
    /// This job's place in the order.
    pub fn turn(&self) -> Turn<'a> {
        self.turn
    }

    /// Breaks once the run has ended, when no more output is of use.
    pub fn flow(&self) -> ControlFlow<()> {
        flow(self.is_stopped)
    }

    /// Takes an item that counts as `weight` of them against the bound on memory.
    #[inline]
    pub fn accept_weighing(&mut self, item: T, weight: usize) -> ControlFlow<()> {
        self.batch.items.push(item);
        self.batch.weight += weight;
        if self.batch.weight < FULL_BATCH {
            return Continue(());
        }
        (self.pass)(&mut self.batch, Handover::Full)
    }

    /// [`for_each`] within a job, whose output the inner jobs make.
    pub fn for_each<J: Send, S: Default>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut S, J, &mut Outlet<'_, T>) + Sync,
    ) -> ControlFlow<()> {
        let turn = self.turn;
        run(jobs, work, self, turn)
    }
}

impl<T: Send> Sink<T> for Outlet<'_, T> {
    #[inline]
    fn accept(&mut self, item: T) -> ControlFlow<()> {
        self.accept_weighing(item, 1)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        (self.pass)(&mut self.batch, Handover::Flush)
    }
}

fn flow(is_stopped: &AtomicBool) -> ControlFlow<()> {
    if is_stopped.load(Relaxed) { Break(()) } else { Continue(()) }
}

/// A job's place in the order, for work that only one job at a time may do: a call that waits.
#[derive(Clone, Copy)]
pub struct Turn<'a>(pub &'a (dyn Fn() + Sync));

impl Turn<'_> {
    /// The place of work that has no job before it.
    pub const FIRST: Self = Self(&|| ());

    /// Blocks until every earlier job has ended, or the run has.
    pub fn wait(self) {
        self.0();
    }
}

struct Batch<T> {
    items: Vec<T>,
    weight: usize,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { items: Vec::new(), weight: 0 }
    }
}

/// Why a job passes its items on.
#[derive(Clone, Copy, PartialEq)]
enum Handover {
    Full,
    Flush,
    Finished,
}

struct Relay<'s, T, K> {
    state: Mutex<State<'s, T, K>>,
    changed: Condvar,
    /// Set under the lock, so that no sleeper misses it.
    is_stopped: AtomicBool,
}

type Locked<'g, 's, T, K> = MutexGuard<'g, State<'s, T, K>>;

struct State<'s, T, K> {
    sink: &'s mut K,
    head: usize,
    /// For each job from the head on, its parked items and whether it has finished.
    jobs: VecDeque<(Batch<T>, bool)>,
    parked: usize,
    sleepers: usize,
}

impl<T, K: Sink<T>> State<'_, T, K> {
    fn pass(&mut self, ticket: usize, batch: &mut Batch<T>, reason: Handover) -> ControlFlow<()> {
        let place = ticket - self.head;
        if self.jobs.len() <= place {
            self.jobs.resize_with(place + 1, Default::default);
        }
        let (parked, is_finished) = &mut self.jobs[place];
        *is_finished = reason == Handover::Finished;
        let weight = mem::take(&mut batch.weight);
        if place > 0 {
            self.parked += weight;
            parked.weight += weight;
            parked.items.append(&mut batch.items);
            return Continue(());
        }
        batch.items.drain(..).try_for_each(|item| self.sink.accept(item))?;
        while let Some((_, true)) = self.jobs.front() {
            self.jobs.pop_front();
            self.head += 1;
            let parked = self.jobs.front_mut().map(|job| mem::take(&mut job.0)).unwrap_or_default();
            self.parked -= parked.weight;
            parked.items.into_iter().try_for_each(|item| self.sink.accept(item))?;
        }
        if reason == Handover::Flush { self.sink.flush() } else { Continue(()) }
    }
}

impl<'s, T, K> Relay<'s, T, K> {
    fn new(sink: &'s mut K) -> Self {
        let state = State { sink, head: 0, jobs: VecDeque::new(), parked: 0, sleepers: 0 };
        Self { state: Mutex::new(state), changed: Condvar::new(), is_stopped: false.into() }
    }

    fn lock(&self) -> Locked<'_, 's, T, K> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn flow(&self) -> ControlFlow<()> {
        flow(&self.is_stopped)
    }

    fn pass(&self, ticket: usize, batch: &mut Batch<T>, reason: Handover) -> ControlFlow<()>
    where
        K: Sink<T>,
    {
        let mut state = self.lock();
        let head = state.head;
        if self.flow().is_break() || state.pass(ticket, batch, reason).is_break() {
            *batch = Batch::default();
            self.stop(state);
            return Break(());
        }
        // Notifying is a system call even when nobody waits.
        if state.head != head && state.sleepers > 0 {
            self.changed.notify_all();
        }
        drop(self.wait_while(state, |state| state.head < ticket && state.parked >= MAX_PARKED));
        self.flow()
    }

    fn stop(&self, _state: Locked<'_, 's, T, K>) {
        self.is_stopped.store(true, Relaxed);
        self.changed.notify_all();
    }

    fn wait_while<'g>(
        &self,
        mut state: Locked<'g, 's, T, K>,
        condition: impl Fn(&State<'s, T, K>) -> bool,
    ) -> Locked<'g, 's, T, K> {
        while condition(&state) && self.flow().is_continue() {
            state.sleepers += 1;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleepers -= 1;
        }
        state
    }
}

/// Keeps the other jobs from waiting for ever for one that panicked.
struct StopOnPanic<'r, 's, T, K>(&'r Relay<'s, T, K>);

impl<T, K> Drop for StopOnPanic<'_, '_, T, K> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop(self.0.lock());
        }
    }
}
