//! [`Reader`] for tokio.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io;

use tokio::io::{AsyncRead, ReadBuf};

use super::reader::Reader;
use crate::stream::CHAR_LEN;

impl<R: AsyncRead + Unpin> Reader<R> {
    /// Reads whole characters into `buf`, which has room for one. Only a success fills any of it.
    fn poll_whole(&mut self, cx: &mut Context<'_>, buf: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        self.validator.status()?;
        let start = buf.filled().len();
        loop {
            if self.validator.is_holding() {
                buf.put_slice(&self.validator.held());
            }
            let fresh = buf.filled().len();
            let read = Pin::new(&mut self.inner).poll_read(cx, buf);
            let admitted = read.map(|read| read.and_then(|()| self.admit(&buf.filled()[fresh..])));
            buf.set_filled(start);
            if let Some(len) = ready!(admitted)? {
                buf.advance(len);
                return Poll::Ready(Ok(()));
            }
        }
    }
}

/// It is cancel safe: a held character waits in the reader, not in the caller's buffer.
///
/// ```
/// use tokio::io::AsyncReadExt;
///
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// let mut text = Vec::new();
/// let mut reader = utf8scan::io::Reader::new(&b"caf\xC3"[..]);
/// assert!(reader.read_to_end(&mut text).await.is_err());
/// assert_eq!(text, b"caf");
/// # });
/// ```
impl<R: AsyncRead + Unpin> AsyncRead for Reader<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        if this.unread.is_empty() && buf.remaining() > 0 {
            if buf.remaining() >= CHAR_LEN {
                return this.poll_whole(cx, buf);
            }
            let mut spare = [0; CHAR_LEN];
            let mut whole = ReadBuf::new(&mut spare);
            ready!(this.poll_whole(cx, &mut whole))?;
            this.unread = 0..whole.filled().len();
            this.spare = spare;
        }
        buf.put_slice(this.take_spare(buf.remaining()));
        Poll::Ready(Ok(()))
    }
}
