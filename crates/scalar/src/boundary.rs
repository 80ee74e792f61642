//! What happens to a character that a boundary cuts.
//!
//! A byte that is no continuation starts a sequence whatever came before it. So the few bytes in
//! front of a boundary say all there is to know about it: [`cut_len`] reads them. A stream carries
//! them to its next fragment, and a parallel worker looks back at them. Both then validate
//! parts that no character crosses.
//!
//! Where those bytes have been validated already, the lead's bits alone say as much, and a
//! [`Tail`] reads them in fewer steps.

use core::hint::select_unpredictable;

use crate::fast::sequence::{Sequence, word_at};
use crate::fast::{branchless, tail::Tail};
use crate::reference::{Error, ErrorKind, Grammar, is_continuation};

/// The most bytes that a boundary can cut off: all but one of RFC 2279's longest form.
///
/// ```
/// # use utf8scan_scalar::{Grammar, boundary::{MAX_CUT, cut_len}};
/// assert_eq!(cut_len(b"\xFD\x80\x80\x80\x80", Grammar::Rfc2279), MAX_CUT);
/// ```
pub const MAX_CUT: usize = 5;

/// Where to resume validation, given that `bytes[..at]` is valid but for a cut last character.
///
/// That is where the cut character starts, or else `at`.
///
/// # Relied on by `unsafe` code
///
/// The bytes before the result become a `str` without another look.
///
/// ```
/// use utf8scan_scalar::boundary::resume_point;
/// assert_eq!(resume_point("a水".as_bytes(), 3), 1);
/// ```
#[inline]
pub fn resume_point(bytes: &[u8], at: usize) -> usize {
    at - Tail::START.followed_by(&bytes[..at]).open_len()
}

/// How many bytes at the end of `bytes` begin a character that more input could complete.
///
/// # Relied on by `unsafe` code
///
/// Only to give the same bytes the same answer, so that parallel chunks leave no gap.
///
/// ```
/// use utf8scan_scalar::{Grammar, boundary::cut_len};
/// assert_eq!(cut_len(b"a\xE6\xB0", Grammar::Rfc3629), 2);
/// assert_eq!(cut_len(b"a\xF4\x90", Grammar::Rfc3629), 0); // Nothing can mend this.
/// ```
#[inline]
pub fn cut_len(bytes: &[u8], grammar: Grammar) -> usize {
    if let (Grammar::Rfc3629, Some(&last)) = (grammar, bytes.last_chunk()) {
        return branchless::cut_len(last);
    }
    let last = bytes.iter().rev().take(MAX_CUT).position(|&byte| !is_continuation(byte));
    let len = last.map_or(0, |continuations| continuations + 1);
    match grammar.char_len(&bytes[bytes.len() - len..]) {
        Err(error) if error.kind() == ErrorKind::Truncated => len,
        _ => 0,
    }
}

/// Corrects an error found in a part that ends where [`cut_len`] says, and not with the input.
///
/// A lead comes next, so a character that runs into the end of the part lacks a continuation.
///
/// ```
/// use utf8scan_scalar::{ErrorKind, boundary::before_cut, validate};
/// let error = validate(b"\xE6\xB0").unwrap_err();
/// assert_eq!(before_cut(error).kind(), ErrorKind::MissingContinuation);
/// ```
#[inline]
pub fn before_cut(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Truncated => {
            Error::new(error.valid_up_to(), error.byte_len() as u8, ErrorKind::MissingContinuation)
        }
        _ => error,
    }
}

/// The start of a character that the last fragment of a stream cut off.
///
/// ```
/// use utf8scan_scalar::{Grammar, boundary::Carry};
/// let mut carry = Carry::default();
/// assert_eq!(carry.advance(b"a\xE6", Grammar::Rfc3629).body, b"a");
/// let step = carry.advance(b"\xB0\xB4b", Grammar::Rfc3629);
/// assert_eq!((&*step.seam, step.seam_error, step.body), ("水".as_bytes(), None, &b"b"[..]));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Carry(Sequence);

