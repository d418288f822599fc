//! From rows of features to a posterior: the mean of the rows' probabilities (Wang et al. 2020,
//! equation 5). Recordings, streams and test sets all come through here.

use crate::{
    Model,
    parts::{Fitted, Method, Scratch},
};
use binaural_core::{Error, FeatureExtractor, Grid, Posterior};
use ndarray::{ArrayView2, Axis};

/// Rows are classified this many at a time, which is fast and keeps the activations in the cache.
const BATCH: usize = 256;

/// Classifies rows, and keeps its memory between calls.
#[derive(Default)]
pub(super) struct Classifying {
    scratch: Scratch,
    probabilities: Vec<f32>,
}

impl Classifying {
    /// Calls `on_row` with each row's probabilities. A row of zeros is a silent frame: it says
    /// nothing of direction, whatever a classifier would make of it, and gives `None`.
    pub(super) fn run(
        &mut self,
        fitted: &Fitted,
        classes: usize,
        rows: ArrayView2<'_, f32>,
        mut on_row: impl FnMut(Option<&[f32]>),
    ) -> Result<(), Error> {
        for batch in rows.axis_chunks_iter(Axis(0), BATCH) {
            fitted.probabilities(batch, classes, &mut self.scratch, &mut self.probabilities)?;
            for (row, probabilities) in batch.outer_iter().zip(self.probabilities.chunks(classes)) {
                on_row(row.iter().any(|&value| value != 0.0).then_some(probabilities));
            }
        }
        Ok(())
    }
}

/// The sum of the probabilities so far, in double precision so that hours of it stay exact.
pub(crate) struct Evidence(Vec<f64>);

impl Evidence {
    pub(super) fn new(classes: usize) -> Self {
        Self(vec![0.0; classes])
    }

    pub(super) fn add(&mut self, probabilities: Option<&[f32]>) {
        let pairs = self.0.iter_mut().zip(probabilities.unwrap_or_default());
        pairs.for_each(|(sum, &probability)| *sum += f64::from(probability));
    }

    pub(super) fn posterior(&self, grid: &Grid) -> Result<Option<Posterior>, Error> {
        unless_silent(grid, self.0.iter().map(|&sum| sum as f32).collect())
    }

    /// The posterior of each of several signals, whose `rows` follow one another.
    pub(crate) fn of_signals(
        model: &Model,
        rows: ArrayView2<'_, f32>,
        lengths: &[usize],
    ) -> Result<Vec<Option<Posterior>>, Error> {
        let Method::Classifier(cues, fitted) = model.method() else {
            return Err(Error::invalid(
                "model",
                "one that classifies features",
                &model.recipe().name,
            ));
        };
        let shape = (lengths.iter().sum(), cues.dimension());
        if rows.dim() != shape {
            let found = format!("{:?}", rows.dim());
            return Err(Error::invalid("shape of the features", format!("{shape:?}"), found));
        }
        let classes = model.grid().len();
        let mut evidence: Vec<_> = lengths.iter().map(|_| Self::new(classes)).collect();
        let mut owners = lengths.iter().enumerate().flat_map(|(i, &n)| std::iter::repeat_n(i, n));
        Classifying::default().run(fitted, classes, rows, |probabilities| {
            evidence[owners.next().expect("the rows were counted")].add(probabilities);
        })?;
        evidence.into_iter().map(|evidence| evidence.posterior(model.grid())).collect()
    }
}

/// The posterior with these weights; `None` if nothing has given any.
pub(super) fn unless_silent(grid: &Grid, weights: Vec<f32>) -> Result<Option<Posterior>, Error> {
    let is_heard = weights.iter().any(|&weight| weight != 0.0);
    is_heard.then(|| Posterior::new(grid.clone(), weights)).transpose()
}
