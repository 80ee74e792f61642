//! Detection of an input that comes in pieces.

use std::{fmt, io};

use crate::analysis::{Analysis, Ending};
use crate::{Detection, Encoding, HEAD_LEN};

/// A large piece is taken this much at a time, so that a second pass finds it in the cache.
const STEP: usize = 64 * 1024;

/// Detects the encoding of an input that comes in pieces, in flat memory.
///
/// Language is judged on a sample, and validity on all of the input. The answer does not depend on
/// how the input is split.
///
/// ```
/// use utf8scan_detect::{Detector, Encoding};
///
/// let mut detector = Detector::new();
/// detector.push(b"id,name\n7,\xC5\xB7\xCA");
/// detector.push(b"\xE6\xB5\xA4\n");
/// assert_eq!(detector.finish().encoding(), Some(Encoding::GBK));
/// ```
pub struct Detector {
    among: Vec<Encoding>,
    head: Vec<u8>,
    /// Starts once the head is complete.
    analysis: Option<Analysis>,
}

impl Detector {
    /// A detector that considers all the usual encodings, and any that the input declares.
    pub fn new() -> Self {
        Self::among(&[])
    }

    /// A detector that considers only `encodings`, or is [`new`](Self::new) if there are none.
    ///
    /// A byte order mark of UTF-16 or UTF-32 is believed all the same, and damaged UTF-8 is still
    /// recognised.
    pub fn among(encodings: &[Encoding]) -> Self {
        Self { among: encodings.to_vec(), head: Vec::new(), analysis: None }
    }

    /// Takes the next piece of the input.
    pub fn push(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(HEAD_LEN - self.head.len()));
        self.head.extend_from_slice(start);
        if !rest.is_empty() {
            let analysis = self.analysis.get_or_insert_with(|| {
                let mut analysis = Analysis::new(&self.head, &self.among);
                analysis.decide_on_wide(&self.head);
                analysis
            });
            rest.chunks(STEP).for_each(|step| analysis.push(&self.head, step));
        }
    }

    /// Whether the answer now depends only on whether the whole input is well-formed UTF-8.
    ///
    /// A caller that knows that it is can stop here, and call
    /// [`finish_valid_utf8`](Self::finish_valid_utf8).
    pub fn has_enough(&self) -> bool {
        self.analysis.as_ref().is_some_and(Analysis::only_validates)
    }

    /// Whether no ASCII may be left out of what is pushed next: the first [`HEAD_LEN`] bytes are
    /// not through, or they look like ISO-2022-JP, which is all ASCII.
    pub fn needs_ascii(&self) -> bool {
        self.analysis.as_ref().is_none_or(Analysis::needs_ascii)
    }

    /// Ends the input, and gives the answer.
    pub fn finish(self) -> Detection {
        self.conclude(Ending::Whole)
    }

    /// Gives the answer for the start of a longer input, whose last character may be cut.
    pub fn finish_cut(self) -> Detection {
        self.conclude(Ending::Cut)
    }

    /// Gives the answer for an input that the caller has validated as UTF-8, say on all cores.
    ///
    /// The input must have been pushed up to its end, or until the detector
    /// [`has_enough`](Self::has_enough). Stretches of ASCII of even length may have been left out,
    /// except while it [`needs_ascii`](Self::needs_ascii).
    pub fn finish_valid_utf8(self) -> Detection {
        self.conclude(Ending::ValidUtf8)
    }

    fn conclude(self, ending: Ending) -> Detection {
        let analysis = self.analysis.unwrap_or_else(|| Analysis::new(&self.head, &self.among));
        analysis.conclude(self.head, ending)
    }
}

impl Default for Detector {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Detector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Detector").field("among", &self.among).finish_non_exhaustive()
    }
}

impl io::Write for Detector {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
