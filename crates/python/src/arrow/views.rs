//! Arrow's view layout, which Polars uses for all strings.
//!
//! A view is a length and then either up to 12 bytes of value, or the first four, the number of a
//! buffer and an offset in it.

use std::ops::Range;

use arrow_data::{ArrayData, ByteView, MAX_INLINE_VIEW_LEN};
use utf8scan::is_valid;
use utf8scan_scalar::is_continuation;

use super::Layout;

const VIEW_LEN: usize = 16;
const LENGTH_LEN: usize = 4;

/// For each length, the bits of a view that are a value of its own.
const INLINE: [u128; MAX_INLINE_VIEW_LEN as usize + 1] = {
    let (mut masks, mut len) = ([0; MAX_INLINE_VIEW_LEN as usize + 1], 0);
    while len < masks.len() {
        masks[len] = ((1 << (8 * len)) - 1) << (8 * LENGTH_LEN);
        len += 1;
    }
    masks
};

pub struct Views<'a> {
    views: &'a [[u8; VIEW_LEN]],
    buffers: Vec<&'a [u8]>,
    /// The short values of a batch, with NULs between them.
    short: Vec<[u8; VIEW_LEN]>,
}

impl<'a> Views<'a> {
    pub fn of(array: &'a ArrayData) -> Self {
        let views = &array.buffers()[0].as_chunks().0[array.offset()..];
        let buffers = array.buffers()[1..].iter().map(|buffer| buffer.as_slice()).collect();
        Self { views, buffers, short: Vec::new() }
    }
}

impl Layout for Views<'_> {
    fn value(&self, row: usize) -> Option<&[u8]> {
        let view = ByteView::from(u128::from_le_bytes(self.views[row]));
        let rest = match view.length {
            ..=MAX_INLINE_VIEW_LEN => &self.views[row][LENGTH_LEN..],
            _ => self.buffers.get(view.buffer_index as usize)?.get(view.offset as usize..)?,
        };
        rest.get(..view.length as usize)
    }

    /// Long values mostly lie end to end, so each such run is validated in one call. Its values are
    /// then UTF-8 if none starts inside a character.
    fn are_utf8(&mut self, rows: Range<usize>) -> bool {
        let Self { views, buffers, short } = self;
        let is_utf8 = |buffer: u32, run: Range<usize>| {
            run.is_empty()
                || buffers.get(buffer as usize).and_then(|it| it.get(run)).is_some_and(is_valid)
        };
        let mut views = &views[rows];
        short.clear();
        while let [first, ..] = views {
            let ByteView { buffer_index, offset, .. } = ByteView::from(u128::from_le_bytes(*first));
            let (taken, end) = take_run(views, buffer_index, offset as usize, short);
            if taken == 0 || !is_utf8(buffer_index, offset as usize..end) {
                return false;
            }
            views = &views[taken..];
        }
        is_valid(short.as_flattened())
    }
}

/// How many `views` are short or follow on from `end` in `buffer`, and where they end. It stops at
/// a value that starts inside a character.
#[inline(never)]
fn take_run(
    views: &[[u8; VIEW_LEN]],
    buffer: u32,
    mut end: usize,
    short: &mut Vec<[u8; VIEW_LEN]>,
) -> (usize, usize) {
    let ends_run = |bytes: &[u8; VIEW_LEN]| {
        let bits = u128::from_le_bytes(*bytes);
        let view = ByteView::from(bits);
        if let Some(mask) = INLINE.get(view.length as usize) {
            short.push((bits & mask).to_le_bytes());
        } else if (view.buffer_index, view.offset as usize) == (buffer, end)
            && !is_continuation(bytes[LENGTH_LEN])
        {
            end += view.length as usize;
        } else {
            return true;
        }
        false
    };
    (views.iter().position(ends_run).unwrap_or(views.len()), end)
}
