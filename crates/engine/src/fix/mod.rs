//! Turns text into UTF-8 without losing or garbling any, or says why it cannot.
//!
//! A first pass surveys the text, and a pure function decides on a plan. A second pass carries that
//! out, and holds each block against it before writing. Five rules hold throughout:
//!
//! 1. In place, a byte becomes U+FFFD only on request, and only in a file that was named.
//! 2. A guess never changes well-formed UTF-8. Nor does an encoding that is given for a folder.
//! 3. No line may read clearly better another way than by the guess or the fallback.
//! 4. A label is rewritten with the text that it governs, or the text is refused.
//! 5. The [`Remedy`] in a refusal loses nothing.

mod blocks;
mod decide;
mod decode;
mod files;
mod mend;
mod options;
mod outcome;
mod passes;
mod refusal;
mod remedy;
mod rewrite;
pub mod split;
mod strip_bom;
mod survey;

use crate::{Encoding, Input, Label};

pub use options::{Convert, Fix, Mode, Repair};
pub use outcome::{Error, Fixed, Outcome};
pub use refusal::{Place, Reading, Reason, Refusal, Remedy};
pub use strip_bom::find_boms;
pub use utf8scan_detect::Fallback;

/// The text of `data`, with its label corrected. The arguments are the fields of [`Convert`].
pub fn convert(
    data: &[u8],
    encoding: Option<Label>,
    among: &[Encoding],
    lossy: bool,
) -> Result<String, Refusal> {
    in_memory(&Fix::Convert(Convert { from: encoding, among: among.to_vec(), lossy }), data)
}

/// `data` with its ill-formed bytes mended as [`Repair`] describes, or else replaced by U+FFFD.
pub fn repair(data: &[u8], fallback: Option<Fallback>, cesu8: bool) -> String {
    in_memory(&Fix::Repair(Repair { fallback, cesu8, lossy: true }), data)
        .expect("a repaired copy is never refused")
}

fn in_memory(fix: &Fix, data: &[u8]) -> Result<String, Refusal> {
    let mut text = Vec::with_capacity(data.len());
    match fix.apply(Input::Bytes(data), Mode::Copy, &mut text) {
        Ok(_) => Ok(utf8scan::string::from_utf8(text).expect("a fix writes UTF-8")),
        Err(Error::Refused(refusal)) => Err(refusal),
        Err(Error::Failed(why)) => unreachable!("memory is read and written without fail: {why}"),
    }
}
