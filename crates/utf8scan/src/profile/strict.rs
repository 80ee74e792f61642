//! UTF-8, less what some rules refuse.

use utf8scan_scalar::boundary::resume_point;
use utf8scan_simd::ByteClass;

use super::finding::{Cause, Finding};
use super::rule::Rule;
use crate::Backend;
use crate::trusted::from_utf8_inspecting;

/// UTF-8 under any number of [`Rule`]s. The default has none.
///
/// ```
/// use utf8scan::profile::{Rule, Strict};
///
/// let strict = Strict::new(&[Rule::Postgres, Rule::MysqlUtf8mb3]);
/// assert!(strict.from_utf8("水".as_bytes()).is_ok());
/// assert!(strict.from_utf8("🌲".as_bytes()).is_err());
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Strict(u8);

impl Strict {
    /// The profile that applies all of `rules`.
    ///
    /// ```
    /// # use utf8scan::profile::{Rule, Strict};
    /// const FEED: Strict = Strict::new(&[Rule::Xml]);
    /// ```
    pub const fn new(rules: &[Rule]) -> Self {
        match rules {
            [] => Self(0),
            [rule, rest @ ..] => Self(rule.bit()).union(Self::new(rest)),
        }
    }

    /// Borrows `bytes` as a string, or describes the first error or refused character.
    ///
    /// ```
    /// # use utf8scan::profile::{Rule, Strict};
    /// assert_eq!(Strict::new(&[Rule::Postgres]).from_utf8(b"k\0v").unwrap_err().offset(), 1);
    /// ```
    #[inline]
    pub fn from_utf8(self, bytes: &[u8]) -> Result<&str, Finding> {
        let backend = Backend::best();
        let verdict = from_utf8_inspecting(backend, bytes, |start, text| {
            self.first_refusal(backend, text).map_or(Ok(()), |(at, character, rule)| {
                let cause = Cause::Refused { character, rule };
                Err(Finding::within(bytes, start + at, character.len_utf8(), cause))
            })
        })?;
        verdict.map_err(|error| Finding::ill_formed(bytes, error))
    }

    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn rules(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.into_iter().filter(move |rule| self.0 & rule.bit() != 0)
    }

    /// The first character of `text` that a rule refuses, with its offset.
    #[inline]
    pub(crate) fn first_refusal(self, backend: Backend, text: &str) -> Option<(usize, char, Rule)> {
        if self.is_empty() || text.is_empty() {
            return None;
        }
        let mut at = 0;
        loop {
            at += backend.find(&SUSPECTS[usize::from(self.0)], &text.as_bytes()[at..])?;
            at = resume_point(text.as_bytes(), at);
            let character = text[at..].chars().next()?;
            if let Some(rule) = self.refusing_rule(character) {
                return Some((at, character, rule));
            }
            at += character.len_utf8();
        }
    }

    /// Bytes of which each refused character holds one, and few other characters do.
    const fn suspects(self) -> ByteClass {
        let mut class = ByteClass::EMPTY;
        let mut byte = 0;
        while byte <= 0xF4 {
            let is_suspect = match byte {
                ..0x80 => self.refuses(byte as char),
                0x80..0xF0 => false,
                _ => self.refuses(char::MAX),
            };
            if is_suspect {
                class = class.with(byte);
            }
            byte += 1;
        }
        if self.refuses('\u{FFFF}') { class.with_noncharacter_ends() } else { class }
    }

    const fn refuses(self, character: char) -> bool {
        self.refusing_rule(character).is_some()
    }

    #[inline]
    const fn refusing_rule(self, character: char) -> Option<Rule> {
        let mut rules = Rule::ALL.as_slice();
        while let [rule, rest @ ..] = rules {
            if self.0 & rule.bit() != 0 && rule.refuses(character) {
                return Some(*rule);
            }
            rules = rest;
        }
        None
    }
}

/// [`Strict::suspects`] for each combination of rules.
static SUSPECTS: [ByteClass; 1 << Rule::ALL.len()] = {
    let mut classes = [ByteClass::EMPTY; _];
    let mut rules = 0;
    while rules < 1 << Rule::ALL.len() {
        classes[rules as usize] = Strict(rules).suspects();
        rules += 1;
    }
    classes
};
