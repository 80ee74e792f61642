//! Which encoding is it?

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use utf8scan::parallel::{Chunker, Span, View};
use utf8scan_archive::for_each_piece;
use utf8scan_detect::{Detection, Detector, Encoding};

use crate::{Event, Input, Positioned, Run, Sink, Source, Summary, Verdict};
use crate::{check::Check, run::Scope};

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
        run.for_each_text(sources, Scope::Members(None), sink, &|text, mut input, outlet| {
            let (detection, size) = self.detect(&mut input)?;
            let is_valid = detection.encoding().is_some();
            let _ = outlet.accept(Event::Found(text.name.clone(), Box::new(detection)));
            Ok(Verdict { is_valid, size })
        })
    }

    /// What `input` is, and how long.
    fn detect(&self, input: &mut Input<'_>) -> io::Result<(Detection, u64)> {
        if let Input::Positioned(input) = input
            && let Some(detection) = self.detect_well_formed(input)?
        {
            return Ok((detection, input.size()));
        }
        let (mut detector, mut size) = (Detector::among(&self.among), 0);
        let _ = for_each_piece(&mut input.reader(), usize::MAX, |piece| {
            size += piece.len() as u64;
            detector.push(piece);
            Ok(Continue(()))
        })?;
        Ok((detector.finish(), size))
    }

    /// Validates on all cores while the detector gets only a sample, and gives up at an error.
    fn detect_well_formed(&self, input: &Positioned) -> io::Result<Option<Detection>> {
        let has_enough = AtomicBool::new(false);
        let weigh = |view: View<'_>, span: Span| {
            let is_inner = span.start > 0 && !span.is_last;
            let is_ascii = is_inner && !has_enough.load(Relaxed) && view.bytes.is_ascii();
            (is_ascii, is_ascii || Check::default().accepts(view, span))
        };
        let (mut detector, mut buffer) = (Detector::among(&self.among), Vec::new());
        let sample = |span: Span, (is_ascii, is_valid): (bool, bool)| {
            if is_valid && !detector.has_enough() && (!is_ascii || detector.needs_ascii()) {
                detector.push(span.read(input, 0, &mut buffer)?.bytes);
                has_enough.store(detector.has_enough(), Relaxed);
            }
            Ok(if is_valid { Continue(()) } else { Break(()) })
        };
        let flow = Chunker::new().run_views(input, 0..u64::MAX, 0, weigh, sample)?;
        Ok(flow.is_continue().then(|| detector.finish_valid_utf8()))
    }
}
