//! The flags that say what a record is, and what makes one good.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use utf8scan_engine::check::{Profile, Records};

#[derive(clap::Args)]
pub struct RecordArgs {
    #[arg(long = "profile", value_name = "NAME,...", help = profile_help())]
    profiles: Vec<String>,

    /// Where records end [default: csv for .csv and .tsv names, otherwise lines]
    #[arg(long = "records", value_name = "FORM", value_parser = records_parser(), ignore_case = true)]
    pub cut: Option<Records>,
}

fn profile_help() -> String {
    let names: Vec<_> = Profile::names().collect();
    format!("Accept only what these destinations take: {}", names.join(", "))
}

fn records_parser() -> impl TypedValueParser<Value = Records> {
    let parse = |name: String| match name.eq_ignore_ascii_case("csv") {
        true => Records::Csv,
        false => Records::Lines,
    };
    PossibleValuesParser::new(["lines", "csv"]).map(parse)
}

impl RecordArgs {
    /// The profile that all uses of the flag add up to. A wrong one ends the process, as any
    /// wrong argument does.
    pub fn profile(&self) -> Profile {
        if self.profiles.is_empty() {
            return Profile::default();
        }
        self.profiles.join(",").parse().unwrap_or_else(|error| {
            let message = format!("invalid value for '--profile': {error}\n");
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit()
        })
    }
}
