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
        count(&mut self.kinds, finding.kind.name());
        if let Some(guess) = finding.guess {
            count(&mut self.encodings, guess.encoding.name());
        }
    }
}

#[inline]
fn count(counts: &mut Vec<(&'static str, u64)>, name: &'static str) {
    match counts.iter_mut().find(|(known, _)| *known == name) {
        Some((_, count)) => *count += 1,
        None => counts.push((name, 1)),
    }
}
