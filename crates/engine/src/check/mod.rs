//! Is it UTF-8, and if not, where and why?
//!
//! `rules` says what is wrong in a chunk, `judge` places that in its text, and `read` feeds the
//! judge from each form of input. `range` does the same for parts of a text on different machines.

mod cause;
mod excerpt;
mod finding;
mod guess;
mod judge;
mod kind;
mod lines;
mod options;
mod range;
mod read;
mod rules;
mod view;

pub use cause::Cause;
pub use excerpt::{CONTEXT, Excerpt};
pub use finding::Finding;
pub use guess::Guess;
pub use kind::Kind;
pub use lines::Lines;
pub use options::{Check, Wanted};
pub use range::RangeSummary;
