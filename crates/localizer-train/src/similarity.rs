//! Stage 1: how well a model of each head does on every other.

use crate::{
    Error, RunFolder, Stimuli, Trainer, accuracy_metric, evaluate, identity::short_digest,
    in_turns, test_directions,
};
use binaural_core::{Clip, Error as CoreError, Grid, Head, Progress};
use binaural_eval::Similarity;
use localizer_runtime::Model;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// One of several equal parts of stage 1, for a process of its own.
///
/// It is written `I/N`. Part N is part 0, so both 1 to N and 0 to N - 1 name all parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count`.
    ///
    /// # Errors
    /// If `count` is 0 or below `index`.
    pub fn new(index: usize, count: usize) -> Result<Self, Error> {
        if count == 0 || index > count {
            return Err(not_a_shard(&format!("{index}/{count}")));
        }
        Ok(Self { index: index % count, count })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        numbers.map_or_else(|| Err(not_a_shard(text)), |(index, count)| Self::new(index, count))
    }
}

fn not_a_shard(found: &str) -> Error {
    CoreError::invalid("shard", "I/N with I from 1 to N", found).into()
}

/// The accuracy of some heads' models on one head.
#[derive(Serialize, Deserialize)]
struct Scores {
    tested_on: usize,
    trained_on: Vec<(usize, f64)>,
}

impl Trainer {
    /// A model for each head, trained on that head alone.
    ///
    /// # Errors
    /// As [`fit`](Self::fit).
    pub fn one_head_models(&self, heads: &[&Head], speech: &[Clip]) -> Result<Vec<Model>, Error> {
        let material = self.prepare(speech)?;
        in_turns(heads, "Training a model per head", &self.progress, |&head| {
            let trainer = self.clone().seed(self.seed.named(head.name()));
            trainer.progress(Progress::default()).fit_with(&[head], &material)
        })
    }

    /// Trains a model per head on the `training` speech, and tests each on every head with the
    /// `test` speech. A row is a head tested on, and a column a head trained on.
    ///
    /// It holds the models, and one head's features per thread.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if two heads have one name.
    pub fn similarity(
        &self,
        heads: &[&Head],
        training: &[Clip],
        test: &[Clip],
    ) -> Result<Similarity, Error> {
        let names: Vec<String> = heads.iter().map(|head| head.name().to_owned()).collect();
        // The names are checked before the work, not after it.
        Similarity::new(names.clone(), Array2::zeros((heads.len(), heads.len())))?;
        Ok(Similarity::new(names, self.score_columns(heads, [training, test], Shard::WHOLE)?)?)
    }

    /// Does one part of [`similarity`](Self::similarity), for a later call of it to find in the
    /// trainer's [`folder`](Self::folder). Several processes may do their parts at once.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if the trainer has no folder.
    pub fn similarity_shard(
        &self,
        heads: &[&Head],
        training: &[Clip],
        test: &[Clip],
        shard: Shard,
    ) -> Result<(), Error> {
        if self.folder.is_none() {
            return Err(CoreError::invalid("a shard", "a folder for its results", "none").into());
        }
        self.score_columns(heads, [training, test], shard).map(drop)
    }

    /// The matrix with at least the columns of `shard` filled in, and NaN where it is not.
    fn score_columns(
        &self,
        heads: &[&Head],
        [training, test]: [&[Clip]; 2],
        shard: Shard,
    ) -> Result<Array2<f64>, Error> {
        let grids = heads.iter().map(|head| test_directions(&self.recipe, head));
        let grids: Vec<Grid> = grids.collect::<Result<_, _>>()?;
        let section = format!("scores-{}", self.checkpoint_name(heads, &[training, test]));
        let folder = self.folder.as_ref().map(|folder| folder.section(&section));
        let mut matrix = Array2::from_elem((heads.len(), heads.len()), f64::NAN);
        enter(&mut matrix, folder.as_ref().map_or(Ok(Vec::new()), RunFolder::all_cached)?);

        let columns = (shard.index..heads.len()).step_by(shard.count);
        let columns: Vec<usize> = columns.filter(|&k| matrix.column(k).sum().is_nan()).collect();
        let trained_on: Vec<&Head> = columns.iter().map(|&k| heads[k]).collect();
        let models = self.one_head_models(&trained_on, training)?;
        let (signals, rate) = (&self.recipe.data.test, self.recipe.sample_rate);
        let stimuli = Stimuli::new(test, signals, rate, self.seed.named("test"))?;
        let metric = accuracy_metric(&self.recipe);

        let score_row = |&row: &usize| {
            let open = columns.iter().zip(&models).filter(|&(&k, _)| matrix[[row, k]].is_nan());
            let (columns, models): (Vec<usize>, Vec<&Model>) = open.unzip();
            let name = format!("{row}-{}", short_digest(format!("{columns:?}").as_bytes()));
            let score = || {
                let trials = evaluate(&models, heads[row], &grids[row], &stimuli)?;
                let accuracies = trials.iter().map(|trials| metric.of(trials) / 100.0);
                Ok(Scores {
                    tested_on: row,
                    trained_on: columns.into_iter().zip(accuracies).collect(),
                })
            };
            match &folder {
                Some(folder) => folder.cached::<_, Error>(&name, score),
                None => score(),
            }
        };
        let is_open = |row: &usize| columns.iter().any(|&k| matrix[[*row, k]].is_nan());
        let rows: Vec<usize> = (0..heads.len()).filter(is_open).collect();
        let scores = in_turns(&rows, "Testing each on every head", &self.progress, score_row)?;
        enter(&mut matrix, scores);
        Ok(matrix)
    }
}

fn enter(matrix: &mut Array2<f64>, scores: Vec<Scores>) {
    for Scores { tested_on, trained_on } in scores {
        for (column, accuracy) in trained_on {
            if let Some(cell) = matrix.get_mut([tested_on, column]) {
                *cell = accuracy;
            }
        }
    }
}
