//! Where every verb gets its bytes.

mod content;
mod large;
mod name;
mod open;
mod sources;
mod walk;

use std::{
    io::{self, BufRead, ErrorKind},
    ops::ControlFlow,
};

pub use content::Content;
pub(crate) use content::spill_failure;
pub use large::LargeFile;
pub use name::Name;
pub use open::{LimitArgs, describe};
pub use sources::{Sources, Text, Visitor};
pub use walk::{Entry, Filter, Input, walk};

/// Gives `visit` the pieces of `stream`, until it ends or `visit` breaks.
pub fn for_each_piece<B>(
    stream: &mut dyn BufRead,
    mut visit: impl FnMut(&[u8]) -> ControlFlow<B>,
) -> io::Result<ControlFlow<B>> {
    loop {
        let (len, flow) = match stream.fill_buf() {
            Ok([]) => return Ok(ControlFlow::Continue(())),
            Ok(piece) => (piece.len(), visit(piece)),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        stream.consume(len);
        if flow.is_break() {
            return Ok(flow);
        }
    }
}
