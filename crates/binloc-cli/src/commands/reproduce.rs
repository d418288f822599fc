//! `binloc reproduce`: a paper's tables and figures.

use crate::{
    arguments::{Compute, Heads, Output, Speech},
    print, progress,
};
use anyhow::Result;
use binloc_papers::Reproduction;
use indicatif::HumanDuration;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Which paper
    paper: Paper,
    #[command(flatten)]
    heads: Heads,
    #[command(flatten)]
    speech: Speech,
    /// Heads of another database, for figure 15 of wang2020; may repeat
    #[arg(long, value_name = "PATH")]
    test_hrtf: Vec<PathBuf>,
    /// How much to render and train
    #[arg(long, default_value = "quick")]
    scale: Scale,
    /// Run the paper's own three stages, without baselines and sweeps
    #[arg(long)]
    stages_only: bool,
    #[command(flatten)]
    output: Output,
    /// Print all results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: Compute,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paper {
    /// Wang et al. 2020: azimuth on the frontal horizon
    Wang2020,
    /// O'Dwyer and Boland 2022: three planes and the frontal hemisphere
    Odwyer2022,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scale {
    /// Minutes: fewer and shorter sounds, fewer steps and trees
    Quick,
    /// Hours or days: the paper's own counts and training settings
    Full,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    let paper = match args.paper {
        Paper::Wang2020 => binloc_papers::Paper::Wang2020,
        Paper::Odwyer2022 => binloc_papers::Paper::Odwyer2022,
    };
    let scale = match args.scale {
        Scale::Quick => binloc_papers::Scale::Quick,
        Scale::Full => binloc_papers::Scale::Full,
    };
    let (heads, speech) = (args.heads.require()?, args.speech.require()?);
    let other_heads = args.heads.read_from(&args.test_hrtf)?;
    let reproduction = Reproduction::new(paper, &heads, &speech)
        .other_heads(&other_heads)
        .scale(scale)
        .stages_only(args.stages_only)
        .seed(seed)
        .progress(progress::bars());
    // First, so that input that is refused leaves nothing behind.
    reproduction.check()?;
    let folder = args.output.open(&reproduction.identity())?;
    print::note(format_args!(
        "The whole run takes about {} with --threads {threads}. If it is interrupted, the same \
         command resumes it.",
        HumanDuration(reproduction.duration()),
        threads = rayon::current_num_threads(),
    ));
    let results = reproduction.run(&folder)?;
    print::note(format_args!("The report is {}", folder.path().join("report.html").display()));
    Ok(if args.json { print::json(&results) } else { print::line(&results) }?)
}
