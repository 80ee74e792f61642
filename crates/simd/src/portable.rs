//! The kernel for any CPU: word-wide ASCII tests and a branch-free automaton.
//!
//! Each byte, or pair of bytes, has a row that packs the next state for every current state. A
//! state is the offset of its own field in the rows, so a step is one load and one shift, as Per
//! Vognsen described.

use crate::class::ByteClass;
use crate::edges::Edges;
use crate::kernel::{BATCH, BLOCK, BlockCheck, BlockInContext, CONTEXT, Cpu, Kernel};
use crate::rules::{allows, second_bytes, table};
use crate::tuning::Tuning;
use utf8scan_scalar::Tail;

const STATE_BITS: u64 = 6;
const STATE_MASK: u64 = (1 << STATE_BITS) - 1;

const FAILED: u64 = 0;
const BETWEEN: u64 = STATE_BITS;
const NEEDS_ONE: u64 = 2 * STATE_BITS;
const NEEDS_TWO: u64 = 3 * STATE_BITS;
const NEEDS_THREE: u64 = 4 * STATE_BITS;
const AFTER_E0: u64 = 5 * STATE_BITS;
const AFTER_ED: u64 = 6 * STATE_BITS;
const AFTER_F0: u64 = 7 * STATE_BITS;
const AFTER_F4: u64 = 8 * STATE_BITS;
/// Reading context, which may start inside a character.
const JOINING: u64 = 9 * STATE_BITS;

const fn next_state(state: u64, byte: u8) -> u64 {
    match (state, byte) {
        (BETWEEN | JOINING, 0x00..=0x7F) => BETWEEN,
        (JOINING, 0x80..=0xBF) => JOINING,
        (BETWEEN | JOINING, _) if second_bytes(byte).is_some() => match byte {
            0xE0 => AFTER_E0,
            0xED => AFTER_ED,
            0xF0 => AFTER_F0,
            0xF4 => AFTER_F4,
            0xC2..=0xDF => NEEDS_ONE,
            0xE1..=0xEC | 0xEE..=0xEF => NEEDS_TWO,
            _ => NEEDS_THREE,
        },
        (NEEDS_ONE, 0x80..=0xBF) => BETWEEN,
        (NEEDS_TWO, 0x80..=0xBF) => NEEDS_ONE,
        (NEEDS_THREE, 0x80..=0xBF) => NEEDS_TWO,
        (AFTER_E0, _) if allows(0xE0, byte) => NEEDS_ONE,
        (AFTER_ED, _) if allows(0xED, byte) => NEEDS_ONE,
        (AFTER_F0, _) if allows(0xF0, byte) => NEEDS_TWO,
        (AFTER_F4, _) if allows(0xF4, byte) => NEEDS_TWO,
        _ => FAILED,
    }
}

/// The last byte of each class. The automaton does not tell the bytes of a class apart.
const CLASS_ENDS: [u8; CLASSES] =
    [0x7F, 0x8F, 0x9F, 0xBF, 0xC1, 0xDF, 0xE0, 0xEC, 0xED, 0xEF, 0xF0, 0xF3, 0xF4, 0xFF];
const CLASSES: usize = 14;

const fn class(byte: u8) -> u8 {
    let mut class = 0;
    while CLASS_ENDS[class] < byte {
        class += 1;
    }
    class as u8
}

/// Packs, for every state, where `bytes` lead from it.
const fn row(bytes: &[u8]) -> u64 {
    let (mut row, mut from) = (0, FAILED);
    while from <= JOINING {
        let (mut state, mut rest) = (from, bytes);
        while let [byte, after @ ..] = rest {
            (state, rest) = (next_state(state, *byte), after);
        }
        row |= state << from;
        from += STATE_BITS;
    }
    row
}

const fn class_end(class: u8) -> u8 {
    if (class as usize) < CLASSES { CLASS_ENDS[class as usize] } else { u8::MAX }
}

static LOW_CLASS: [u8; 256] = table!(|byte| class(byte));
static HIGH_CLASS: [u8; 256] = table!(|byte| class(byte) << 4);
static BYTE_ROWS: [u64; 256] = table!(|byte| row(&[byte]));
static PAIR_ROWS: [u64; 256] = table!(|pair| row(&[class_end(pair >> 4), class_end(pair % 16)]));

