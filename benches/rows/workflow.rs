//! The three stages of Wang et al. 2020, with the paper's protocol and no comparison with chance.

use crate::harness::{Binloc, Case, Inputs, Work};
use anyhow::{Context, Result};
use binloc::{
    Clip, Grid, Head, Recipe, Seed, Workflow,
    audio::write_wav,
    dnn::{Length, NetworkLearner},
    eval::Similarity,
    hrtf::write_sofa,
    recipe::{Learning, Signals},
    synth,
};
use serde_json::Value;
use std::fs;

const SPEAKERS: usize = 8;
const SENTENCES: usize = 4;
/// The two sides draw different excerpts, weights and masks.
const TOLERANCE: f32 = 0.05;

pub(crate) fn cases() -> Vec<Case> {
    let stages = |name: &str, heads: usize| {
        let work = move |inputs: &mut Inputs| Ok(library(Job::paper(inputs, heads)?));
        Case::new(format!("workflow/{name}"), format!("The three stages, {heads} heads"), work)
    };
    let run = Case::new("workflow/command", "`binloc run`, 4 heads", command);
    let against_peers = [stages("small", 4), stages("large", 12), run]
        .map(|case| case.against("NumPy, PyTorch, scikit-learn", TOLERANCE).target(3.0));

    let label = "The three stages with a tiny network, 45 heads and 450";
    let more_heads = Case::new("workflow/growth-heads", label, |inputs| {
        Ok(library(Job::tiny(45 * inputs.scale, 1)?))
    });
    let label = "The same on 4 heads, 320 sentences and 3,200";
    let more_speech = Case::new("workflow/growth-speech", label, |inputs| {
        Ok(library(Job::tiny(4, 10 * inputs.scale)?))
    });
    let others = [
        stages("threads", 12).target(1.8),
        // Each head's model is tested on every head. The mean accuracies depend on the size.
        more_heads.tenfold(0.2).target(100.0),
        more_speech.tenfold(0.2).target(10.0),
    ];
    against_peers.into_iter().chain(others).collect()
}

struct Job {
    recipe: Recipe,
    heads: Vec<Head>,
    speech: Vec<Clip>,
}

impl Job {
    fn new(recipe: Recipe, heads: usize, sentences: usize) -> Result<Self> {
        let rate = recipe.sample_rate;
        let heads = synth::simulated_heads(heads, &Grid::cipic_horizon(), rate, Seed(1))?;
        let speech = synth::simulated_speech(SPEAKERS, sentences, rate, Seed(1))?;
        Ok(Self { recipe, heads, speech })
    }

    fn paper(inputs: &mut Inputs, heads: usize) -> Result<Self> {
        let job = Self::new(Recipe::wang2020(), heads, SENTENCES)?;
        job.share(inputs)?;
        Ok(job)
    }

    /// So little learning that all else shows. `speech` multiplies the sentences, the signals cut
    /// from them, and the steps that learn from those.
    fn tiny(heads: usize, speech: usize) -> Result<Self> {
        let mut recipe = Recipe { selection: Default::default(), ..Recipe::wang2020() };
        let (hidden, length) = (vec![32], Length::Steps(60 * speech));
        let learner = NetworkLearner { hidden, length, learning_rate: 0.03, ..Default::default() };
        recipe.learner = Learning::Network(learner);
        let signals = |per_direction| Signals { per_direction, seconds: Some(0.1), snr: None };
        (recipe.data.training, recipe.data.test) = (signals(4 * speech), signals(speech));
        Self::new(recipe, heads, SENTENCES * speech)
    }

    /// Writes the folders `heads` and `speech`, and hands over the recipes of stages 1 and 3.
    fn share(&self, inputs: &mut Inputs) -> Result<()> {
        inputs.value("selection", serde_json::to_value(self.recipe.for_one_head())?);
        inputs.value("recipe", serde_json::to_value(&self.recipe)?);
        let heads = inputs.path("heads");
        fs::create_dir(&heads)?;
        for head in &self.heads {
            write_sofa(heads.join(head.name()).with_extension("sofa"), head)?;
        }
        for Clip { name, speaker, sound } in &self.speech {
            let folder = inputs.path("speech").join(speaker);
            fs::create_dir_all(&folder)?;
            let path = folder.join(name).with_extension("wav");
            write_wav(path, &[&sound.samples], sound.sample_rate)?;
        }
        Ok(())
    }
}

/// Mean accuracies: of stage 1 on the heads trained on and on all, and of stage 3 on the centres.
fn accuracies(similarity: &Similarity, results: &Value) -> Result<Vec<f32>> {
    let retrained = results["comparisons"][0]["matched"]["accuracy"]["value"].as_f64();
    let matrix = similarity.values();
    let means = [matrix.diag().mean(), matrix.mean(), retrained.map(|percent| percent / 100.0)];
    means.into_iter().map(|mean| Ok(mean.context("an accuracy is missing")? as f32)).collect()
}

fn library(job: Job) -> Work {
    let workflow = Workflow::new(job.recipe).holdout(0.0).draws(0);
    Work::new(
        move || Ok(workflow.run(&job.heads, &job.speech)?),
        |outcome| accuracies(&outcome.similarity, &serde_json::to_value(outcome.results)?),
    )
}

fn command(inputs: &mut Inputs) -> Result<Work> {
    Job::paper(inputs, 4)?;
    inputs.value("through_files", true);
    let (binloc, heads, speech) = (Binloc::find()?, inputs.path("heads"), inputs.path("speech"));
    let run = move || {
        // A new folder, since a run resumes from the checkpoints in an old one.
        let out = tempfile::tempdir()?;
        #[rustfmt::skip]
        let results = binloc.run(&[
            &"run", &"--hrtf", &heads, &"--speech", &speech, &"--out", &out.path(),
            &"--holdout", &"0", &"--draws", &"0", &"--json",
        ])?;
        Ok((out, results))
    };
    Ok(Work::new(run, |(out, results)| {
        let similarity = Similarity::read(out.path().join("similarity.csv"))?;
        accuracies(&similarity, &serde_json::from_str(&results)?)
    }))
}
