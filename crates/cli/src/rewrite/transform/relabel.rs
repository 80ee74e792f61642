//! Makes the declarations of a document say UTF-8.

use std::io::{self, Write};

use utf8scan_detect::{Encoding, declarations};

/// How far into a text declarations count: as far as for detection.
pub const DECLARATION_SPAN: usize = utf8scan_detect::HEAD_LEN;

/// Passes UTF-8 text on, with every other label in its XML and HTML declarations replaced.
pub struct Relabel<'a> {
    output: &'a mut dyn Write,
    /// The start of the text, until it is complete.
    head: Option<Vec<u8>>,
}

impl<'a> Relabel<'a> {
    /// The text ends with [`finish`](Self::finish).
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self { output, head: Some(Vec::new()) }
    }

    /// Writes what is still held back.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some(head) = self.head.take() else { return Ok(()) };
        let mut relabelled = Vec::with_capacity(head.len());
        let mut copied = 0;
        for stale in declarations(&head).filter(|found| found.encoding() != Some(Encoding::UTF_8)) {
            relabelled.extend_from_slice(&head[copied..stale.range().start]);
            relabelled.extend_from_slice(b"UTF-8");
            copied = stale.range().end;
        }
        relabelled.extend_from_slice(&head[copied..]);
        self.output.write_all(&relabelled)
    }
}

impl Write for Relabel<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(head) = &mut self.head else { return self.output.write(bytes) };
        let taken = bytes.len().min(DECLARATION_SPAN - head.len());
        head.extend_from_slice(&bytes[..taken]);
        if head.len() == DECLARATION_SPAN {
            self.finish()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
