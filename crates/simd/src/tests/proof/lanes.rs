//! The proof with a window in each lane.
//!
//! A verdict may take what it knows of the position two back from the lane two down. So of each
//! four lanes, the last two hold windows and the first two that earlier position.

use super::required::{Context, Required, fits, for_each_context, must_take};
use crate::vector::simd::{PositionCheck, Positions, Simd};

/// A byte for each lane of as many vectors as hold 256 windows.
type Lanes = [u8; 512];

/// Lays out a value for each last byte, with zeros in the lanes between.
fn spread(value: impl Fn(usize) -> u8) -> Lanes {
    core::array::from_fn(|lane| if lane % 4 < 2 { 0 } else { value(lane / 4 * 2 + lane % 2) })
}

struct Masks {
    /// All ones where an error would be a false alarm.
    pass: Lanes,
    /// 1 where there must be an error.
    fail: Lanes,
}

pub(super) fn prove<S: Simd>(name: &str, simd: S, contexts: &mut dyn Iterator<Item = Context>) {
    let (lasts, all) = (spread(|last| last as u8), spread(|_| 1));
    // AVX-512 fails `FF` at its own position and not at the next. Then it must always do so.
    let mut probe = S::Any::new(simd);
    probe.add(Positions::within(simd, &[&b"   "[..], &[0xFF], &[b' '; 64]].concat()));
    let fails_ff_at_once = simd.first_nonzero(probe.errors(simd)) == Some(0);
    let contexts = &mut contexts.filter(|context| !(fails_ff_at_once && context[2] == 0xFF));

    let prepare = |required: Required| Masks {
        pass: spread(|last| u8::MAX * u8::from(required.pass[last])),
        fail: spread(|last| u8::from(required.fail[last] || fails_ff_at_once && last == 0xFF)),
    };
    for_each_context(contexts, prepare, |context, masks| {
        let case = Case { name, simd, context, masks, lasts: &lasts, all: &all };
        simd.call(
            &[],
            #[inline(always)]
            |_| {
                case.prove::<S::Any>();
                if S::Two::WIDTH < S::Any::WIDTH {
                    case.prove::<S::Two>();
                    case.prove::<S::Three>();
                }
            },
        );
    });
}

struct Case<'a, S> {
    name: &'a str,
    simd: S,
    context: Context,
    masks: &'a Masks,
    lasts: &'a Lanes,
    all: &'a Lanes,
}

impl<S: Simd> Case<'_, S> {
    #[inline(always)]
    fn prove<V: PositionCheck<S>>(&self) {
        // A narrow check has failed at the position after a wider lead, as this also proves.
        if fits(V::WIDTH, self.context[0]) && fits(V::WIDTH, self.context[1]) {
            self.prove_added::<V, true>();
            self.prove_added::<V, false>();
        }
    }

    #[inline(always)]
    fn prove_added<V: PositionCheck<S>, const ALONE: bool>(&self) {
        let (simd, context @ [first, second, third]) = (self.simd, self.context);
        let word = |earlier, own| u32::from_le_bytes([earlier, earlier, own, own]);
        let fail = if fits(V::WIDTH, third) { &self.masks.fail } else { self.all };
        let (mut alarms, mut misses) = (simd.splat(0), simd.splat(0));
        for at in (0..self.lasts.len()).step_by(S::LANES) {
            let positions = Positions {
                byte: simd.or(simd.splat_word(word(second, 0)), simd.load(&self.lasts[at..])),
                back1: simd.splat_word(word(first, third)),
                back2: simd.splat_word(word(b' ', second)),
                back3: simd.splat_word(word(b' ', first)),
            };
            let mut verdict = V::new(simd);
            if ALONE {
                verdict.add(positions)
            } else {
                verdict.add_next(positions)
            }
            let errors = verdict.errors(simd);
            alarms = simd.or(alarms, simd.and(errors, simd.load(&self.masks.pass[at..])));
            misses = simd.or(misses, simd.saturating_sub(simd.load(&fail[at..]), errors));
        }
        let (name, width) = (self.name, V::WIDTH);
        let misses = simd.first_nonzero(misses).is_some();
        assert!(!misses, "{name}, width {width}, misses an error after {context:02X?}");
        let is_due = context.iter().all(|&byte| must_take(width, byte));
        let alarms = is_due && simd.first_nonzero(alarms).is_some();
        assert!(!alarms, "{name}, width {width}, fails good text after {context:02X?}");
    }
}
