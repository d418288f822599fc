//! Fitting each kind of classifier to a table of features.

use crate::table::Table;
use binaural_core::{Classifier, Error, Examples, Grid, Learner, Progress, Seed};
use localizer_dnn::{Network, NetworkLearner};
use localizer_runtime::{
    parts::{Axes, Axis, Fitted},
    recipe::Learning,
};
use ndarray::{ArrayView2, s};
use std::{iter::repeat_n, ops::Range, sync::Arc};

/// A user's [`Learner`], whatever its classifier's type.
pub(crate) trait OwnLearner: Send + Sync {
    fn fit_any(&self, lesson: &Lesson<'_>) -> Result<Fitted, Error>;
}

impl<L: Learner<Classifier: 'static>> OwnLearner for L {
    fn fit_any(&self, lesson: &Lesson<'_>) -> Result<Fitted, Error> {
        let classifier: Arc<dyn Classifier> = Arc::new(lesson.teach(self)?);
        Ok(Fitted::Own(classifier))
    }
}

/// What one classifier is to learn.
#[derive(Clone)]
pub(crate) struct Lesson<'a> {
    training: &'a Table,
    validation: Option<&'a Table>,
    grid: &'a Grid,
    bands: usize,
    /// The part of each row that it sees.
    columns: Range<usize>,
    /// The class of each direction.
    classes: Axis,
    seed: Seed,
    progress: Progress,
}

impl<'a> Lesson<'a> {
    /// Telling all directions apart from whole rows, which have `bands` equal parts.
    pub(crate) fn new(
        (training, validation): (&'a Table, Option<&'a Table>),
        grid: &'a Grid,
        bands: usize,
        seed: Seed,
        progress: &Progress,
    ) -> Self {
        let classes = Axis { classes: grid.len(), labels: (0..).take(grid.len()).collect() };
        let (columns, progress) = (0..training.rows.ncols(), progress.clone());
        Self { training, validation, grid, bands, columns, classes, seed, progress }
    }

    pub(crate) fn learn(&self, learning: &Learning) -> Result<Fitted, Error> {
        Ok(match learning {
            Learning::Network(learner) => Fitted::Network(self.teach_network(learner)?),
            Learning::BandNetworks(learner) => Fitted::BandNetworks(self.teach_bands(learner)?),
            Learning::Forest(learner) => Fitted::Forest(self.teach(learner)?),
            Learning::Split { lateral, polar } => {
                let axes = Axes::of(self.grid);
                let along = |axis: &Axis, name| Self {
                    classes: axis.clone(),
                    seed: self.seed.named(name),
                    ..self.clone()
                };
                let lateral = along(&axes.lateral, "lateral").learn(lateral)?.into();
                let polar = along(&axes.polar, "polar").learn(polar)?.into();
                Fitted::Split { axes, lateral, polar }
            }
            Learning::Parametric(_) | Learning::Robust(_) => {
                return Err(Error::invalid("learner", "one that takes features", "another kind"));
            }
        })
    }

    fn teach<L: Learner + ?Sized>(&self, learner: &L) -> Result<L::Classifier, Error> {
        let labels = self.row_labels(self.training);
        let validation = self.validation.map(|table| (table, self.row_labels(table)));
        let validation = validation.as_ref().map(|(table, labels)| self.examples(table, labels));
        let training = self.examples(self.training, &labels)?;
        learner.fit(training, validation.transpose()?, self.seed, &self.progress)
    }

    fn teach_network(&self, learner: &NetworkLearner) -> Result<Network, Error> {
        let Some(validation) = self.validation else { return self.teach(learner) };
        let labels = self.row_labels(self.training);
        let judge = |network: &Network| self.accuracy(network, validation);
        learner.fit_judged(
            self.examples(self.training, &labels)?,
            &judge,
            self.seed,
            &self.progress,
        )
    }

    fn teach_bands(&self, learner: &NetworkLearner) -> Result<Vec<Network>, Error> {
        let width = self.columns.len() / self.bands;
        let bands: Vec<usize> = (0..self.bands).collect();
        crate::in_turns(&bands, "Training a network per band", &self.progress, |&band| {
            let columns = band * width..(band + 1) * width;
            let (seed, progress) = (self.seed.nth(band), Progress::default());
            Self { columns, seed, progress, ..self.clone() }.teach_network(learner)
        })
    }

    /// The share of whole signals that `network` gets right, which is what it will be judged by.
    fn accuracy(&self, network: &Network, table: &Table) -> Result<f64, Error> {
        let mut right = 0;
        for (rows, direction) in table.signals() {
            let mean = network.mean_probabilities(self.seen(rows))?;
            let truth = mean[self.classes.labels[direction as usize] as usize];
            right += usize::from(mean.iter().all(|&probability| probability <= truth));
        }
        Ok(right as f64 / table.labels.len() as f64)
    }

    fn row_labels(&self, table: &Table) -> Vec<u32> {
        let class = |direction: &u32| self.classes.labels[*direction as usize];
        let signals = table.labels.iter().map(class).zip(&table.lengths);
        signals.flat_map(|(class, &rows)| repeat_n(class, rows)).collect()
    }

    fn examples<'t>(&self, table: &'t Table, labels: &'t [u32]) -> Result<Examples<'t>, Error> {
        Examples::new(self.seen(table.rows.view()), labels, self.classes.classes)
    }

    fn seen<'t>(&self, rows: ArrayView2<'t, f32>) -> ArrayView2<'t, f32> {
        rows.slice_move(s![.., self.columns.clone()])
    }
}
