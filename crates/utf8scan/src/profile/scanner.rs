//! Finds everything in a stream that a profile does not accept.

use utf8scan_scalar::boundary::{Carry, before_cut};
use utf8scan_scalar::{Chunk, Grammar, Sequence};

use super::finding::{Cause, Finding};
use super::{choice::Profile, strict::Strict};
use crate::trusted::BLOCK_LEN;
use crate::{Backend, ErrorKind, Utf8Chunks};

/// Sorts a stream into what a [`Profile`] accepts and what it does not, going on after each error.
///
/// The findings are the same wherever the fragments are cut, and the pieces' bytes, joined, are
/// the stream. It does not allocate, and its time is linear however many findings there are.
///
/// ```
/// use std::io::Write;
/// use utf8scan::{Piece, Profile, Scanner};
///
/// let mut scanner = Scanner::new(Profile::default());
/// let mut out = Vec::new();
/// for fragment in [&b"caf\xC3"[..], b"\xA9 cr\xE8me"] {
///     scanner.push(fragment, |piece| match piece {
///         Piece::Valid(bytes) => out.write_all(bytes),
///         Piece::Invalid(finding) => write!(out, "{:02X?}", finding.bytes()),
///     })?;
/// }
/// scanner.finish()?;
/// assert_eq!(out, "café cr[E8]me".as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scanner {
    backend: Backend,
    grammar: Grammar,
    rules: Strict,
    carry: Carry,
    /// Where the next piece starts.
    offset: u64,
}

/// A part of the stream, as a [`Scanner`] judged it.
///
/// ```
/// # use utf8scan::{Piece, Profile, Scanner};
/// let first = Scanner::new(Profile::default()).push(b"ok\xFF", |piece| match piece {
///     Piece::Valid(_) => Ok(()),
///     Piece::Invalid(finding) => Err(finding.offset()),
/// });
/// assert_eq!(first, Err(2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// One or more whole characters that the profile accepts. More may follow in the next piece.
    Valid(&'a [u8]),
    /// One error or refused character.
    Invalid(Finding),
}

impl Scanner {
    /// A scanner at the start of a stream.
    ///
    /// ```
    /// # use utf8scan::{Scanner, profile::Loose};
    /// let scanner = Scanner::new(Loose::Rfc2279);
    /// ```
    #[inline]
    pub fn new(profile: impl Into<Profile>) -> Self {
        let (grammar, rules) = match profile.into() {
            Profile::Strict(rules) => (Grammar::Rfc3629, rules),
            Profile::Loose(loose) => (loose.grammar(), Strict::default()),
        };
        Self { backend: Backend::best(), grammar, rules, carry: Carry::default(), offset: 0 }
    }

