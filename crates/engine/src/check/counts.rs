//! Totals of findings.

use super::finding::Finding;

/// How many findings there were of each kind, and with each encoding as their guess.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// By [name](super::Kind::name).
    pub kinds: Vec<(&'static str, u64)>,
    /// By [name](crate::Encoding::name).
    pub encodings: Vec<(&'static str, u64)>,
}

impl Counts {
    /// Counts `finding`.
    #[inline]
    pub fn add(&mut self, finding: &Finding) {
        count(&mut self.kinds, finding.kind.name());
        finding.guess.iter().for_each(|guess| count(&mut self.encodings, guess.encoding.name()));
    }
}

#[inline]
fn count(counts: &mut Vec<(&'static str, u64)>, name: &'static str) {
    match counts.iter_mut().find(|(known, _)| std::ptr::eq(*known, name) || *known == name) {
        Some((_, count)) => *count += 1,
        None => counts.push((name, 1)),
    }
}
