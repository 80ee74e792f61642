//! Totals of findings.

use super::finding::Finding;

/// How many findings there were of each kind, and with each encoding as their guess. Both lists are
/// in the order of first appearance.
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
        count(&mut self.kinds, finding.kind.name(), 1);
        if let Some(guess) = finding.guess {
            count(&mut self.encodings, guess.encoding.name(), 1);
        }
    }

    /// Adds the counts of `later` findings.
    pub fn merge(&mut self, later: &Self) {
        later.kinds.iter().for_each(|&(name, more)| count(&mut self.kinds, name, more));
        later.encodings.iter().for_each(|&(name, more)| count(&mut self.encodings, name, more));
    }
}

#[inline]
fn count(counts: &mut Vec<(&'static str, u64)>, name: &'static str, more: u64) {
    match counts.iter_mut().find(|(known, _)| std::ptr::eq(*known, name) || *known == name) {
        Some((_, count)) => *count += more,
        None => counts.push((name, more)),
    }
}
