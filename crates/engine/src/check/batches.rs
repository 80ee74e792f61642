//! Findings leave the thread that found them in batches, since there may be millions.

use std::mem;
use std::ops::ControlFlow::{self, Continue};

use utf8scan::parallel::ordered::{self, Queue, Sink};

use super::finding::Finding;
use crate::{event::Event, input::Name, run::Outlet};

/// The weight of a full batch.
const FULL: usize = 512;
/// A finding weighs one more for each so many bytes of its name, which a digest may repeat.
const NAME_UNIT: usize = 256;
/// How many batches may wait for an idle thread.
const MAX_WAITING: usize = 4;

/// Collects the findings of one text, and puts out the digest of each batch.
pub struct Batches<'a, 'o, 'q, T> {
    name: &'a Name,
    outlet: &'a mut Outlet<'o, T>,
    digest: &'a dyn Fn(Vec<Finding>) -> (T, usize),
    queue: Option<&'a mut Queue<'q, Vec<Finding>, (T, usize)>>,
    findings: Vec<Finding>,
    /// That of each finding.
    weight: usize,
}

/// Gives `body` the batches for the text called `name`. If there `may_be_many`, idle threads digest
/// them while it goes on.
pub fn collect<T: Send, R>(
    name: &Name,
    outlet: &mut Outlet<'_, T>,
    digest: &(impl Fn(&Name, &[Finding]) -> T + Sync),
    may_be_many: bool,
    body: impl FnOnce(&mut Batches<'_, '_, '_, T>) -> R,
) -> R {
    let name_len = name.path_bytes().len() + name.members().iter().map(Vec::len).sum::<usize>();
    let weight = 1 + name_len / NAME_UNIT;
    let digest = &|batch: Vec<Finding>| (digest(name, &batch), batch.len() * weight);
    let run = |queue: Option<&mut Queue<'_, _, _>>| {
        let mut batches = Batches { name, outlet, digest, queue, findings: Vec::new(), weight };
        let outcome = body(&mut batches);
        let _ = batches.put_out(0);
        outcome
    };
    match may_be_many {
        true => ordered::scope(|(): &mut (), batch| digest(batch), |queue| run(Some(queue))),
        false => run(None),
    }
}

impl<T: Send> Batches<'_, '_, '_, T> {
    /// Closes the batch, and leaves no more than `waiting` of them in the queue.
    fn put_out(&mut self, waiting: usize) -> ControlFlow<()> {
        let put = |(digest, weight)| {
            self.outlet.accept_weighing(Event::Found(self.name.clone(), digest), weight)
        };
        let next = Vec::with_capacity(self.findings.len().min(waiting * FULL));
        let batch = Some(mem::replace(&mut self.findings, next)).filter(|batch| !batch.is_empty());
        let Some(queue) = &mut self.queue else {
            return batch.map(self.digest).map_or(Continue(()), put);
        };
        batch.into_iter().for_each(|batch| queue.push(batch));
        (waiting..queue.len()).filter_map(|_| queue.pop()).try_for_each(put)
    }
}

impl<T: Send> Sink<Finding> for Batches<'_, '_, '_, T> {
    #[inline]
    fn accept(&mut self, finding: Finding) -> ControlFlow<()> {
        self.findings.push(finding);
        if self.findings.len() * self.weight < FULL {
            Continue(())
        } else {
            self.put_out(MAX_WAITING)
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.put_out(0)?;
        self.outlet.flush()
    }
}

/// Gives a sink the findings of each batch one by one.
pub struct Singly<'a, K>(pub &'a mut K);

impl<K: Sink<Event<Finding>>> Sink<Event<Vec<Finding>>> for Singly<'_, K> {
    fn accept(&mut self, event: Event<Vec<Finding>>) -> ControlFlow<()> {
        match event {
            Event::Found(name, batch) => {
                batch.into_iter().try_for_each(|it| self.0.accept(Event::Found(name.clone(), it)))
            }
            Event::Judged(name, verdict) => self.0.accept(Event::Judged(name, verdict)),
            Event::Skipped(name, kind) => self.0.accept(Event::Skipped(name, kind)),
            Event::Failed(name, failure) => self.0.accept(Event::Failed(name, failure)),
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.0.flush()
    }
}
