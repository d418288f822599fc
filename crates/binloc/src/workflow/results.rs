//! The figures of a workflow.

use super::{
    Choice, Study,
    comparison::{HeadScores, Scores},
    simulated::is_simulated,
};
use crate::{
    Clip, Seed,
    eval::{Estimate, Metric},
    train::accuracy_metric,
};
use serde::Serialize;
use std::{collections::BTreeSet, fmt};

/// What `results.json` holds. Accuracies are in percent and errors in degrees; each interval is
/// resampled over heads. It displays as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The name of the recipe.
    pub recipe: String,
    /// The seed.
    pub seed: Seed,
    /// Whether heads or speech were simulated.
    pub simulated: bool,
    /// What every accuracy measures.
    pub accuracy_metric: Metric,
    /// What every mean error measures.
    pub error_metric: Metric,
    /// The heads that no stage saw. If there is none, the test heads helped to choose the centres.
    pub held_out: Vec<String>,
    /// The speakers of the test signals.
    pub test_speakers: Vec<String>,
    /// Whether no model was trained on them. False only if the speech has a single speaker.
    pub speakers_unseen: bool,
    /// The diagonal of the similarity matrix: each model of one head, on that head.
    pub matched_accuracy: Estimate,
    /// The heads that the model was retrained on.
    pub centres: Vec<String>,
    /// The centres first, then each choice of heads that they are compared with.
    pub comparisons: Vec<Comparison>,
    /// The points of accuracy by which the centres beat as many random heads, head by head.
    pub advantage: Option<Estimate>,
    /// Whether the whole interval of that advantage is above 0.
    pub better_than_chance: Option<bool>,
    /// The retrained model on each head that it was tested on.
    pub heads: Vec<HeadResult>,
}

/// A way to choose training heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TrainingHeads {
    /// The clusters' centres, or the heads named in their place.
    Centres,
    /// One at random.
    One,
    /// As many as the centres, at random.
    Random,
    /// All that are not held out.
    All,
}

/// How the models of one way to choose heads did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The way.
    pub trained_on: TrainingHeads,
    /// The heads of each model.
    pub draws: Vec<Vec<String>>,
    /// On the test heads that a model never heard; `None` if it heard them all.
    pub unseen: Option<Figures>,
    /// On a model's own training heads; `None` for random choices.
    pub matched: Option<Figures>,
}

/// Means over heads, each head's value being its mean over the draws.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// How many heads were tested.
    pub heads: usize,
    /// In percent.
    pub accuracy: Estimate,
    /// In degrees.
    pub mean_error: Estimate,
}

/// What a test head is to a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// It was not trained on it.
    Unseen,
    /// It was.
    Matched,
    /// It was trained on another measurement of the same person. No mean includes such a head.
    SamePerson,
}

/// The retrained model on one head.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeadResult {
    /// The head's name.
    pub head: String,
    /// What it is to the model.
    pub role: Role,
    /// In percent.
    pub accuracy: f64,
    /// In degrees.
    pub mean_error: f64,
}

impl Results {
    pub(super) fn new(study: &Study<'_>, choice: &Choice, scores: &Scores) -> Self {
        let (recipe, seed) = (study.trainer.recipe(), study.workflow.seed);
        let tally = Tally { study, scores };
        let diagonal = choice.similarity.values().diag().mapv(|share| 100.0 * share).to_vec();
        let test_speakers = speakers(&study.test_speech);
        let advantage = tally.advantage();
        let kinds =
            [TrainingHeads::Centres, TrainingHeads::One, TrainingHeads::Random, TrainingHeads::All];
        Self {
            recipe: recipe.name.clone(),
            seed,
            simulated: study.workflow.simulated || study.heads.iter().any(is_simulated),
            accuracy_metric: accuracy_metric(recipe),
            error_metric: Metric::MeanError(recipe.accuracy.angle),
            held_out: tally.names(&study.split.held_out),
            speakers_unseen: test_speakers.is_disjoint(&speakers(&study.training_speech)),
            test_speakers: test_speakers.into_iter().cloned().collect(),
            matched_accuracy: Estimate::over_heads(&diagonal, seed),
            centres: tally.names(&scores.candidates[0].heads),
            comparisons: kinds.into_iter().filter_map(|kind| tally.comparison(kind)).collect(),
            advantage,
            better_than_chance: advantage.map(|a| a.ci95.is_some_and(|[low, _]| low > 0.0)),
            heads: scores.heads.iter().filter_map(|head| tally.head_result(head)).collect(),
        }
    }
}

