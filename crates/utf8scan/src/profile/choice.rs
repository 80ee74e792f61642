//! A profile of either kind.

use super::{finding::Finding, loose::Loose, rule::Rule, strict::Strict};

/// What to accept. The default is UTF-8, no more and no less.
///
/// It parses from names with commas between, in any letter case. Strict profiles combine, and a
/// loose one stands alone.
///
/// ```
/// use utf8scan::Profile;
///
/// let profile: Profile = "XML, postgres".parse().unwrap();
/// assert_eq!(profile.to_string(), "postgres,xml");
/// assert!("xml,rfc2279".parse::<Profile>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// UTF-8, less some characters.
    Strict(Strict),
    /// More than UTF-8.
    Loose(Loose),
}

impl Profile {
    /// Finds the first thing in `bytes` that this profile does not accept.
    ///
    /// [`ProfileValidator`](crate::profile::ProfileValidator) does this for a stream, and
    /// [`Scanner`](crate::Scanner) finds them all.
    ///
    /// ```
    /// let profile: utf8scan::Profile = "mysql-utf8mb3".parse().unwrap();
    /// assert_eq!(profile.check("k🌲".as_bytes()).unwrap_err().offset(), 1);
    /// ```
    #[inline]
    pub fn check(self, bytes: &[u8]) -> Result<(), Finding> {
        match self {
            Self::Strict(strict) => strict.from_utf8(bytes).map(drop),
            Self::Loose(loose) => loose.check(bytes),
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::Strict(Strict::default())
    }
}

impl From<Strict> for Profile {
    fn from(strict: Strict) -> Self {
        Self::Strict(strict)
    }
}

impl From<Rule> for Profile {
    fn from(rule: Rule) -> Self {
        Self::Strict(Strict::new(&[rule]))
    }
}

impl From<Loose> for Profile {
    fn from(loose: Loose) -> Self {
        Self::Loose(loose)
    }
}
