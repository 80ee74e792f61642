//! The `--profile` flag.

use utf8scan::Profile;

#[derive(clap::Args)]
pub struct ProfileArgs {
    #[arg(long = "profile", value_name = "NAME,...", help = help())]
    names: Vec<String>,
}

fn help() -> String {
    let names: Vec<_> = Profile::names().collect();
    format!("Accept only what these destinations take: {}", names.join(", "))
}

impl ProfileArgs {
    /// The profile that all uses of the flag add up to. A wrong one ends the process, as any
    /// wrong argument does.
    pub fn resolve(&self) -> Profile {
        if self.names.is_empty() {
            return Profile::default();
        }
        self.names.join(",").parse().unwrap_or_else(|error| {
            let message = format!("invalid value for '--profile': {error}\n");
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit()
        })
    }
}
