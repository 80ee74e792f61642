//! The arguments that verbs share, and the engine's options that they stand for.

mod inputs;
mod limits;
mod records;
mod threads;

pub use inputs::Inputs;
pub use limits::LimitArgs;
pub use records::RecordArgs;
pub use threads::Threads;
