//! Chunks of a file, or of anything else that is read by position.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use utf8scan_scalar::{Chunk, boundary::MAX_CUT};

use crate::chunker::{Chunker, merge_in_order};
use crate::positioned::Positioned;
use crate::view::{Span, View};

/// Chunks start on a cache line, where both the system's copy and the kernels are fastest.
const ALIGN: usize = 64;

impl Chunker {
    /// Runs over `file` from its start to its end, with one chunk in memory for each thread.
    ///
    /// A file that has grown, or that holds more than its reported size, is read to its real end.
    /// On Windows the file's cursor moves.
    ///
    /// # Errors
    ///
    /// If a read fails, as it does on a pipe, or with [`io::ErrorKind::UnexpectedEof`] if the file
    /// shrinks meanwhile. The chunks in front of the failure have been merged by then.
    ///
    /// ```
    /// # use utf8scan_parallel::Chunker;
    /// use std::{fs::File, ops::ControlFlow};
    ///
    /// let file = File::open("Cargo.toml")?;
    /// let mut total = 0;
    /// let _: ControlFlow<()> = Chunker::new().run_file(
    ///     &file,
    ///     |chunk| chunk.bytes.len() as u64,
    ///     |len| {
    ///         total += len;
    ///         ControlFlow::Continue(())
    ///     },
    /// )?;
    /// assert_eq!(total, file.metadata()?.len());
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[cfg(any(unix, windows))]
    pub fn run_file<T: Send, B>(
        &self,
        file: &std::fs::File,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        // Files in /sys report one page whatever they hold, so one chunk's worth is not believed.
        let size = Some(file.metadata()?.len()).filter(|&size| size >= self.chunk_len as u64);
        let input = Positioned::new(file.try_clone()?, size.unwrap_or(0));
        self.run_range(&input, 0..u64::MAX, work, merge)
    }

    /// As [`run_file`](Self::run_file), over `range` of any positioned input.
    ///
    /// A chunk is the last only if the range goes on past the end of the input.
    ///
    /// ```
    /// # use utf8scan_parallel::{Chunker, Positioned};
    /// use std::ops::ControlFlow::Break;
    ///
    /// let input = Positioned::new(b"one two".to_vec(), 7);
    /// let first = Chunker::new().run_range(&input, 4..6, |chunk| chunk.bytes.to_vec(), Break);
    /// assert_eq!(first.unwrap(), Break(b"tw".to_vec()));
    /// ```
    pub fn run_range<T: Send, B>(
        &self,
        input: &Positioned,
        range: Range<u64>,
        work: impl Fn(Chunk<'_>) -> T + Sync,
        mut merge: impl FnMut(T) -> ControlFlow<B>,
    ) -> io::Result<ControlFlow<B>> {
        let work = |view: View<'_>, span| work(view.chunk(span));
        self.run_views(input, range, 0, work, |_, result| Ok(merge(result)))
    }

    /// As [`run_range`](Self::run_range), for work that looks up to `margin` bytes past either end
    /// of its chunk, and a merge that can fail.
    pub fn run_views<T: Send, B>(
        &self,
        input: &Positioned,
        range: Range<u64>,
        margin: usize,
        work: impl Fn(View<'_>, Span) -> T + Sync,
        mut merge: impl FnMut(Span, T) -> io::Result<ControlFlow<B>>,
    ) -> io::Result<ControlFlow<B>> {
        let (size, chunk_len) = (input.size(), self.chunk_len as u64);
        if range.start > size {
            let message = "the range starts past the end of the input";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let whole_chunks = range.end.min(size).saturating_sub(range.start) / chunk_len;
        let offset_of = |index| range.start + index * chunk_len;
        let work = |buffer: &mut Vec<u8>, index| {
            let (view, span) = self.read(input, offset_of(index)..range.end, margin, buffer)?;
            Ok((span, work(view, span)))
        };
        let mut merge = |done: io::Result<(Span, T)>| match done
            .and_then(|(span, result)| Ok((merge(span, result)?, span.is_last)))
        {
            Ok((Continue(()), false)) => Continue(()),
            ended => Break(ended.map(|(flow, _)| flow)),
        };
        let mut buffer = Vec::new();
        let mut flow = merge_in_order(whole_chunks, &mut buffer, work, &mut merge);
        if flow.is_continue() {
            // Only reading tells where the input ends by now.
            let mut rest = (whole_chunks..).take_while(|&index| offset_of(index) < range.end);
            flow = rest.try_for_each(|index| merge(work(&mut buffer, index)));
        }
        flow.break_value().unwrap_or(Ok(Continue(())))
    }

    /// The first chunk of `range`, with its margins.
    fn read<'a>(
        &self,
        input: &Positioned,
        Range { start: offset, end }: Range<u64>,
        margin: usize,
        buffer: &'a mut Vec<u8>,
    ) -> io::Result<(View<'a>, Span)> {
        if buffer.is_empty() {
            *buffer = vec![0; MAX_CUT + ALIGN + self.chunk_len + 2 * margin];
        }
        let behind = offset.min(MAX_CUT.max(margin) as u64) as usize;
        let len = (end - offset).min(self.chunk_len as u64) as usize;
        let padding = (buffer.as_ptr().addr() + behind).wrapping_neg() % ALIGN;
        let buffer = &mut buffer[padding..][..behind + len + margin];

        let start = offset - behind as u64;
        let view = input.fill_at(buffer, start).map(|len| View::closed(&buffer[..len], start))?;
        let wanted = offset + len as u64;
        Ok((
            view,
            Span { start: offset, end: view.end().min(wanted), is_last: view.end() < wanted },
        ))
    }
}
