//! The data of a workflow, split, and the stages that work on it.

use super::{
    Choice, Outcome, Workflow, comparison,
    names::{ensure_distinct, indices_of},
};
use crate::{
    Clip, CoreError, Error, Head, Seed,
    cluster::{AdaptiveAffinityPropagation, AffinityPropagation},
    eval::{Similarity, Split},
    hrtf,
    train::{RunFolder, Shard, Trainer},
};
use binaural_core::check_range;

/// The share of the speech that is only ever used for testing.
const TEST_SPEECH: f64 = 0.25;
const MAX_DRAWS: usize = 1000;

/// A [`Workflow`] with its data. Each stage takes what the one before gives.
#[derive(Debug)]
pub struct Study<'a> {
    pub(super) workflow: Workflow,
    pub(super) trainer: Trainer,
    pub(super) folder: Option<RunFolder>,
    pub(super) heads: &'a [Head],
    /// A number per head, equal for measurements of one person.
    pub(super) persons: Vec<usize>,
    pub(super) split: Split,
    pub(super) training_speech: Vec<Clip>,
    pub(super) test_speech: Vec<Clip>,
}

impl<'a> Study<'a> {
    pub(super) fn new(
        workflow: Workflow,
        heads: &'a [Head],
        speech: &[Clip],
    ) -> Result<Self, Error> {
        let trainer = workflow.trainer()?;
        check_range("draws", workflow.draws, 0..=MAX_DRAWS)?;
        ensure_distinct("heads", heads.iter().map(Head::name))?;
        hrtf::ensure_usable(heads)?;
        trainer.check(heads, speech)?;
        trainer.for_one_head().check(heads, &[])?;
        let persons = hrtf::same_head_groups(heads);
        let split = split_heads(&workflow, heads, &persons)?;
        if split.kept.len() < 2 {
            return Err(
                CoreError::invalid("heads to cluster", "at least 2", split.kept.len()).into()
            );
        }
        let [training_speech, test_speech] = split_speech(speech, workflow.seed)?;
        // Last, so that input that is refused leaves nothing behind.
        let folder = workflow.open_folder(heads, speech)?;
        let trainer = folder.iter().cloned().fold(trainer, Trainer::folder);
        Ok(Self { workflow, trainer, folder, heads, persons, split, training_speech, test_speech })
    }

    /// The heads that the three stages may use: all that are not held out.
    pub fn heads(&self) -> Vec<&'a Head> {
        self.split.kept.iter().map(|&index| &self.heads[index]).collect()
    }

    /// Stage 1: the accuracy, on each head (row), of a model trained on each head (column).
    ///
    /// # Errors
    /// If training or a checkpoint fails, or the work is cancelled.
    pub fn similarity(&self) -> Result<Similarity, Error> {
        let trainer = self.trainer.for_one_head();
        Ok(trainer.similarity(&self.heads(), &self.training_speech, &self.test_speech)?)
    }

    /// One part of stage 1, left in the workflow's [`folder`](Workflow::folder).
    ///
    /// # Errors
    /// As [`similarity`](Self::similarity), or if the workflow has no folder.
    pub fn similarity_shard(&self, shard: Shard) -> Result<(), Error> {
        let (training, test) = (&self.training_speech, &self.test_speech);
        Ok(self.trainer.for_one_head().similarity_shard(&self.heads(), training, test, shard)?)
    }

    /// Stage 2: clusters `similarity`, which may be your own measure of these [`heads`](Self::heads).
    ///
    /// # Errors
    /// If it names a head that is unknown or held out, or cannot be clustered.
    pub fn cluster(&self, similarity: Similarity) -> Result<Choice, Error> {
        self.indices_of(similarity.names())?;
        let clustering = match self.workflow.recipe.selection.adaptive {
            true => AdaptiveAffinityPropagation::new().fit(similarity.values())?.best.clustering,
            false => AffinityPropagation::new().fit(similarity.values())?,
        };
        let mut choice = Choice::new(similarity, &clustering)?;
        if let Some(centres) = &self.workflow.centres {
            choice.centres.clone_from(centres);
        }
        Ok(choice)
    }

    /// Stage 3: trains one model on the centres, and compares it with other choices of heads.
    ///
    /// # Errors
    /// If a centre is unknown or held out, training or a checkpoint fails, or the work is cancelled.
    pub fn retrain(&self, choice: Choice) -> Result<Outcome, Error> {
        let mut centres = self.indices_of(&choice.centres)?;
        centres.sort_unstable();
        let (model, scores) = comparison::run(self, centres)?;
        Outcome::new(self, choice, model, &scores)
    }

    /// The index of each named head, none of which may be held out.
    fn indices_of(&self, names: &[String]) -> Result<Vec<usize>, CoreError> {
        let indices = indices_of(self.heads, names)?;
        match indices.iter().find(|index| self.split.held_out.contains(index)) {
            Some(&index) => {
                let what = format!("head {}", self.heads[index].name());
                Err(CoreError::invalid(what, "one that the stages may use", "it held out"))
            }
            None => Ok(indices),
        }
    }
}

/// Holds out whole persons, and none of whom a head is a named centre.
fn split_heads(workflow: &Workflow, heads: &[Head], persons: &[usize]) -> Result<Split, Error> {
    let seed = workflow.seed.named("held-out heads");
    let centres = workflow.centres.as_ref().map(|names| indices_of(heads, names)).transpose()?;
    let named: Vec<usize> = centres.into_iter().flatten().map(|i| persons[i]).collect();
    let free: Vec<usize> = (0..heads.len()).filter(|&i| !named.contains(&persons[i])).collect();
    let (others, groups): (Vec<_>, Vec<_>) = free.iter().map(|&i| (&heads[i], persons[i])).unzip();
    let held_out = Split::by_head(others, &groups, workflow.holdout, seed)?.held_out;
    let held_out: Vec<usize> = held_out.iter().map(|&i| free[i]).collect();
    Ok(Split { kept: (0..heads.len()).filter(|i| !held_out.contains(i)).collect(), held_out })
}

/// Training and test speech, by speaker. One speaker's is split by clip, which the results then say.
fn split_speech(speech: &[Clip], seed: Seed) -> Result<[Vec<Clip>; 2], Error> {
    if speech.len() < 2 {
        return Err(
            CoreError::invalid("clips", "at least 2, to test with one", speech.len()).into()
        );
    }
    let seed = seed.named("test speakers");
    let split = if speech.iter().all(|clip| clip.speaker == speech[0].speaker) {
        let alone = |clip: &Clip| Clip { speaker: clip.name.clone(), ..clip.clone() };
        Split::by_speaker(&speech.iter().map(alone).collect::<Vec<_>>(), TEST_SPEECH, seed)?
    } else {
        Split::by_speaker(speech, TEST_SPEECH, seed)?
    };
    Ok([split.kept, split.held_out].map(|side| side.iter().map(|&i| speech[i].clone()).collect()))
}
