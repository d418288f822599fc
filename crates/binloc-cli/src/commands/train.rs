//! `binloc train`: one model from given heads.

use crate::{
    arguments::{Compute, Heads, LeftOut, Speech, load_recipe},
    overwriting::ensure_replaceable,
    print, progress,
};
use anyhow::{Context, Result, ensure};
use binloc::{
    Head,
    train::{Identity, RunFolder, Trainer},
};
use std::{
    fs,
    path::{Path, PathBuf, is_separator},
};

#[derive(clap::Args)]
#[command(mut_arg("hrtf", |arg| arg.required(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    heads: Heads,
    #[command(flatten)]
    speech: Speech,
    #[command(flatten)]
    left_out: LeftOut,
    /// A built-in recipe or a TOML file; `binloc model recipe` lists them
    #[arg(long, value_name = "NAME|FILE", default_value = "wang2020")]
    recipe: PathBuf,
    /// The model file to write; until then, checkpoints are kept in FILE.training/
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file, and checkpoints from other inputs or settings
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    compute: Compute,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    ensure_writable(&args.out, args.overwrite)?;
    let recipe = load_recipe(&args.recipe)?;
    let heads = args.heads.require()?;
    let (heads, speech) =
        args.left_out.apply(heads, args.speech.read_or_simulate(&recipe, seed)?)?;
    let trainer = Trainer::new(recipe)?.seed(seed).progress(progress::bars());
    trainer.check(&heads, &speech)?;

    let identity = Identity::new("train").heads(&heads).clips(&speech);
    let identity = identity.setting("recipe", trainer.recipe()).setting("seed", &seed);
    let checkpoints = args.out.with_added_extension("training");
    let folder = RunFolder::open(checkpoints, &identity, args.overwrite)?;
    let heads: Vec<&Head> = heads.iter().collect();
    trainer.folder(folder.clone()).fit(&heads, &speech)?.save(&args.out)?;
    folder.remove()?;
    print::note(format_args!("The model is {}", args.out.display()));
    Ok(())
}

/// Finds out before the work, not after it, that a model cannot go to `out`, and makes its folder.
pub(super) fn ensure_writable(out: &Path, overwrite: bool) -> Result<()> {
    let name = out.display();
    let is_folder = out.is_dir() || out.as_os_str().to_string_lossy().ends_with(is_separator);
    ensure!(!is_folder, "{name} is a folder: --out names the model file");
    ensure_replaceable(out, overwrite)?;
    let made = out.parent().map_or(Ok(()), fs::create_dir_all);
    made.with_context(|| format!("cannot make the folder of {name}"))
}
