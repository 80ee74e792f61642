//! Which encoding is it?

use std::{
    io,
    ops::ControlFlow::{Break, Continue},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use utf8scan::parallel::{Positioned, ordered::Sink};
use utf8scan::{Piece, Profile, Scanner};
use utf8scan_archive::Input;
use utf8scan_detect::{Detection, Detector, Encoding};

use crate::event::{Event, Summary, Verdict};
use crate::input::{Source, Span, View, for_each_chunk, for_each_piece};
use crate::run::{Outlet, Run, Text};

/// The options of detection.
#[derive(Clone, Debug, Default)]
pub struct Detect {
    /// The encodings to consider, or none for all.
    pub among: Vec<Encoding>,
}

impl Detect {
    /// Finds one detection for every text that `sources` lead to, in folders and archives too.
    pub fn run<'a>(
        &self,
        sources: impl IntoIterator<Item: Into<Source<'a>>>,
        run: &Run,
        sink: &mut impl Sink<Event<Box<Detection>>>,
    ) -> Summary {
        let detect = |Text { name, mut input, .. }: Text<'_>, outlet: &mut Outlet<'_, _>| {
            let (detection, size) = self.detect(&mut input)?;
            let verdict = Verdict { is_valid: detection.encoding().is_some(), size };
            let _ = outlet.accept(Event::Found(name.clone(), Box::new(detection)));
            let _ = outlet.accept(Event::Judged(name.clone(), verdict));
            Ok(())
        };
        run.for_each_text::<_, ()>(sources, None, detect, sink)
    }

    /// What `input` is, and how long.
    pub(crate) fn detect(&self, input: &mut Input<'_>) -> io::Result<(Detection, u64)> {
        if let Input::Positioned(input) = input
            && let Some(detection) = detect_well_formed(input, &self.among)?
        {
            return Ok((detection, input.size()));
        }
        let (mut detector, mut size) = (Detector::among(&self.among), 0);
        let _ = for_each_piece(&mut input.reader(), |piece| {
            detector.push(piece);
            size += piece.len() as u64;
            Continue::<()>(())
        })?;
        Ok((detector.finish(), size))
    }
}

/// What a chunk is to the detector.
#[derive(PartialEq)]
enum Evidence {
    /// The detector has had enough.
    Spare,
    /// It tells the detector nothing, unless the text is ISO-2022-JP.
    Ascii,
    Needed,
    IllFormed,
}

/// Validates on all cores while the detector gets only a sample, and gives up at the first error.
fn detect_well_formed(input: &Positioned, among: &[Encoding]) -> io::Result<Option<Detection>> {
    let scanner = Scanner::new(Profile::default());
    let has_enough = AtomicBool::new(false);
    let weigh = |view: View<'_>, span: &Span<'_>| {
        let chunk = view.chunk(span.start, view.get(span.range()), span.is_last);
        let stop_at_error =
            |piece: Piece<'_>| matches!(piece, Piece::Valid(_)).then_some(()).ok_or(());
        let is_inner = chunk.offset > 0 && !chunk.is_last;
        let is_sampling = !has_enough.load(Relaxed);
        if is_sampling && is_inner && chunk.before.is_ascii() && chunk.bytes.is_ascii() {
            Evidence::Ascii
        } else if scanner.scan_chunk(chunk, stop_at_error).is_err() {
            Evidence::IllFormed
        } else if is_sampling {
            Evidence::Needed
        } else {
            Evidence::Spare
        }
    };
    let (mut detector, mut buffer) = (Detector::among(among), Vec::new());
    let flow = for_each_chunk(input, 0..u64::MAX, 0, weigh, |span, evidence| {
        let is_needed =
            evidence == Evidence::Needed || evidence == Evidence::Ascii && detector.needs_ascii();
        if is_needed && !detector.has_enough() {
            detector.push(span.read(0, &mut buffer)?.bytes);
            has_enough.store(detector.has_enough(), Relaxed);
        }
        Ok(if evidence == Evidence::IllFormed { Break(()) } else { Continue(()) })
    })?;
    Ok(flow.is_continue().then(|| detector.finish_valid_utf8()))
}
