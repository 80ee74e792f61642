//! Will my destination take this?
//!
//! A [`Strict`] profile is UTF-8 less the characters that some [`Rule`]s refuse. A [`Loose`] one
//! takes more than UTF-8, for data from older systems, and so never yields a `&str`.
//!
//! ```
//! use utf8scan::profile::{Rule, Strict};
//!
//! const COLUMN: Strict = Strict::new(&[Rule::Postgres, Rule::Xml]);
//! assert_eq!(COLUMN.from_utf8(b"key\tvalue"), Ok("key\tvalue"));
//! assert_eq!(COLUMN.from_utf8(b"k\0v").unwrap_err().offset(), 1);
//! ```

mod choice;
pub(crate) mod finding;
mod loose;
mod names;
mod rule;
pub(crate) mod scanner;
mod strict;
mod validator;

pub use choice::Profile;
pub use loose::Loose;
pub use names::ParseProfileError;
pub use rule::Rule;
pub use strict::Strict;
pub use validator::ProfileValidator;
