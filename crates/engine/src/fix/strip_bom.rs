//! Finds UTF-8's byte order mark, and removes it however often it is repeated.

use std::io::{self, Read, Write};
use std::ops::ControlFlow::Continue;

use utf8scan_archive::for_each_piece;

use super::{Fixed, Mode};
use crate::{BOM, Event, Input, Run, Sink, Source, Summary, Verdict, run::Scope};

/// Judges each plain file that `sources` lead to as not valid if it starts with the mark.
pub fn find_boms<'a>(
    sources: impl IntoIterator<Item: Into<Source<'a>>>,
    run: &Run,
    sink: &mut impl Sink<Event<()>>,
) -> Summary {
    run.for_each_text(sources, Scope::Files, sink, &|_, mut input, _| {
        let head = input.head()?;
        Ok(Verdict { is_valid: !head.starts_with(BOM), size: head.len() as u64 })
    })
}

/// Writes `input` without its marks. In place, one that has none is left alone.
pub fn copy(input: &mut Input<'_>, mode: Mode, output: &mut dyn Write) -> io::Result<Fixed> {
    let (mut reader, mut next, mut fixed) = (input.reader(), Vec::new(), Fixed::default());
    while (&mut reader).take(BOM.len() as u64).read_to_end(&mut next).map(|_| next == BOM)? {
        next.clear();
        (fixed.boms, fixed.size) = (fixed.boms + 1, fixed.size + BOM.len() as u64);
    }
    if fixed.boms > 0 || mode == Mode::Copy {
        let _ = for_each_piece(&mut next.chain(reader), usize::MAX, |piece| {
            fixed.size += piece.len() as u64;
            output.write_all(piece).map(Continue)
        })?;
    }
    Ok(fixed)
}
