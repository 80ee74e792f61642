//! What can happen to a stored file.

use arbitrary::Arbitrary;

use crate::Snippet;

#[derive(Arbitrary, Debug)]
pub enum Damage {
    Cut,
    /// Few enough bytes that a CRC-32 cannot be forged to fit them.
    Flip(u8),
    FlipFour([u8; 4]),
    Insert(Snippet),
    Remove(u8),
}

impl Damage {
    pub fn apply(&self, bytes: &mut Vec<u8>, at: usize) {
        let at = at % (bytes.len() + 1);
        let mut flip = |masks: &[u8]| bytes[at..].iter_mut().zip(masks).for_each(|(b, m)| *b ^= m);
        match self {
            Self::Flip(mask) => flip(&[*mask]),
            Self::FlipFour(masks) => flip(masks),
            Self::Cut => bytes.truncate(at),
            Self::Insert(Snippet(new)) => drop(bytes.splice(at..at, new.iter().copied())),
            Self::Remove(len) => drop(bytes.drain(at..bytes.len().min(at + usize::from(*len)))),
        }
    }
}