/// Each shift waits for the one before, so it takes two bytes at a time.
#[inline(always)]
fn run(mut state: u64, bytes: &[u8]) -> u64 {
    let (pairs, odd) = bytes.as_chunks();
    for &[first, second] in pairs {
        let classes = HIGH_CLASS[usize::from(first)] | LOW_CLASS[usize::from(second)];
        // A shift looks only at the low six bits of `state`, so masking can wait until the end.
        state = PAIR_ROWS[usize::from(classes)].wrapping_shr(state as u32);
    }
    if let &[byte] = odd {
        state = BYTE_ROWS[usize::from(byte)].wrapping_shr(state as u32);
    }
    state & STATE_MASK
}

/// The state after the context at the front of `bytes`.
#[inline(always)]
fn join(bytes: &[u8]) -> u64 {
    match run(JOINING, &bytes[..CONTEXT]) {
        // Three continuations end a character.
        JOINING => BETWEEN,
        state => state,
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Portable;

impl Cpu for Portable {
    type Vector = u64;
    const TUNING: Tuning = Tuning { dense_above: 56, ..Tuning::USUAL };

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> u64 {
        u64::from_le_bytes(*bytes.first_chunk().expect("a whole word"))
    }

    #[inline(always)]
    fn mark_non_ascii(self, mut word: impl FnMut(usize) -> u64) -> u32 {
        let mut marks = 0;
        for index in 0..BATCH {
            let word = word(index);
            marks |= (u32::from(!self.is_ascii(word)) + 2 * (word >> 63) as u32) << index;
        }
        marks
    }
}

impl Kernel for Portable {
    type Any = Automaton;
    type Three = Automaton;
    type Two = Automaton;
    const HAS_NARROW_CHECKS: bool = false;

    /// The automaton gains nothing from whole blocks, and would pay for their overlap.
    const SHORT: usize = 4 * BLOCK;

    #[inline(always)]
    fn merge(self, a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn is_ascii(self, bytes: u64) -> bool {
        bytes & u64::from_ne_bytes([0x80; 8]) == 0
    }

    #[inline(always)]
    fn count_leads(self, _bytes: u64, _width: usize) -> usize {
        Self::LANES
    }

    #[inline(always)]
    fn first_suspect_short(self, edges: Edges, bytes: &[u8]) -> Option<usize> {
        if !bytes.is_empty() && bytes.is_ascii() {
            return edges.bad_ascii_start();
        }
        let state = run_sparse(join(&edges.before.bytes()[1..]), bytes);
        (state == FAILED || edges.is_last && state != BETWEEN).then_some(0)
    }

    #[inline(always)]
    fn sieve(self, _: &BlockInContext) -> u64 {
        u64::MAX
    }

    fn find(self, class: &ByteClass, bytes: &[u8]) -> Option<usize> {
        class.find_bytewise(bytes)
    }
}

/// [`run`], but skipping words of ASCII between characters.
#[inline(always)]
fn run_sparse(mut state: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    for word in words {
        if !Portable.is_ascii(Portable.load(word)) || state != BETWEEN {
            state = run(state, word);
        }
    }
    run(state, rest)
}

pub(crate) struct Automaton {
    failed: bool,
}

impl BlockCheck<Portable> for Automaton {
    #[inline(always)]
    fn new(_: Portable) -> Self {
        Self { failed: false }
    }

    #[inline(always)]
    fn add_first(&mut self, before: Tail, block: &[u8; BLOCK]) {
        self.failed |= run_sparse(join(&before.bytes()[1..]), block) == FAILED;
    }

    #[inline(always)]
    fn add(&mut self, window: &BlockInContext) {
        self.failed |= run_sparse(join(window), &window[CONTEXT..]) == FAILED;
    }

    #[inline(always)]
    fn go_on_from(&mut self, _: Tail) {}

    #[inline(always)]
    fn add_next(&mut self, window: &BlockInContext) {
        self.failed |= !window.is_ascii() && run(join(window), &window[CONTEXT..]) == FAILED;
    }

    #[inline(always)]
    fn passed(&self) -> bool {
        !self.failed
    }

    #[inline(always)]
    fn seems_ascii(&mut self, sample: &BlockInContext) -> bool {
        sample.is_ascii()
    }
}
