//! `binloc evaluate`: a model's figures on heads or on labelled recordings.

use crate::{
    arguments::{Compute, Ears, Heads, Speech, load_model, load_recipe},
    print, progress,
};
use anyhow::{Context, Result};
use binloc::{
    Clip, Grid, Head, Localizer, Recipe, Seed,
    eval::{Angle, Estimate, Metric, Trial, read_labels},
    recipe::Signals,
    train::{self, Stimuli, in_turns},
    workflow::of_named_persons,
};
use serde::Serialize;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).args(["hrtf", "clips"]))]
pub(crate) struct Args {
    /// A model file [default: the pretrained model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    heads: Heads,
    #[command(flatten)]
    speech: Speech,
    /// Labelled recordings in place of heads: a table of `file,azimuth,elevation`
    #[arg(long, value_name = "LABELS.csv", conflicts_with_all = ["speech", "measured", "snr"])]
    clips: Option<PathBuf>,
    /// Take the test's directions, signals and accuracy from this recipe [default: the model's]
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Option<PathBuf>,
    /// Test on each head's own measured directions
    #[arg(long)]
    measured: bool,
    /// Add white noise at this signal-to-noise ratio
    #[arg(long, value_name = "DB", allow_negative_numbers = true)]
    snr: Option<f64>,
    /// Allow only answers in front of the ears, and render only such directions
    #[arg(long)]
    front: bool,
    #[command(flatten)]
    ears: Ears,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: Compute,
}

/// Means over heads; accuracies in percent and errors in degrees.
#[derive(Serialize)]
struct Figures {
    accuracy: Estimate,
    mean_error: Estimate,
    lateral_error: Estimate,
    polar_error: Estimate,
    front_back_errors: Estimate,
}

struct Test {
    localizer: Localizer,
    recipe: Recipe,
    seed: Seed,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    let model = load_model(args.model.as_deref())?;
    let recipe = args.recipe.as_deref().map_or_else(|| Ok(model.recipe().clone()), load_recipe)?;
    let test = Test { localizer: Localizer::new(model).front(args.front).sources(1), recipe, seed };
    match &args.clips {
        Some(labels) => test.on_recordings(labels, &args),
        None => test.on_heads(&args),
    }
}

impl Test {
    fn on_recordings(&self, labels: &Path, args: &Args) -> Result<()> {
        let (labels, options) = (read_labels(labels)?, args.ears.options());
        let trials =
            train::evaluate_recordings(&self.localizer, &labels, options, &progress::bars())?;
        if args.json {
            let all = json!({"recordings": trials.len(), "figures": self.figures(&[&trials])});
            return Ok(print::json(&all)?);
        }
        self.print("Recordings", &[&trials])
    }

    fn on_heads(&self, args: &Args) -> Result<()> {
        let (heads, model) = (args.heads.require()?, self.localizer.model());
        let speech = args.speech.read_or_simulate(&self.recipe, self.seed)?;
        let (clips, speakers_unseen) = self.test_clips(&speech);
        let signals =
            Signals { snr: args.snr.or(self.recipe.data.test.snr), ..self.recipe.data.test };
        let stimuli = Stimuli::new(clips, &signals, model.recipe().sample_rate, self.seed)?;
        let trials = in_turns(&heads, "Testing", &progress::bars(), |head| {
            let grid = self.directions(head, args)?;
            anyhow::Ok(train::evaluate_localizer(&self.localizer, head, &grid, &stimuli)?)
        })?;

        let is_matched = of_named_persons(&heads, model.heads());
        let tested = || is_matched.iter().zip(trials.iter().map(Vec::as_slice));
        let [unseen, matched] = [false, true].map(|matched| {
            let group = tested().filter(|(is_matched, _)| **is_matched == matched);
            group.map(|(_, trials)| trials).collect::<Vec<_>>()
        });
        if args.json {
            let each = heads.iter().zip(tested()).map(|(head, (matched, trials))| {
                let figures = self.figures(&[trials]);
                json!({"head": head.name(), "matched": matched, "trials": trials.len(), "figures": figures})
            });
            return Ok(print::json(&json!({
                "simulated": args.speech.is_absent(),
                "speakers_unseen": speakers_unseen,
                "unseen": self.figures(&unseen),
                "matched": self.figures(&matched),
                "heads": each.collect::<Vec<_>>(),
            }))?);
        }
        let speakers = if speakers_unseen { "unseen" } else { "matched" };
        let simulated = if args.speech.is_absent() { " (simulated)" } else { "" };
        for (role, group) in [("Unseen", unseen), ("Matched", matched)] {
            self.print(
                &format!("{role} heads ({}), {speakers} speakers{simulated}", group.len()),
                &group,
            )?;
        }
        Ok(())
    }

    /// The clips of speakers that the model was not trained on if there are any, and whether so.
    fn test_clips<'a>(&self, speech: &'a [Clip]) -> (Vec<&'a Clip>, bool) {
        let known = self.localizer.model().speakers();
        let unseen: Vec<&Clip> = speech.iter().filter(|c| !known.contains(&c.speaker)).collect();
        if unseen.is_empty() { (speech.iter().collect(), false) } else { (unseen, true) }
    }

    fn directions(&self, head: &Head, args: &Args) -> Result<Grid> {
        let grid = match args.measured {
            true => head.directions().clone(),
            false => train::test_directions(&self.recipe, head)?,
        };
        let allowed =
            grid.iter().copied().filter(|direction| !args.front || direction.is_frontal());
        Grid::new(allowed).with_context(|| format!("{} has no direction in front", head.name()))
    }

    fn metrics(&self) -> [Metric; 5] {
        let [whole, lateral, polar] =
            [Angle::GreatCircle, Angle::Lateral, Angle::Polar].map(Metric::MeanError);
        [train::accuracy_metric(&self.recipe), whole, lateral, polar, Metric::FrontBackErrors]
    }

    fn figures(&self, heads: &[&[Trial]]) -> Option<Figures> {
        (!heads.is_empty()).then(|| {
            let [accuracy, mean_error, lateral_error, polar_error, front_back_errors] =
                self.metrics().map(|metric| metric.over_heads(heads, self.seed));
            Figures { accuracy, mean_error, lateral_error, polar_error, front_back_errors }
        })
    }

    fn print(&self, title: &str, heads: &[&[Trial]]) -> Result<()> {
        if !heads.is_empty() {
            let trials: usize = heads.iter().map(|trials| trials.len()).sum();
            print::line(format_args!("{title}; trials: {trials}"))?;
            for metric in self.metrics() {
                print::line(format_args!(
                    "  {metric:34}{:.2}",
                    metric.over_heads(heads, self.seed)
                ))?;
            }
        }
        Ok(())
    }
}
