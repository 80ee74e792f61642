//! The executor. The calling thread works like any other, so a run never waits for a thread to
//! wake, or for a busy pool, before it makes progress.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use rayon::Scope;

thread_local! {
    /// Whether this thread is in the middle of a job.
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

/// Gives `body` a queue whose jobs are done by `work`, on this thread and on idle ones of the pool.
///
/// Each thread has a scratch value `S` of its own. Jobs that have not started when `body` returns
/// are dropped, and a panic in a job reaches the caller.
///
/// ```
/// let squares = utf8scan_parallel::ordered::scope(
///     |(): &mut (), number: u32| number * number,
///     |queue| {
///         (1..=3).for_each(|number| queue.push(number));
///         Vec::from_iter(std::iter::from_fn(|| queue.pop()))
///     },
/// );
/// assert_eq!(squares, [1, 4, 9]);
/// ```
pub fn scope<J: Send, S: Default, T: Send, R>(
    work: impl Fn(&mut S, J) -> T + Sync,
    body: impl FnOnce(&mut Queue<'_, J, T>) -> R,
) -> R {
    scope_with(&mut S::default(), work, body)
}

/// Gives `merge` what `work` makes of each job, in order and on this thread, until it breaks. At
/// most `ahead` jobs are under way, and the next is taken only after a merge.
pub fn map<J: Send, S: Default, T: Send, B>(
    mut jobs: impl Iterator<Item = J>,
    ahead: usize,
    scratch: &mut S,
    work: impl Fn(&mut S, J) -> T + Sync,
    mut merge: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    scope_with(scratch, work, |queue| {
        jobs.by_ref().take(ahead).for_each(|job| queue.push(job));
        while let Some(result) = queue.pop() {
            merge(result)?;
            jobs.next().into_iter().for_each(|job| queue.push(job));
        }
        ControlFlow::Continue(())
    })
}

/// As [`scope`], with the calling thread's scratch value.
fn scope_with<J: Send, S: Default, T: Send, R>(
    scratch: &mut S,
    work: impl Fn(&mut S, J) -> T + Sync,
    body: impl FnOnce(&mut Queue<'_, J, T>) -> R,
) -> R {
    let shared = Shared::new(rayon::current_num_threads() - 1);
    let outcome = rayon::in_place_scope(|scope| {
        body(&mut Queue {
            shared: &shared,
            work: &mut |job| work(scratch, job),
            recruit: &|| scope.spawn(|scope| shared.help(scope, &work)),
        })
    });
    let unclaimed = std::mem::take(&mut shared.lock().results);
    match unclaimed.into_iter().flatten().find_map(Result::err) {
        Some(payload) => panic::resume_unwind(payload),
        None => outcome,
    }
}

/// Jobs go in, and their results come out in the same order. The caller bounds memory by bounding
/// [`len`](Self::len). No thread of the pool blocks when results are popped slowly.
pub struct Queue<'a, J, T> {
    shared: &'a Shared<J, T>,
    work: &'a mut dyn FnMut(J) -> T,
    recruit: &'a dyn Fn(),
}

impl<J, T> Queue<'_, J, T> {
    /// Adds a job, which an idle thread may start at once.
    pub fn push(&mut self, job: J) {
        self.push_all([job]);
    }

    pub(super) fn push_all(&mut self, jobs: impl IntoIterator<Item = J>) {
        let mut state = self.shared.lock();
        state.waiting.extend(jobs);
        let needs_helper = state.fill_vacancy();
        drop(state);
        if needs_helper {
            (self.recruit)();
        }
    }

    /// The result of the oldest job, if there is one. Rather than wait, it does other jobs.
    pub fn pop(&mut self) -> Option<T> {
        self.pop_many(1)
    }

    /// The last of the next `count` results. Each taking of the lock moves it between cores, which
    /// costs as much as validating a small file.
    pub(super) fn pop_many(&mut self, mut count: usize) -> Option<T> {
        let mut state = self.shared.lock();
        loop {
            while state.waiting.is_empty() && state.results.front()?.is_none() {
                state.caller_waits = true;
                state = self.shared.oldest_done.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.caller_waits = false;
            }
            let Some(result) = state.results.front_mut().and_then(Option::take) else {
                state = self.shared.run_next(state, self.work, self.recruit);
                continue;
            };
            state.results.pop_front();
            (state.oldest, count) = (state.oldest + 1, count - 1);
            if count == 0 || result.is_err() {
                drop(state);
                return Some(result.unwrap_or_else(|payload| panic::resume_unwind(payload)));
            }
        }
    }

    /// Takes back the oldest job, if no thread has started it.
    pub fn withdraw(&mut self) -> Option<J> {
        let mut state = self.shared.lock();
        if state.results.is_empty() { state.waiting.pop_front() } else { None }
    }

    /// How many jobs have been pushed and not popped.
    pub fn len(&self) -> usize {
        let state = self.shared.lock();
        state.results.len() + state.waiting.len()
    }

    /// Whether every job has been popped.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Does jobs until all have started. Unlike popping, that leaves this thread free to help the
    /// last ones with runs of their own.
    pub(super) fn start_all(&mut self) {
        drop(self.shared.run_all(self.work, self.recruit));
    }
}

impl<J, T> Drop for Queue<'_, J, T> {
    fn drop(&mut self) {
        self.shared.lock().waiting.clear();
    }
}