/// A fragment, regrouped by [`Carry::advance`] so that no character is cut.
///
/// ```
/// # use utf8scan_scalar::{Grammar, boundary::Carry};
/// let step = Carry::after(b"\xC3", Grammar::Rfc3629).advance(b"!", Grammar::Rfc3629);
/// assert!(step.seam_error.is_some());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The carried character, now whole or known to be ill-formed. Empty if there is none.
    pub seam: Sequence,
    /// What is wrong with `seam`.
    pub seam_error: Option<ErrorKind>,
    /// What follows `seam`, not yet validated. Pass its errors through [`before_cut`].
    pub body: &'a [u8],
}

impl Carry {
    /// What a stream carries after `bytes`, of which the last [`MAX_CUT`] are enough.
    ///
    /// ```
    /// # use utf8scan_scalar::{Grammar, boundary::Carry};
    /// assert!(Carry::after("水".as_bytes(), Grammar::Rfc3629).held().is_empty());
    /// ```
    #[inline]
    pub fn after(bytes: &[u8], grammar: Grammar) -> Self {
        let cut = cut_len(bytes, grammar);
        Self(Sequence::new(bytes, bytes.len() - cut, cut))
    }

    /// The bytes that wait for the rest of their character.
    ///
    /// ```
    /// # use utf8scan_scalar::{Grammar, boundary::Carry};
    /// assert_eq!(**Carry::after(b"a\xE6\xB0", Grammar::Rfc3629).held(), [0xE6, 0xB0]);
    /// ```
    #[inline]
    pub fn held(&self) -> &Sequence {
        &self.0
    }

    /// Joins the held bytes to the start of `fragment`, and holds its cut last character instead.
    ///
    /// ```
    /// # use utf8scan_scalar::{Grammar, boundary::Carry};
    /// assert_eq!(Carry::default().advance(b"ab\xC3", Grammar::Rfc3629).body, b"ab");
    /// ```
    #[inline(always)]
    pub fn advance<'a>(&mut self, fragment: &'a [u8], grammar: Grammar) -> Step<'a> {
        if self.0.is_empty() & fragment.last().is_none_or(u8::is_ascii) {
            return Step { seam: Sequence::default(), seam_error: None, body: fragment };
        }
        // Outside ASCII it is a toss-up where a character is cut. So the usual case, a sound seam
        // and a fragment whose two ends do not meet, takes no branch on that.
        if let (Grammar::Rfc3629, Some(&first), Some(&last)) =
            (grammar, fragment.first_chunk(), fragment.last_chunk())
        {
            let held = self.0.len();
            let joined = self.0.word() | u64::from_le_bytes(first) << (8 * held);
            let (len, is_character) = branchless::measure((joined as u32).to_le_bytes());
            if is_character | (held == 0) {
                let len = select_unpredictable(held == 0, 0, len);
                let cut = branchless::cut_len(last);
                self.0 = Sequence::from_word(word_at(&last, 0) >> (8 * (last.len() - cut)), cut);
                let body = &fragment[len - held..fragment.len() - cut];
                return Step { seam: Sequence::from_word(joined, len), seam_error: None, body };
            }
        }
        self.advance_by_reference(fragment, grammar)
    }

    fn advance_by_reference<'a>(&mut self, fragment: &'a [u8], grammar: Grammar) -> Step<'a> {
        let mut step = Step { seam: Sequence::default(), seam_error: None, body: fragment };
        if !self.0.is_empty() {
            let joined = self.0.followed_by(fragment);
            let len = match grammar.char_len(&joined) {
                Ok(len) => len,
                Err(error) if error.kind() == ErrorKind::Truncated => {
                    self.0 = joined;
                    return Step { body: &[], ..step };
                }
                Err(error) => {
                    step.seam_error = Some(error.kind());
                    error.byte_len()
                }
            };
            step.seam = Sequence::from_word(joined.word(), len);
            step.body = &fragment[len - self.0.len()..];
        }
        *self = Self::after(step.body, grammar);
        step.body = &step.body[..step.body.len() - self.0.len()];
        step
    }
}

impl From<Tail> for Carry {
    /// What a stream carries after `tail`, if more input could make it UTF-8.
    #[inline]
    fn from(tail: Tail) -> Self {
        let cut = tail.open_len();
        Self(Sequence::from_word(u64::from(tail.word()) >> (8 * (4 - cut)), cut))
    }
}
