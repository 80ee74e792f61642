//! Checks, detects and fixes the encoding of files, trees, archives and readers, and returns data.
//!
//! ```
//! use utf8scan_engine::{Event, Run, Source, check::Check};
//!
//! let mut events = Vec::new();
//! let source = Source::bytes("menu", b"name\ncaf\xE9 noir\n");
//! let summary = Check::default().run([source], &Run::default(), &mut events);
//! assert!(matches!(&events[0], Event::Found(_, finding) if finding.line == 2));
//! assert_eq!(summary.invalid, 1);
//! ```
//!
//! A verb turns each [`Source`] into [`Input`]s, works on them in the caller's rayon pool, and gives
//! the caller's [`Sink`] its [`Event`]s in the order that one thread would.

pub mod check;
mod control;
pub mod detect;
mod event;
pub mod fix;
mod input;
mod name;
mod run;
pub mod write;

pub use control::Control;
pub use event::{Event, Failure, Summary, Verdict};
pub use input::{Buffer, Filter, Glob, Source, walk};
pub use name::Name;
pub use run::Run;
pub use utf8scan::Backend;
pub use utf8scan::parallel::{Positioned, ReadAt, ordered::Sink};
pub use utf8scan_archive::{self as archive, Input, Limits};
pub use utf8scan_detect::{Detection, Encoding, Label};

/// UTF-8's byte order mark.
const BOM: &[u8] = "\u{FEFF}".as_bytes();
