//! What a format must tell for its pieces to be decoded out of order.

use super::stream::Decompressor;

/// A decoder that can start at any piece, and can take over a piece that another has decoded.
pub(crate) trait Splittable: Decompressor + Default + Send {
    /// All that the decoding of a piece depends on, apart from its bytes.
    type EntryState: Copy + PartialEq + Send;
    /// All that later checks need to know of a piece.
    type Exit: Copy + Send;

    /// Whether pieces that touch can be taken over as one.
    const CAN_MERGE: bool;
    /// How far past a piece it may read.
    const LOOK_AHEAD: u64 = 0;

    /// The first place in `bytes` that looks like the start of a piece, in a stream like `entry`'s.
    fn find(bytes: &[u8], entry: Self::EntryState) -> Option<(usize, Self::EntryState)>;

    /// The size of the piece that starts with `head`, if it says so.
    fn announced(_head: &[u8], _entry: Self::EntryState) -> Option<Size> {
        None
    }

    /// That of the piece that it has advanced to.
    fn entry(&self) -> Self::EntryState;

    /// Makes it as if it had advanced to a piece.
    fn enter(&mut self, entry: Self::EntryState);

    /// That of the piece that it has just decoded.
    fn exit(&self) -> Self::Exit;

    /// Makes it as if it had decoded the piece that it has advanced to.
    fn leave(&mut self, exit: Self::Exit);
}

/// The length of some pieces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub(crate) stored: u64,
    pub(crate) decoded: u64,
}

/// A decoder whose pieces are frames, which start with a magic number and share nothing.
pub(crate) trait Framed: Decompressor + Default + Send {
    const MAGIC: &[u8];
}

impl<D: Framed> Splittable for D {
    type EntryState = ();
    type Exit = ();

    const CAN_MERGE: bool = true;

    fn find(bytes: &[u8], (): ()) -> Option<(usize, ())> {
        // Among tiny frames, setting up a search would cost as much as one of them.
        let at = bytes.starts_with(D::MAGIC).then_some(0);
        at.or_else(|| memchr::memmem::find(bytes, D::MAGIC)).map(|at| (at, ()))
    }

    fn entry(&self) {}
    fn enter(&mut self, (): ()) {}
    fn exit(&self) {}
    fn leave(&mut self, (): ()) {}
}
