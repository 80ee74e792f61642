//! The C interface of [utf8scan](https://docs.rs/utf8scan). cargo-c builds and installs it, and
//! makes `utf8scan.h` from these items and their comments.

#![allow(unsafe_code)]

mod column;
mod error;
mod memory;
mod profile;
mod slice;
mod validator;

pub use column::{ColumnError, utf8scan_validate_column, utf8scan_validate_large_column};
pub use error::{Error, Kind, utf8scan_kind_name};
pub use profile::{Profile, utf8scan_profile_parse, utf8scan_profile_validate};
pub use slice::{utf8scan_is_valid, utf8scan_validate};
pub use validator::{
    Validator, utf8scan_validator_finish, utf8scan_validator_init, utf8scan_validator_init_profile,
    utf8scan_validator_push,
};
