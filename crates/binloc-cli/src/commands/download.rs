//! `binloc download`: fetch a data set into the user's cache.

use crate::{
    datasets::{self, Dataset},
    print, progress,
};
use anyhow::Result;
use std::io::Write;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The data set. It goes to $BINLOC_CACHE, or else to the user's cache folder
    dataset: Dataset,
    /// Fetch from under this address instead, where the files have the same relative paths
    #[arg(long, value_name = "URL", env = "BINLOC_MIRROR")]
    mirror: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args { dataset, mirror } = args;
    let (folder, entries) = (dataset.folder()?, dataset.entries());
    let address = mirror.as_deref().unwrap_or(dataset.address());
    print::note(format_args!("{}\n\nFrom {address}", dataset.licence()));
    let fetched = datasets::fetch(&entries, address, &folder, &progress::bars())?;
    binloc::write_atomically(folder.join("NOTICE.txt"), |file| {
        writeln!(file, "{}", dataset.licence())
    })?;
    print::note(format_args!(
        "Fetched {fetched} files; all {} have the right checksum",
        entries.len()
    ));
    Ok(print::line(folder.display())?)
}
