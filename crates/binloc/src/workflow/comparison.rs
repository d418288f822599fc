//! Stage 3: a model for the centres and for each rival choice of heads, tested alike.

use super::{Role, Study, TrainingHeads};
use crate::{
    Error, Head, Model, Progress,
    eval::{Metric, Trial},
    train::{Identity, Stimuli, accuracy_metric, evaluate, in_turns, test_directions},
};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

/// One choice of training heads.
#[derive(Serialize)]
pub(super) struct Candidate {
    pub(super) kind: TrainingHeads,
    pub(super) heads: Vec<usize>,
}

/// How every candidate did on one head.
#[derive(Serialize, Deserialize)]
pub(super) struct HeadScores {
    pub(super) head: usize,
    /// The accuracy and the mean error of each candidate.
    pub(super) figures: Vec<[f64; 2]>,
    /// The answers of the first.
    pub(super) trials: Vec<Trial>,
}

/// The centres come first among the candidates.
pub(super) struct Scores {
    pub(super) candidates: Vec<Candidate>,
    pub(super) heads: Vec<HeadScores>,
}

/// The centres' model, and all scores.
pub(super) fn run(study: &Study<'_>, centres: Vec<usize>) -> Result<(Model, Scores), Error> {
    let candidates = candidates(study, centres);
    let fit = |candidate: &Candidate, progress: Progress| {
        let heads: Vec<&Head> = candidate.heads.iter().map(|&i| &study.heads[i]).collect();
        study.trainer.clone().progress(progress).fit(&heads, &study.training_speech)
    };
    let progress = &study.workflow.progress;
    let models = match candidates.as_slice() {
        [only] => vec![fit(only, progress.clone())?],
        all => in_turns(all, "Retraining", progress, |one| fit(one, Progress::default()))?,
    };
    let heads = test(study, &candidates, &models.iter().collect::<Vec<_>>())?;
    Ok((models[0].clone(), Scores { candidates, heads }))
}

fn candidates(study: &Study<'_>, centres: Vec<usize>) -> Vec<Candidate> {
    let (count, draws) = (centres.len(), study.workflow.draws);
    let mut candidates = vec![Candidate { kind: TrainingHeads::Centres, heads: centres }];
    if draws > 0 {
        candidates.push(Candidate { kind: TrainingHeads::All, heads: study.split.kept.clone() });
    }
    for draw in 0..draws {
        let mut heads = study.split.kept.clone();
        heads.shuffle(&mut study.workflow.seed.named("random heads").nth(draw).rng());
        heads.truncate(count);
        candidates.push(Candidate { kind: TrainingHeads::One, heads: vec![heads[0]] });
        heads.sort_unstable();
        candidates.push(Candidate { kind: TrainingHeads::Random, heads });
    }
    candidates
}

/// Tests every model on the test heads and on the centres.
fn test(
    study: &Study<'_>,
    candidates: &[Candidate],
    models: &[&Model],
) -> Result<Vec<HeadScores>, Error> {
    let (workflow, recipe) = (&study.workflow, study.trainer.recipe());
    let seed = workflow.seed.named("final test");
    let stimuli = Stimuli::new(&study.test_speech, &recipe.data.test, recipe.sample_rate, seed)?;
    let metrics = [accuracy_metric(recipe), Metric::MeanError(recipe.accuracy.angle)];
    let work = Identity::new("comparison").setting("candidates", &candidates);
    let work = work.setting("recipe", recipe).setting("seed", &seed).digest();
    let folder = study.folder.as_ref().map(|folder| folder.section(&format!("final-{work}")));

    let score = |head: usize| {
        let grid = test_directions(recipe, &study.heads[head])?;
        let mut trials = evaluate(models, &study.heads[head], &grid, &stimuli)?;
        let figures = trials.iter().map(|trials| metrics.map(|metric| metric.of(trials))).collect();
        Ok::<_, Error>(HeadScores { head, figures, trials: trials.swap_remove(0) })
    };
    let is_tested = |head: &usize| is_test_head(study, *head) || candidates[0].heads.contains(head);
    let heads: Vec<usize> = (0..study.heads.len()).filter(is_tested).collect();
    in_turns(&heads, "Testing", &workflow.progress, |&head| match &folder {
        Some(folder) => folder.cached(&head.to_string(), || score(head)),
        None => score(head),
    })
}

fn is_test_head(study: &Study<'_>, head: usize) -> bool {
    study.split.held_out.is_empty() || study.split.held_out.contains(&head)
}

impl Candidate {
    /// What `head` is to this candidate's model; `None` if it is neither a training nor a test head.
    pub(super) fn role_of(&self, study: &Study<'_>, head: usize) -> Option<Role> {
        if self.heads.contains(&head) {
            Some(Role::Matched)
        } else if self.heads.iter().any(|&own| study.persons[own] == study.persons[head]) {
            Some(Role::SamePerson)
        } else {
            is_test_head(study, head).then_some(Role::Unseen)
        }
    }
}
