//! Feeds the judge from each kind of source. Only chunks with a fault are looked at twice.

use std::{
    io::{self, BufRead},
    ops::ControlFlow::{self, Break, Continue},
};

use utf8scan::parallel::Chunk;
use utf8scan_detect::ASCII_UTF16_WINDOW;

use super::{
    judge::{Findings, Judge, MARGIN, Wanted},
    lines::Lines,
    view::View,
};
use crate::input::{LargeFile, for_each_piece};

pub fn bytes(bytes: &[u8], judge: &mut Judge<'_, impl Findings>) {
    judge.len = bytes.len() as u64;
    judge.inspect_head(bytes);
    if judge.scan(View { bytes, start: 0, is_final: true }, judge.len, true).is_continue() {
        judge.finish();
    }
}

pub fn file(mut file: LargeFile<'_>, judge: &mut Judge<'_, impl Findings>) -> io::Result<()> {
    let outcome = first_faulty_chunk(&mut file, judge).and_then(|found| match found {
        Break(None) => Ok(Break(())),
        Break(Some(_)) if judge.wanted == Wanted::Verdict => {
            judge.reject();
            Ok(Break(()))
        }
        Break(Some(faulty)) => locate_faults(&mut file, faulty, judge),
        Continue(()) => Ok(Continue(())),
    });
    judge.len = file.size();
    if outcome?.is_continue() {
        judge.finish();
    }
    Ok(())
}

/// Breaks with the chunk's offset, or with none if the output is gone. It counts no lines, which a
/// valid file never needs.
fn first_faulty_chunk(
    file: &mut LargeFile<'_>,
    judge: &mut Judge<'_, impl Findings>,
) -> io::Result<ControlFlow<Option<u64>>> {
    let rules = judge.rules;
    let work = |chunk: Chunk<'_>| {
        let head = (chunk.offset == 0)
            .then(|| chunk.bytes[..chunk.bytes.len().min(ASCII_UTF16_WINDOW)].to_vec());
        (head, rules.accept(chunk))
    };
    file.chunks(work, |span, (head, is_clean)| {
        if let Some(head) = head {
            judge.inspect_head(&head);
        }
        Ok(if is_clean {
            judge.findings.flush().map_break(|()| None)
        } else {
            Break(Some(span.range.start))
        })
    })
}

/// Reads the file again, knowing that the chunks before offset `faulty` are clean.
fn locate_faults(
    file: &mut LargeFile<'_>,
    faulty: u64,
    judge: &mut Judge<'_, impl Findings>,
) -> io::Result<ControlFlow<()>> {
    let rules = judge.rules;
    let lines_if_clean = |chunk: Chunk<'_>| {
        (chunk.offset < faulty || rules.accept(chunk)).then(|| Lines::of(chunk.bytes, chunk.offset))
    };
    let mut buffer = Vec::new();
    file.chunks(lines_if_clean, |span, lines| {
        match lines {
            Some(lines) => judge.skip(lines),
            None => {
                let start = span.read(MARGIN, &mut buffer)?;
                let view = View { bytes: &buffer, start, is_final: true };
                if judge.scan(view, span.range.end, span.is_last).is_break() {
                    return Ok(Break(()));
                }
            }
        }
        Ok(judge.findings.flush())
    })
}

/// With `drain`, it reads on after the last wanted finding, to learn the length.
pub fn stream(
    stream: &mut dyn BufRead,
    drain: bool,
    judge: &mut Judge<'_, impl Findings>,
) -> io::Result<()> {
    let mut recent = Recent::default();
    match for_each_piece(stream, |piece| recent.judge(piece, judge)) {
        Ok(Continue(())) => {
            if judge.len < ASCII_UTF16_WINDOW as u64 {
                judge.inspect_head(&recent.bytes);
            }
            if judge.scan(recent.view(true), judge.len, true).is_continue() {
                judge.finish();
            }
        }
        Ok(Break(())) => {
            if judge.findings.flush().is_continue() && drain {
                let _ = for_each_piece(stream, |piece| {
                    judge.len += piece.len() as u64;
                    judge.findings.flush()
                })?;
            }
        }
        Err(error) => {
            // What came before the error still counts, but its end is not the text's.
            let _ = judge.scan(recent.view(true), judge.len, false);
            return Err(error);
        }
    }
    Ok(())
}

/// The end of what a stream has given: all that is not yet judged, and a margin before that.
#[derive(Default)]
struct Recent {
    bytes: Vec<u8>,
    start: u64,
}

impl Recent {
    fn view(&self, is_final: bool) -> View<'_> {
        View { bytes: &self.bytes, start: self.start, is_final }
    }

    fn judge(&mut self, piece: &[u8], judge: &mut Judge<'_, impl Findings>) -> ControlFlow<()> {
        let offset = judge.len;
        judge.len += piece.len() as u64;
        if offset < ASCII_UTF16_WINDOW as u64 && judge.len >= ASCII_UTF16_WINDOW as u64 {
            judge.inspect_head(
                &[&self.bytes, &piece[..ASCII_UTF16_WINDOW - self.bytes.len()]].concat(),
            );
        }
        if judge.judged == offset
            && judge.rules.accept(self.view(false).chunk(offset, piece, false))
        {
            judge.skip(Lines::of(piece, offset));
            self.append(piece, judge.judged);
            // Most members of an archive come in one piece, and need not be handed on one by one.
            return if offset == 0 { Continue(()) } else { judge.findings.flush() };
        }
        self.append(piece, judge.judged);
        judge.scan(self.view(false), judge.len, false)?;
        judge.findings.flush()
    }

    /// Adds `piece`, and lets go of what is more than a margin before `judged`.
    fn append(&mut self, piece: &[u8], judged: u64) {
        let spare = (judged - self.start).saturating_sub(MARGIN as u64) as usize;
        // Dropping less would move the same bytes over and over for a stream of tiny pieces.
        let spare = if spare < MARGIN { 0 } else { spare };
        let old = spare.min(self.bytes.len());
        self.bytes.drain(..old);
        self.bytes.extend_from_slice(&piece[spare - old..]);
        self.start += spare as u64;
    }
}
