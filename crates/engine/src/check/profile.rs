//! What a destination accepts: the library's rules on characters, and those that need context.

use std::str::FromStr;

use utf8scan::profile::{Loose, ParseProfileError, Rule};

/// One or more profiles, as in `"jsonb,intact".parse()`. The default accepts all UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub(super) characters: utf8scan::Profile,
    /// No unpaired surrogate escape, and no BOM at the start of a line.
    pub(super) json: bool,
    /// No `\u0000` either.
    pub(super) jsonb: bool,
    /// No trace of earlier damage.
    pub(super) intact: bool,
}

impl Profile {
    /// The names that can be parsed.
    pub fn names() -> impl Iterator<Item = &'static str> {
        utf8scan::Profile::names().chain(["json", "jsonb", "intact"])
    }
}

/// Parses names with commas between, in any case.
impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(names: &str) -> Result<Self, UnknownProfile> {
        let (mut profile, mut others) = (Self::default(), Vec::new());
        for name in names.split(',') {
            match &*name.trim().to_ascii_lowercase() {
                "json" => profile.json = true,
                "jsonb" => {
                    (profile.json, profile.jsonb) = (true, true);
                    others.push(Rule::Postgres.name());
                }
                "intact" => profile.intact = true,
                _ => others.push(name),
            }
        }
        if !others.is_empty() {
            profile.characters = others.join(",").parse().map_err(|error| match error {
                ParseProfileError::UnknownName => UnknownProfile::Name,
                ParseProfileError::StandsAlone(loose) => UnknownProfile::Combination(loose),
            })?;
        }
        match profile.characters {
            utf8scan::Profile::Loose(loose) if profile.json || profile.intact => {
                Err(UnknownProfile::Combination(loose))
            }
            _ => Ok(profile),
        }
    }
}

/// Why names are no [`Profile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownProfile {
    /// One of them is not known.
    #[error("unknown profile; the profiles are {}", Vec::from_iter(Profile::names()).join(", "))]
    Name,
    /// This one accepts more than UTF-8, and so stands alone.
    #[error("{}", ParseProfileError::StandsAlone(*.0))]
    Combination(Loose),
}
