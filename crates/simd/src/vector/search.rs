//! The search for a [`ByteClass`], for any SIMD instruction set.

use super::simd::Simd;
use crate::class::ByteClass;

/// The vectors searched for each branch.
const UNROLL: usize = 8;

/// The offset of the first of `bytes` that is in `class`.
#[inline(always)]
pub(super) fn find<S: Simd>(simd: S, class: &ByteClass, bytes: &[u8]) -> Option<usize> {
    // An empty slice often points at no page, which makes a masked load slow.
    if bytes.is_empty() {
        None
    } else if class.has_noncharacter_ends {
        Search::<S, true> { simd, class }.find(bytes)
    } else {
        Search::<S, false> { simd, class }.find(bytes)
    }
}

struct Search<'a, S, const PAIRS: bool> {
    simd: S,
    class: &'a ByteClass,
}

impl<S: Simd, const PAIRS: bool> Search<'_, S, PAIRS> {
    #[inline(always)]
    fn find(&self, bytes: &[u8]) -> Option<usize> {
        let mut rest = bytes;
        let mut lane = self.first_hit(rest, 1);
        if lane.is_none() && rest.len() > S::LANES {
            rest = &rest[S::LANES - rest.as_ptr().addr() % S::LANES..];
            while rest.len() > UNROLL * S::LANES && self.first_hit(rest, UNROLL).is_none() {
                rest = &rest[UNROLL * S::LANES..];
            }
            lane = self.first_hit(rest, 1);
            while lane.is_none() && rest.len() > S::LANES {
                rest = &rest[S::LANES..];
                lane = self.first_hit(rest, 1);
            }
        }
        // The zeros that pad the last vector may be in the class.
        lane.filter(|&lane| lane < rest.len()).map(|lane| bytes.len() - rest.len() + lane)
    }

    /// The first lane that holds a hit in any of the first `vectors` of `bytes`.
    #[inline(always)]
    fn first_hit(&self, bytes: &[u8], vectors: usize) -> Option<usize> {
        let simd = self.simd;
        let (mut members, mut pairs) = (simd.splat(0), simd.splat(0));
        for vector in 0..vectors {
            let byte = self.load(bytes, vector * S::LANES);
            let low = simd.by_low_nibble(&self.class.by_low_nibble, byte);
            let high = simd.by_high_nibble(&self.class.by_high_nibble, byte);
            members = simd.or(members, simd.and(low, high));
            if PAIRS {
                // No two leads are neighbours in valid text, so only the pair reaches BF.
                let next = self.load(bytes, vector * S::LANES + 1);
                pairs = simd.max(pairs, simd.and(byte, simd.or(next, simd.splat(1))));
            }
        }
        simd.first_nonzero(simd.or(members, simd.saturating_sub(pairs, simd.splat(0xBE))))
    }

    /// The vector at `at`, with zeros past the end of `bytes`.
    #[inline(always)]
    fn load(&self, bytes: &[u8], at: usize) -> S::Vector {
        let rest = &bytes[at.min(bytes.len())..];
        if bytes.len() >= at + S::LANES {
            self.simd.load(rest)
        } else {
            self.simd.load_padded(rest)
        }
    }
}
