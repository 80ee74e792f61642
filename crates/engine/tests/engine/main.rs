//! The engine, as a program uses it.

mod model;
mod oracle;
mod profiles;
mod records;
mod run;
mod walk;
