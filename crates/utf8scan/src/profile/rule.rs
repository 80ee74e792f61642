//! The characters that destinations refuse.

use core::fmt;

/// What one destination refuses of well-formed UTF-8. `Display` gives the rule in words.
///
/// ```
/// use utf8scan::profile::Rule;
///
/// assert_eq!(Rule::Postgres.to_string(), "PostgreSQL text cannot hold NUL");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// `postgres`: no NUL, which PostgreSQL's character types cannot store.
    Postgres,
    /// `mysql-utf8mb3`: nothing past U+FFFF, since that character set has at most three bytes.
    MysqlUtf8mb3,
    /// `xml`: the `Char` production of XML 1.0. No U+FFFE or U+FFFF, and below U+0020 only tab,
    /// LF and CR.
    Xml,
    /// `w3c`: the W3C's original check for form input. Of the ASCII controls and DEL, only tab, LF
    /// and CR.
    W3c,
}

impl Rule {
    pub(super) const ALL: [Self; 4] = [Self::Postgres, Self::MysqlUtf8mb3, Self::Xml, Self::W3c];

    /// Whether the destination refuses `character`.
    ///
    /// ```
    /// # use utf8scan::profile::Rule;
    /// assert!(Rule::W3c.refuses('\x7F'));
    /// assert!(!Rule::Xml.refuses('\x7F'));
    /// ```
    #[inline]
    pub const fn refuses(self, character: char) -> bool {
        let is_odd_control = character < ' ' && !matches!(character, '\t' | '\n' | '\r');
        match self {
            Self::Postgres => character == '\0',
            Self::MysqlUtf8mb3 => character > '\u{FFFF}',
            Self::Xml => is_odd_control || matches!(character, '\u{FFFE}' | '\u{FFFF}'),
            Self::W3c => is_odd_control || character == '\x7F',
        }
    }

    /// The name of the profile that has this rule alone.
    ///
    /// ```
    /// assert_eq!(utf8scan::profile::Rule::W3c.name(), "w3c");
    /// ```
    pub const fn name(self) -> &'static str {
        match self {
            Self::Postgres => "postgres",
            Self::MysqlUtf8mb3 => "mysql-utf8mb3",
            Self::Xml => "xml",
            Self::W3c => "w3c",
        }
    }

    pub(super) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Postgres => "PostgreSQL text cannot hold NUL",
            Self::MysqlUtf8mb3 => "MySQL's utf8mb3 cannot hold 4-byte characters",
            Self::Xml => "XML 1.0 allows no U+FFFE or U+FFFF, and below U+0020 only tab, LF and CR",
            Self::W3c => "form input allows no DEL, and below U+0020 only tab, LF and CR",
        })
    }
}
