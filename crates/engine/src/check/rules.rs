//! What a text must not hold.

use memchr::memmem;
use utf8scan::{Backend, Chunk, Piece, Scanner};

use super::{kind::Kind, options::Check};
use crate::BOM;

pub struct Rules {
    scanner: Scanner,
    forbid_bom: bool,
}

/// Bytes that break a rule.
#[derive(Clone, Copy)]
pub struct Fault {
    pub kind: Kind,
    pub offset: u64,
    pub len: usize,
}

impl Rules {
    pub fn of(check: &Check) -> Self {
        let backend = check.backend.unwrap_or_else(Backend::best);
        let scanner = Scanner::new(check.profile).with_backend(backend);
        Self { scanner, forbid_bom: check.forbid_bom }
    }

    pub fn accept(&self, chunk: Chunk<'_>) -> bool {
        self.faults(chunk, |_| Err(())).is_ok()
    }

    /// Visits the faults that end in `chunk`, in order, until `visit` fails.
    #[inline]
    pub fn faults<E>(
        &self,
        chunk: Chunk<'_>,
        mut visit: impl FnMut(Fault) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut boms = self.forbid_bom.then(|| boms(chunk)).into_iter().flatten().peekable();
        self.scanner.scan_chunk(chunk, |piece| {
            let Piece::Invalid(found) = piece else { return Ok(()) };
            while let Some(bom) = boms.next_if(|bom| bom.offset < found.offset()) {
                visit(bom)?;
            }
            let (offset, len) = (found.offset(), found.bytes().len());
            visit(Fault { kind: found.cause().into(), offset, len })
        })?;
        boms.try_for_each(visit)
    }
}

fn boms(chunk: Chunk<'_>) -> impl Iterator<Item = Fault> {
    let is_cut_at =
        |&at: &usize| chunk.before.ends_with(&BOM[..at]) && chunk.bytes.starts_with(&BOM[at..]);
    let cut = (1..BOM.len()).find(is_cut_at).map(|at| chunk.offset - at as u64);
    let whole = memmem::find_iter(chunk.bytes, BOM).map(move |at| chunk.offset + at as u64);
    cut.into_iter().chain(whole).map(|offset| Fault { kind: Kind::Bom, offset, len: BOM.len() })
}