    /// Uses `backend` instead of the fastest kernel.
    ///
    /// ```
    /// # use utf8scan::{Backend, Profile, Scanner};
    /// let slowest = Backend::available().last().unwrap();
    /// let scanner = Scanner::new(Profile::default()).with_backend(slowest);
    /// ```
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Hands the pieces of the next fragment to `visit`, in order.
    ///
    /// A character that the fragment's end cuts is held back for the next push. If `visit` fails,
    /// the rest of the fragment is lost, and the scanner needs a [`reset`](Self::reset).
    ///
    /// ```
    /// # use utf8scan::{Piece, Profile, Scanner};
    /// let mut findings = 0;
    /// Scanner::new(Profile::default()).push(b"\xE9t\xE9 ", |piece| {
    ///     findings += u32::from(matches!(piece, Piece::Invalid(_)));
    ///     Ok::<(), std::convert::Infallible>(())
    /// });
    /// assert_eq!(findings, 2);
    /// ```
    #[inline]
    pub fn push<E>(
        &mut self,
        fragment: &[u8],
        mut visit: impl FnMut(Piece<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let block_len = if self.rules.is_empty() { usize::MAX } else { BLOCK_LEN };
        for block in fragment.chunks(block_len) {
            let step = self.carry.advance(block, self.grammar);
            let mut parts = [&*step.seam, step.body];
            if let Some(kind) = step.seam_error {
                visit(Piece::Invalid(self.finding(step.seam, Cause::IllFormed(kind))))?;
                parts[0] = &[];
            }
            for part in parts {
                self.scan_body(part, &mut visit)?;
            }
        }
        Ok(())
    }

    /// Ends the stream, which fails if it stops inside a character, and starts a new one.
    ///
    /// ```
    /// # use utf8scan::{Profile, Scanner};
    /// let mut scanner = Scanner::new(Profile::default());
    /// scanner.push(b"caf\xC3", |_| Ok::<(), ()>(())).unwrap();
    /// assert_eq!(scanner.finish().unwrap_err().bytes(), b"\xC3");
    /// ```
    #[inline]
    pub fn finish(&mut self) -> Result<(), Finding> {
        let cut = self.finding(*self.carry.held(), Cause::IllFormed(ErrorKind::Truncated));
        self.reset();
        if cut.bytes().is_empty() { Ok(()) } else { Err(cut) }
    }

    /// Forgets the stream, to start another.
    ///
    /// ```
    /// # use utf8scan::{Profile, Scanner};
    /// let mut scanner = Scanner::new(Profile::default());
    /// scanner.push(b"caf\xC3", |_| Ok::<(), ()>(())).unwrap();
    /// scanner.reset();
    /// assert!(scanner.finish().is_ok());
    /// ```
    #[inline]
    pub fn reset(&mut self) {
        (self.carry, self.offset) = Default::default();
    }

    /// Hands `visit` the pieces that a stream would give for `chunk`, the cut end of the input too.
    ///
    /// It uses this scanner's profile and kernel, but not its place in a stream.
    ///
    /// # Panics
    ///
    /// If the chunk [lacks its context](Chunk::has_context), without which offsets would be wrong.
    ///
    /// ```
    /// use utf8scan::{Chunk, Piece, Profile, Scanner};
    ///
    /// let chunk = Chunk::of(b"a\xC3\xA9\xE6\xB0!", 4..6);
    /// let first = Scanner::new(Profile::default()).scan_chunk(chunk, |piece| match piece {
    ///     Piece::Valid(_) => Ok(()),
    ///     Piece::Invalid(finding) => Err(finding.offset()),
    /// });
    /// assert_eq!(first, Err(3));
    /// ```
    pub fn scan_chunk<E>(
        &self,
        chunk: Chunk<'_>,
        mut visit: impl FnMut(Piece<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        assert!(chunk.has_context(), "the bytes before a chunk do not fit its offset");
        let carry = Carry::after(chunk.before, self.grammar);
        let mut scanner = Self { carry, offset: chunk.offset - carry.held().len() as u64, ..*self };
        #[expect(clippy::redundant_closure, reason = "a call through `&mut visit` is not inlined")]
        scanner.push(
            chunk.bytes,
            #[inline(always)]
            |piece| visit(piece),
        )?;
        match scanner.finish() {
            Err(cut) if chunk.is_last => visit(Piece::Invalid(cut)),
            _ => Ok(()),
        }
    }

    /// Scans bytes whose ends cut no character.
    #[inline(always)]
    fn scan_body<E>(
        &mut self,
        body: &[u8],
        visit: &mut impl FnMut(Piece<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut chunks = Utf8Chunks::new(self.backend, body);
        while !chunks.rest().is_empty() {
            let (text, error) = chunks.take_valid();
            self.apply_rules(text, visit)?;
            let Some(error) = error else { break };
            // The kernels serve the loose grammars too: only what they reject needs a second look.
            let verdict = match self.grammar {
                Grammar::Rfc3629 => Err(error),
                loose => loose.char_len(chunks.rest()),
            };
            visit(match verdict.map_err(before_cut) {
                Ok(len) => self.valid(chunks.take_bytes(len)),
                Err(error) => {
                    let bytes =
                        Sequence::new(body, body.len() - chunks.rest().len(), error.byte_len());
                    chunks.take_bytes(error.byte_len());
                    Piece::Invalid(self.finding(bytes, Cause::IllFormed(error.kind())))
                }
            })?;
        }
        Ok(())
    }

    /// Splits `text` at the characters that the rules refuse.
    #[inline]
    fn apply_rules<E>(
        &mut self,
        mut text: &str,
        visit: &mut impl FnMut(Piece<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        while !text.is_empty() {
            let Some((at, character, rule)) = self.rules.first_refusal(self.backend, text) else {
                return visit(self.valid(text.as_bytes()));
            };
            if at > 0 {
                visit(self.valid(&text.as_bytes()[..at]))?;
            }
            let bytes = Sequence::new(text.as_bytes(), at, character.len_utf8());
            visit(Piece::Invalid(self.finding(bytes, Cause::Refused { character, rule })))?;
            text = &text[at + bytes.len()..];
        }
        Ok(())
    }

    /// Makes `bytes` the next piece.
    #[inline]
    fn valid<'a>(&mut self, bytes: &'a [u8]) -> Piece<'a> {
        self.offset += bytes.len() as u64;
        Piece::Valid(bytes)
    }

    /// Makes `bytes` the next finding.
    #[inline]
    fn finding(&mut self, bytes: Sequence, cause: Cause) -> Finding {
        let finding = Finding::new(self.offset, bytes, cause);
        self.offset += bytes.len() as u64;
        finding
    }
}
