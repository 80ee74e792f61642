//! The flags that raise the limits on archives.

use clap::value_parser;
use utf8scan_engine::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits on archives")]
pub struct LimitArgs {
    /// Open at most N layers of compression and archives inside one another
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(Limits::MAX_DEPTH)))]
    max_depth: u32,

    /// Refuse a tar name or PAX record longer than this
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().tar_header)]
    max_tar_header: u64,

    /// Past 1 GiB, refuse an archive that expands to more than N times its size
    #[arg(long, value_name = "N", default_value_t = Limits::default().expansion)]
    max_expansion: u64,

    /// Memory that the threads share for large decompression windows and for decoding ahead
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().window_budget)]
    window_budget: u64,
}

impl LimitArgs {
    pub fn resolve(&self) -> Limits {
        Limits {
            depth: self.max_depth,
            tar_header: self.max_tar_header,
            expansion: self.max_expansion,
            window_budget: self.window_budget,
        }
    }
}
