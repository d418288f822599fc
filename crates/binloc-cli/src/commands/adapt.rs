//! `binloc adapt`: a model fitted to one head.

use super::train::ensure_writable;
use crate::{
    arguments::{Compute, Ears, Heads, Speech, load_model},
    print, progress,
};
use anyhow::{Context, Result, bail};
use binloc::{
    Localizer, Model, Seed,
    audio::StereoReader,
    eval::{Angle, Label, Metric, Trial, read_labels},
    train::{adapt_to_clips, adapt_to_head},
};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).args(["hrtf", "clips"]))]
#[command(mut_arg("hrtf", |arg| arg.help("The head's own responses: a file or a folder")))]
#[command(mut_group("Ears", |group| group.conflicts_with("hrtf")))]
pub(crate) struct Args {
    #[command(flatten)]
    heads: Heads,
    #[command(flatten)]
    speech: Speech,
    /// A few recordings by the head in place of its responses: a table of `file,azimuth,elevation`
    #[arg(long, value_name = "LABELS.csv")]
    #[arg(conflicts_with_all = ["speech", "hrtf_pattern", "fix_reversed"])]
    clips: Option<PathBuf>,
    #[command(flatten)]
    ears: Ears,
    /// The model to start from [default: the pretrained model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    compute: Compute,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    ensure_writable(&args.out, args.overwrite)?;
    let model = load_model(args.model.as_deref())?;
    let adapted = match &args.clips {
        Some(labels) => to_clips(&model, labels, &args.ears)?,
        None => to_head(&model, &args, seed)?,
    };
    adapted.save(&args.out)?;
    print::note(format_args!("The model is {}: use it with --model.", args.out.display()));
    Ok(())
}

fn to_clips(model: &Model, table: &Path, ears: &Ears) -> Result<Model> {
    let read = |Label { file, direction }| {
        Ok((StereoReader::open(file, ears.options())?.read_to_end()?, direction))
    };
    let clips = read_labels(table)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let adapted = adapt_to_clips(model, &clips).with_context(|| table.display().to_string())?;
    let error = |model: &Model| -> Result<f64> {
        let localizer = Localizer::new(model.clone()).sources(1);
        let mut trials = Vec::new();
        for &(ref clip, truth) in &clips {
            let source = localizer.locate(clip)?.pop();
            trials.extend(source.map(|source| Trial { truth, estimate: source.direction }));
        }
        Ok(Metric::MeanError(Angle::Lateral).of(&trials))
    };
    let (before, after) = (error(model)?, error(&adapted)?);
    print::note(format_args!(
        "The lateral error of these clips was {before:.1}° and is {after:.1}°."
    ));
    Ok(adapted)
}

fn to_head(model: &Model, args: &Args, seed: Seed) -> Result<Model> {
    let heads = args.heads.require()?;
    let [head] = &heads[..] else { bail!("--hrtf: expected one head, found {}", heads.len()) };
    let speech = args.speech.read_or_simulate(model.recipe(), seed)?;
    Ok(adapt_to_head(model, head, &speech, seed, &progress::bars())?)
}
