//! What the reference requires of a check at the position after three bytes.

use crate::rules::first_lead;
use std::collections::BTreeMap;
use std::vec::Vec;
use utf8scan_scalar::{ErrorKind, is_continuation, validate};

/// The first three bytes of a window.
pub(super) type Context = [u8; 3];

/// `context` after whatever makes its start well-formed.
pub(super) fn with_lead(context: Context) -> [u8; 4] {
    let continuations = context.iter().take_while(|&&byte| is_continuation(byte)).count();
    [[b' ', 0xC2, 0xE1, 0xF1][continuations], context[0], context[1], context[2]]
}

/// Whether `byte` looks like a lead and starts nothing. Its own position may pass, or the next fail.
fn is_false_lead(byte: u8) -> bool {
    byte >= first_lead(2) && !could_go_on(&[byte])
}

fn could_go_on(bytes: &[u8]) -> bool {
    validate(bytes).map_or_else(|error| error.kind() == ErrorKind::Truncated, |()| true)
}

/// For each last byte of a window, whether a check must pass it, and whether it must fail it.
pub(super) struct Required {
    pub(super) pass: [bool; 256],
    pub(super) fail: [bool; 256],
    /// Whether the text may end there.
    pub(super) end: [bool; 256],
}

impl Required {
    /// After `open`, the bytes of a context that are no whole character yet.
    fn after(open: &[u8]) -> Self {
        let texts: [Vec<u8>; 256] = core::array::from_fn(|last| [open, &[last as u8]].concat());
        Self {
            pass: texts.each_ref().map(|text| could_go_on(text)),
            fail: texts.each_ref().map(|text| match text[..] {
                [alone] if is_false_lead(alone) => false,
                _ => !could_go_on(text),
            }),
            end: texts.each_ref().map(|text| validate(text).is_ok()),
        }
    }
}

/// Calls `prove` on each context that can come before an input's first failed position, with what
/// is required there, in the form that `prepare` gives it.
///
/// The other contexts hold an error that an earlier window fails, so no verdict after them matters.
pub(super) fn for_each_context<T>(
    contexts: &mut dyn Iterator<Item = Context>,
    prepare: impl Fn(Required) -> T,
    mut prove: impl FnMut(Context, &T),
) {
    // The reference keeps nothing of whole characters, so few contexts differ.
    let mut known = BTreeMap::new();
    for context in contexts {
        let text = with_lead(context);
        let open = match validate(&text) {
            Ok(()) => &[],
            Err(error) if error.kind() == ErrorKind::Truncated => &text[error.valid_up_to()..],
            Err(error) if error.valid_up_to() == 3 && is_false_lead(text[3]) => &text[3..],
            Err(_) => continue,
        };
        let key = open.iter().fold(0, |key, &byte| key << 8 | u32::from(byte));
        prove(context, known.entry(key).or_insert_with(|| prepare(Required::after(open))));
    }
}

/// Whether a check of `width` is there for characters that start with `byte`.
pub(super) fn fits(width: usize, byte: u8) -> bool {
    width == 4 || byte < first_lead(width + 1)
}

/// Whether a check of `width` must pass good text that holds `byte`. This is only about speed.
pub(super) fn must_take(width: usize, byte: u8) -> bool {
    fits(width, byte) && !(width == 3 && matches!(byte, 0xDE | 0xDF))
}
