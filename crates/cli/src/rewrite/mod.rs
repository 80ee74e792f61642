//! `split`.

mod files;
pub mod split;
mod stop;
pub mod transform;

pub use stop::Stop;
