//! Profiles by name.

use core::{fmt, str::FromStr};

use super::{choice::Profile, loose::Loose, rule::Rule, strict::Strict};

impl Profile {
    /// The names that a profile is parsed from.
    ///
    /// ```
    /// assert!(utf8scan::Profile::names().any(|name| name == "mysql-utf8mb3"));
    /// ```
    pub fn names() -> impl Iterator<Item = &'static str> {
        named().map(|(name, _)| name)
    }
}

impl Loose {
    /// The profile's name.
    ///
    /// ```
    /// assert_eq!(utf8scan::profile::Loose::Rfc2279.name(), "rfc2279");
    /// ```
    pub const fn name(self) -> &'static str {
        match self {
            Self::Structural => "structural",
            Self::Rfc2279 => "rfc2279",
        }
    }
}

fn named() -> impl Iterator<Item = (&'static str, Profile)> {
    let strict = Rule::ALL.map(|rule| (rule.name(), rule.into()));
    let loose = [Loose::Structural, Loose::Rfc2279].map(|loose| (loose.name(), loose.into()));
    strict.into_iter().chain(loose)
}

impl FromStr for Profile {
    type Err = ParseProfileError;

    fn from_str(names: &str) -> Result<Self, ParseProfileError> {
        let mut all = None;
        for name in names.split(',') {
            let (_, next) = named()
                .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
                .ok_or(ParseProfileError::UnknownName)?;
            all = Some(match (all.unwrap_or(next), next) {
                (Self::Strict(some), Self::Strict(more)) => Self::Strict(some.union(more)),
                (same, _) if same == next => same,
                (Self::Loose(loose), _) | (_, Self::Loose(loose)) => {
                    return Err(ParseProfileError::StandsAlone(loose));
                }
            });
        }
        all.ok_or(ParseProfileError::UnknownName)
    }
}

/// Writes the profile's names, of which plain UTF-8 has none.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Strict(strict) => write_list(f, strict.rules().map(Rule::name), ","),
            Self::Loose(loose) => f.write_str(loose.name()),
        }
    }
}

impl fmt::Debug for Strict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.rules()).finish()
    }
}

/// Why some names make no [`Profile`].
///
/// ```
/// use utf8scan::{Profile, profile::ParseProfileError};
///
/// assert_eq!("oracle".parse::<Profile>(), Err(ParseProfileError::UnknownName));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseProfileError {
    /// A name is none of [`Profile::names`].
    UnknownName,
    /// A loose profile was combined with another.
    StandsAlone(Loose),
}

impl fmt::Display for ParseProfileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => {
                f.write_str("unknown profile; the profiles are ")?;
                write_list(f, Profile::names(), ", ")
            }
            Self::StandsAlone(loose) => {
                write!(f, "{} is a loose profile and cannot be combined with another", loose.name())
            }
        }
    }
}

impl core::error::Error for ParseProfileError {}

fn write_list(
    f: &mut fmt::Formatter<'_>,
    names: impl Iterator<Item = &'static str>,
    separator: &str,
) -> fmt::Result {
    names.enumerate().try_for_each(|(index, name)| {
        write!(f, "{}{name}", if index == 0 { "" } else { separator })
    })
}
