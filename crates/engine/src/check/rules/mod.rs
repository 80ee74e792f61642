//! What a text must not hold.
//!
//! The library's scanner finds the faults within a character. The rules here need the bytes around
//! a fault, as far as [`Check::reach`].

mod escapes;
mod intact;

use memchr::memmem;
use utf8scan::parallel::{Span, View};
use utf8scan::{Backend, Chunk, Piece, Scanner};

use self::escapes::Escapes;
use super::{Check, Fault, JsonFault, Kind, Profile, extent::ESCAPE_LEN};
use crate::BOM;

impl Check {
    fn scanner(&self) -> Scanner {
        Scanner::new(self.profile.characters)
            .with_backend(self.backend.unwrap_or_else(Backend::best))
    }

    /// How many bytes on either side of a span its faults depend on, beyond a cut character.
    pub(super) fn reach(&self) -> usize {
        if self.profile.json || self.profile.intact || self.forbid_bom { intact::REACH } else { 0 }
    }

    /// Whether `chunk` surely has no fault, which only rules without reach can tell.
    pub(super) fn accepts_alone(&self, chunk: Chunk<'_>) -> bool {
        let stop_at_fault = |it: Piece<'_>| if let Piece::Valid(_) = it { Ok(()) } else { Err(()) };
        self.reach() == 0 && self.scanner().scan_chunk(chunk, stop_at_fault).is_ok()
    }

    /// Whether `span` surely has no fault, whatever came before `view`.
    pub(crate) fn accepts(&self, view: View<'_>, span: Span) -> bool {
        let lead_in = view.get(0..span.start.saturating_sub(ESCAPE_LEN));
        let is_open = self.profile.json && view.start > 0 && lead_in.iter().all(|&it| it == b'\\');
        !is_open && self.faults(view, span, 0, Err).is_ok()
    }

    /// Visits the faults of a span in order, until `visit` fails. It returns the offset before
    /// which it wants no more of them.
    ///
    /// A run of backslashes that reaches the start of `view` began at `backslashes_from`.
    #[inline]
    pub(super) fn faults<E>(
        &self,
        view: View<'_>,
        mut span: Span,
        backslashes_from: u64,
        mut visit: impl FnMut(Fault) -> Result<u64, E>,
    ) -> Result<(), E> {
        let mut others = self.in_context(view, span, backslashes_from).into_iter().peekable();
        loop {
            let scanned = self.scanner().scan_chunk(view.chunk(span), |piece| {
                let Piece::Invalid(found) = piece else { return Ok(()) };
                let (offset, len) = (found.offset(), found.bytes().len());
                while let Some(other) = others.next_if(|other| other.offset < offset) {
                    visit(other).map_err(Err)?;
                }
                let next = visit(Fault { kind: found.cause().into(), offset, len }).map_err(Err)?;
                if next > offset + len as u64 { Err(Ok(next)) } else { Ok(()) }
            });
            match scanned {
                Err(Err(error)) => return Err(error),
                Err(Ok(next)) if next < span.end => span.start = next,
                _ => return others.try_for_each(|other| visit(other).map(drop)),
            }
        }
    }

    /// The faults that start in `span` and that the scanner does not see, in order.
    fn in_context(&self, view: View<'_>, span: Span, backslashes_from: u64) -> Vec<Fault> {
        let (range, mut faults) = (span.start..span.end, Vec::new());
        let Profile { json, jsonb, intact, .. } = self.profile;
        if self.forbid_bom || json {
            let bytes = view.get(range.start..range.end + BOM.len() as u64 - 1);
            faults.extend(memmem::find_iter(bytes, BOM).filter_map(|at| {
                let offset = range.start + at as u64;
                // A line may be a document of its own, and no JSON string holds a line break.
                let kind = match view.get(0..offset) {
                    _ if self.forbid_bom => Kind::Bom,
                    [] | [.., b'\n'] => Kind::Json(JsonFault::LeadingBom),
                    _ => return None,
                };
                Some(Fault { kind, offset, len: BOM.len() })
            }));
        }
        if json {
            Escapes { view, backslashes_from, refuse_nul: jsonb }.find(&range, &mut faults);
        }
        if intact {
            intact::find(view, &range, &mut faults);
        }
        faults.sort_by_key(|fault| fault.offset);
        faults
    }
}
