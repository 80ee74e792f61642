//! What whole lines cost as language, ASCII words included.
//!
//! It tells more than the sample does and takes longer, so it serves close calls and rewrites.

mod contender;
mod lead;
mod line;

pub(crate) use contender::Contender;
pub(crate) use lead::spelling_lead;
pub(crate) use line::{Line, OTHER_LANGUAGE, is_gap, whole_line};
