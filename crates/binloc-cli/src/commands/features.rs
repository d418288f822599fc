//! `binloc features`: a recording's features, for other tools.

use crate::{
    arguments::{Compute, Ears, load_recipe},
    overwriting::ensure_spared,
};
use anyhow::{Context, Result, ensure};
use binloc::{
    FeatureExtractor,
    audio::{Resample, StereoReader},
    write_atomically,
};
use ndarray_npy::WriteNpyExt;
use std::{io, path::PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A recording of two ears; it is resampled to the recipe's rate
    file: PathBuf,
    /// A built-in recipe or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    recipe: PathBuf,
    /// The array to write, of float32 with a row per frame, or one row if the recipe averages
    #[arg(long, value_name = "FILE.npy")]
    out: PathBuf,
    #[command(flatten)]
    ears: Ears,
    #[command(flatten)]
    compute: Compute,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.compute.start()?;
    ensure_spared([&*args.file, &args.recipe], [&*args.out])?;
    let recipe = load_recipe(&args.recipe)?;
    let none = || format!("the recipe {} has no table of features", recipe.name);
    let extractor = recipe.features.as_ref().with_context(none)?.extractor(recipe.sample_rate)?;
    let mut signal = StereoReader::open(&args.file, args.ears.options())?.read_to_end()?;
    if signal.sample_rate() != recipe.sample_rate {
        signal = signal.resampled(recipe.sample_rate)?;
    }
    let rows = extractor.extract(&signal)?;
    ensure!(!rows.is_empty(), "{} is shorter than one frame", args.file.display());
    Ok(write_atomically(&args.out, |file| rows.write_npy(file).map_err(io::Error::other))?)
}