struct Shared<J, T> {
    state: Mutex<State<J, T>>,
    oldest_done: Condvar,
}

struct State<J, T> {
    waiting: VecDeque<J>,
    /// One for each started job from `oldest` on, empty while it runs.
    results: VecDeque<Option<thread::Result<T>>>,
    oldest: u64,
    /// How many more threads of the pool could help.
    vacancies: usize,
    caller_waits: bool,
}

impl<J, T> State<J, T> {
    /// Whether to ask one more thread for help.
    fn fill_vacancy(&mut self) -> bool {
        let is_needed = self.vacancies > 0 && !self.waiting.is_empty();
        self.vacancies -= usize::from(is_needed);
        is_needed
    }
}

impl<J, T> Shared<J, T> {
    fn new(vacancies: usize) -> Self {
        let (waiting, results) = Default::default();
        let state = State { waiting, results, oldest: 0, vacancies, caller_waits: false };
        Self { state: Mutex::new(state), oldest_done: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State<J, T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does jobs until none waits.
    fn run_all(
        &self,
        work: &mut dyn FnMut(J) -> T,
        recruit: &dyn Fn(),
    ) -> MutexGuard<'_, State<J, T>> {
        let mut state = self.lock();
        while !state.waiting.is_empty() {
            state = self.run_next(state, work, recruit);
        }
        state
    }

    /// Does the next job, if there is one, without the lock.
    fn run_next<'a>(
        &'a self,
        mut state: MutexGuard<'a, State<J, T>>,
        work: &mut dyn FnMut(J) -> T,
        recruit: &dyn Fn(),
    ) -> MutexGuard<'a, State<J, T>> {
        let Some(job) = state.waiting.pop_front() else { return state };
        let number = state.oldest + state.results.len() as u64;
        state.results.push_back(None);
        let needs_helper = state.fill_vacancy();
        drop(state);
        if needs_helper {
            recruit();
        }

        let was_busy = IS_BUSY.replace(true);
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(job)));
        IS_BUSY.set(was_busy);

        let mut state = self.lock();
        let slot = (number - state.oldest) as usize;
        state.results[slot] = Some(result);
        // Notifying is a system call even when nobody waits.
        if slot == 0 && state.caller_waits {
            self.oldest_done.notify_one();
        }
        state
    }
}

impl<J: Send, T: Send> Shared<J, T> {
    /// Does jobs while there are any, then gives the thread back to the pool.
    fn help<'s, S: Default>(
        &'s self,
        scope: &Scope<'s>,
        work: &'s (impl Fn(&mut S, J) -> T + Sync),
    ) {
        // rayon also runs this on a thread that waits within a job. A later job on top of that one
        // could wait for it to end, and so for ever.
        if IS_BUSY.get() {
            return self.lock().vacancies += 1;
        }
        let mut scratch = None;
        let mut work_here = |job| work(scratch.get_or_insert_default(), job);
        let recruit = || scope.spawn(|scope| self.help(scope, work));
        self.run_all(&mut work_here, &recruit).vacancies += 1;
    }
}
