//! `binloc run`: the three stages.

use crate::{
    arguments::{Compute, Heads, LeftOut, Output, Speech, load_recipe, parse_name},
    print, progress,
};
use anyhow::Result;
use binloc::{Workflow, train::Shard, workflow::simulated_heads};
use std::path::PathBuf;

#[derive(clap::Args)]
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
    /// The share of the heads to keep out of all stages and test on; 0 is the paper's protocol
    #[arg(long, value_name = "SHARE", default_value_t = Workflow::DEFAULT_HOLDOUT)]
    #[arg(value_parser = parse_share, allow_negative_numbers = true)]
    holdout: f64,
    /// Retrain on these heads, separated by commas, in place of the clusters' centres
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = parse_name)]
    centres: Option<Vec<String>>,
    /// How many random choices of heads to compare with; 0 compares nothing
    #[arg(long, value_name = "N", default_value_t = Workflow::DEFAULT_DRAWS)]
    draws: usize,
    /// Do only this part of stage 1; a last run without it finishes from the folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    output: Output,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: Compute,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    let recipe = load_recipe(&args.recipe)?;
    let mut heads = args.heads.read()?;
    if heads.is_empty() {
        print::note("No --hrtf: using simulated heads.");
        heads = simulated_heads(&recipe, seed)?;
    }
    let (heads, speech) =
        args.left_out.apply(heads, args.speech.read_or_simulate(&recipe, seed)?)?;
    let mut workflow = Workflow::new(recipe)
        .seed(seed)
        .holdout(args.holdout)
        .draws(args.draws)
        .simulated(args.speech.is_absent())
        .progress(progress::bars())
        .folder(&args.output.out)
        .overwrite(args.output.overwrite);
    if let Some(centres) = &args.centres {
        workflow = workflow.centres(centres);
    }
    let study = workflow.study(&heads, &speech)?;
    drop(speech);
    if let Some(shard) = args.shard {
        study.similarity_shard(shard)?;
        print::note("This part is done. Once all are, run again without --shard.");
        return Ok(());
    }
    let outcome = study.retrain(study.cluster(study.similarity()?)?)?;
    outcome.write(&args.output.out)?;
    print::note(format_args!("The report is {}", args.output.out.join("report.html").display()));
    Ok(if args.json { print::json(&outcome.results) } else { print::line(&outcome.results) }?)
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..1.0).contains(share));
    share.ok_or("expected at least 0 and below 1")
}
