//! Findings leave the thread that found them in batches, since there may be millions.

use std::ops::ControlFlow::{self, Continue};

use utf8scan::parallel::ordered::Sink;

use super::finding::Finding;
use crate::{event::Event, input::Name, run::Outlet};

/// The weight of a full batch.
const FULL: usize = 64;
/// A finding weighs one more for each so many bytes of its name, which a digest may repeat.
const NAME_UNIT: usize = 256;

/// Collects the findings of one text, and puts out the `digest` of each batch.
pub struct Batches<'a, 'o, T, F> {
    name: &'a Name,
    digest: &'a F,
    outlet: &'a mut Outlet<'o, T>,
    findings: Vec<Finding>,
    /// That of each finding.
    weight: usize,
}

impl<'a, 'o, T: Send, F: Fn(&Name, &[Finding]) -> T> Batches<'a, 'o, T, F> {
    pub fn new(name: &'a Name, digest: &'a F, outlet: &'a mut Outlet<'o, T>) -> Self {
        let name_len = name.path_bytes().len() + name.members().iter().map(Vec::len).sum::<usize>();
        Self { name, digest, outlet, findings: Vec::new(), weight: 1 + name_len / NAME_UNIT }
    }

    pub fn put_out(&mut self) -> ControlFlow<()> {
        if self.findings.is_empty() {
            return Continue(());
        }
        let event = Event::Found(self.name.clone(), (self.digest)(self.name, &self.findings));
        let weight = self.findings.drain(..).len() * self.weight;
        self.outlet.accept_weighing(event, weight)
    }
}

impl<T: Send, F: Fn(&Name, &[Finding]) -> T + Sync> Sink<Finding> for Batches<'_, '_, T, F> {
    #[inline]
    fn accept(&mut self, finding: Finding) -> ControlFlow<()> {
        self.findings.push(finding);
        if self.findings.len() * self.weight < FULL { Continue(()) } else { self.put_out() }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.put_out()?;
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
