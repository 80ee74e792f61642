//! Feeds the detector from each kind of source.

use std::{
    io,
    ops::ControlFlow::{Break, Continue},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use utf8scan::{Piece, Profile, Scanner, parallel::Chunk};
use utf8scan_detect::{Detection, Detector, Encoding, detect_among};

use crate::input::{LargeFile, Text, for_each_piece};

/// What `text` is, and how long.
pub fn detect(text: Text<'_>, among: &[Encoding]) -> io::Result<(Detection, u64)> {
    match text {
        Text::Bytes(bytes) => Ok((detect_among(bytes, among), bytes.len() as u64)),
        Text::File(mut file) => {
            let detection = match detect_well_formed(&mut file, among)? {
                Some(detection) => detection,
                None => detect_any(&mut file, among)?,
            };
            Ok((detection, file.size()))
        }
        Text::Stream(stream) => {
            let (mut detector, mut total) = (Detector::among(among), 0);
            let _ = for_each_piece(stream, |piece| {
                detector.push(piece);
                total += piece.len() as u64;
                Continue::<()>(())
            })?;
            Ok((detector.finish(), total))
        }
    }
}

#[derive(PartialEq)]
enum Verdict {
    /// The detector has had enough.
    Dull,
    /// It tells the detector nothing, unless the text is ISO-2022-JP.
    Ascii,
    Telling,
    IllFormed,
}

/// Validates on all cores while the detector gets only a sample, and gives up at the first error.
fn detect_well_formed(
    file: &mut LargeFile<'_>,
    among: &[Encoding],
) -> io::Result<Option<Detection>> {
    let scanner = Scanner::new(Profile::default());
    let has_enough = AtomicBool::new(false);
    let judge = |chunk: Chunk<'_>| {
        let stop_at_error =
            |piece: Piece<'_>| matches!(piece, Piece::Valid(_)).then_some(()).ok_or(());
        let is_inner = chunk.offset > 0 && !chunk.is_last;
        let is_sampling = !has_enough.load(Relaxed);
        if is_sampling && is_inner && chunk.before.is_ascii() && chunk.bytes.is_ascii() {
            Verdict::Ascii
        } else if scanner.scan_chunk(chunk, stop_at_error).is_err() {
            Verdict::IllFormed
        } else if is_sampling {
            Verdict::Telling
        } else {
            Verdict::Dull
        }
    };
    let (mut detector, mut buffer) = (Detector::among(among), Vec::new());
    let flow = file.chunks(judge, |span, verdict| {
        let tells =
            verdict == Verdict::Telling || verdict == Verdict::Ascii && detector.needs_ascii();
        if tells && !detector.has_enough() {
            span.read(0, &mut buffer)?;
            detector.push(&buffer);
            has_enough.store(detector.has_enough(), Relaxed);
        }
        Ok(if verdict == Verdict::IllFormed { Break(()) } else { Continue(()) })
    })?;
    Ok(flow.is_continue().then(|| detector.finish_valid_utf8()))
}

fn detect_any(file: &mut LargeFile<'_>, among: &[Encoding]) -> io::Result<Detection> {
    let mut detector = Detector::among(among);
    file.in_sequence(|bytes| detector.push(bytes))?;
    Ok(detector.finish())
}
