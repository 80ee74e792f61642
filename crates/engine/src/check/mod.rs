//! Is it UTF-8, and if not, where and why?
//!
//! `rules` says what is wrong in a chunk, `judge` places that in its text, and `read` feeds the
//! judge from each form of input. `range` does the same for parts of a text on different machines.

mod counts;
mod extent;
mod finding;
mod judge;
mod kind;
mod options;
mod profile;
mod range;
mod read;
mod records;
mod rules;
mod stream;

pub use counts::Counts;
pub use extent::Extent;
pub use finding::{CONTEXT, Excerpt, Finding};
pub use kind::{JsonFault, Kind};
pub use options::{Check, Wanted};
pub use profile::{Profile, UnknownProfile};
pub use range::RangeSummary;
pub use records::{Ends, Quotes, Records};
pub use utf8scan_detect::{Guess, LikelyCause};

pub(crate) use self::{judge::Judge, kind::Fault, stream::MAX_STEP, stream::Recent};
