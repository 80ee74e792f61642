//! The `-j` flag.

use clap::value_parser;
use rayon::ThreadPoolBuilder;

#[derive(clap::Args)]
pub struct Threads {
    /// Use N threads [default: one a core]
    #[arg(short = 'j', long = "threads", value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    asked: Option<u16>,
}

impl Threads {
    /// Sizes the one pool that all work goes to. Without the flag, rayon starts its own at the first
    /// need, which a small file never has.
    pub fn apply(&self) {
        if let Some(threads) = self.asked {
            let pool = ThreadPoolBuilder::new().num_threads(threads.into());
            let _ = pool.use_current_thread().build_global();
        }
    }
}
