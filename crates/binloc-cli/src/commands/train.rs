//! `binloc train`: one model from given heads.

use crate::{
    arguments::{Compute, Heads, LeftOut, Speech, load_recipe},
    print, progress,
};
use anyhow::{Result, ensure};
use binloc::{
    Head,
    train::{Identity, RunFolder, Trainer, test_directions},
};
use std::path::PathBuf;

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
    let out = args.out.display();
    ensure!(!args.out.is_dir(), "{out} is a folder: --out names the model file");
    ensure!(args.overwrite || !args.out.exists(), "{out} exists: replace it with --overwrite");
    let recipe = load_recipe(&args.recipe)?;
    let heads = args.heads.require()?;
    let (heads, speech) =
        args.left_out.apply(heads, args.speech.read_or_simulate(&recipe, seed)?)?;
    heads.iter().try_for_each(|head| test_directions(&recipe, head).map(drop))?;

    let identity = Identity::new("train").heads(&heads).clips(&speech);
    let identity = identity.setting("recipe", &recipe).setting("seed", &seed);
    let checkpoints = args.out.with_added_extension("training");
    let folder = RunFolder::open(checkpoints, &identity, args.overwrite)?;
    let trainer = Trainer::new(recipe)?.seed(seed).progress(progress::bars());
    let heads: Vec<&Head> = heads.iter().collect();
    trainer.folder(folder.clone()).fit(&heads, &speech)?.save(&args.out)?;
    folder.remove()?;
    print::note(format_args!("The model is {out}. Heads trained on: {}.", heads.len()));
    Ok(())
}
