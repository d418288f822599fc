//! Arguments that several commands share.

use anyhow::Result;
use binloc::Seed;
use std::num::NonZeroU16;

/// How to compute.
#[derive(clap::Args)]
pub(crate) struct Compute {
    /// Fixes every random choice, whatever the number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
}

impl Compute {
    /// Sets the number of threads, and gives the seed.
    pub(crate) fn start(&self) -> Result<Seed> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
        }
        Ok(Seed(self.seed))
    }
}
