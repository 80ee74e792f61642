//! Is it UTF-8, and if not, where and why?
//!
//! `rules` says what is wrong in a chunk, `judge` places that in its text, and `read` feeds the
//! judge from each form of input. `range` does the same for parts of a text on different machines.

mod batches;
mod cause;
mod counts;
mod excerpt;
mod extent;
mod finding;
mod guess;
mod judge;
mod kind;
mod options;
mod profile;
mod range;
mod read;
mod records;
mod rules;
mod stream;

pub use cause::Cause;
pub use counts::Counts;
pub use excerpt::{CONTEXT, Excerpt};
pub use extent::Extent;
pub(crate) use extent::Tracked;
pub use finding::Finding;
pub use guess::Guess;
pub(crate) use judge::Judge;
pub use kind::{JsonFault, Kind};
pub use options::{Check, Wanted};
pub use profile::{Profile, UnknownProfile};
pub use range::RangeSummary;
pub use records::{Ends, Quotes, Records};
pub(crate) use rules::Rules;
pub(crate) use stream::{MAX_STEP, Recent};