fn speakers(clips: &[Clip]) -> BTreeSet<&String> {
    clips.iter().map(|clip| &clip.speaker).collect()
}

struct Tally<'a> {
    study: &'a Study<'a>,
    scores: &'a Scores,
}

impl Tally<'_> {
    fn names(&self, heads: &[usize]) -> Vec<String> {
        heads.iter().map(|&head| self.study.heads[head].name().to_owned()).collect()
    }

    fn comparison(&self, kind: TrainingHeads) -> Option<Comparison> {
        let candidates = self.scores.candidates.iter().filter(|candidate| candidate.kind == kind);
        let draws: Vec<_> = candidates.map(|candidate| self.names(&candidate.heads)).collect();
        let is_drawn = matches!(kind, TrainingHeads::One | TrainingHeads::Random);
        (!draws.is_empty()).then(|| Comparison {
            trained_on: kind,
            draws,
            unseen: self.figures(kind, Role::Unseen),
            matched: self.figures(kind, Role::Matched).filter(|_| !is_drawn),
        })
    }

    fn figures(&self, kind: TrainingHeads, role: Role) -> Option<Figures> {
        let heads = self.scores.heads.iter().filter_map(|head| self.mean_on(head, kind, role));
        let (accuracies, errors): (Vec<f64>, Vec<f64>) = heads.map(<(f64, f64)>::from).unzip();
        Some(Figures {
            heads: accuracies.len(),
            accuracy: self.estimate(&accuracies)?,
            mean_error: self.estimate(&errors)?,
        })
    }

    fn advantage(&self) -> Option<Estimate> {
        let on_head = |head| {
            let accuracy = |kind| Some(self.mean_on(head, kind, Role::Unseen)?[0]);
            Some(accuracy(TrainingHeads::Centres)? - accuracy(TrainingHeads::Random)?)
        };
        self.estimate(&self.scores.heads.iter().filter_map(on_head).collect::<Vec<_>>())
    }

    /// The mean figures on `head` of the models of `kind` to which it has this role.
    fn mean_on(&self, head: &HeadScores, kind: TrainingHeads, role: Role) -> Option<[f64; 2]> {
        let figures = self.scores.candidates.iter().zip(&head.figures).filter(|(candidate, _)| {
            candidate.kind == kind && candidate.role_of(self.study, head.head) == Some(role)
        });
        let figures: Vec<&[f64; 2]> = figures.map(|(_, figures)| figures).collect();
        let mean =
            |i: usize| figures.iter().map(|pair| pair[i]).sum::<f64>() / figures.len() as f64;
        (!figures.is_empty()).then(|| [mean(0), mean(1)])
    }

    fn estimate(&self, per_head: &[f64]) -> Option<Estimate> {
        (!per_head.is_empty()).then(|| Estimate::over_heads(per_head, self.study.workflow.seed))
    }

    fn head_result(&self, head: &HeadScores) -> Option<HeadResult> {
        let [accuracy, mean_error] = *head.figures.first()?;
        let role = self.scores.candidates[0].role_of(self.study, head.head)?;
        Some(HeadResult {
            head: self.study.heads[head.head].name().into(),
            role,
            accuracy,
            mean_error,
        })
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unseen => "unseen",
            Self::Matched => "matched",
            Self::SamePerson => "same person",
        })
    }
}
