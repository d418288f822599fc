//! The traits through which features and learners plug into the workflow.

use crate::{Error, Progress, Seed, Stereo};
use ndarray::{Array2, ArrayView2};

/// Turns ear signals into rows of numbers: one per frame, or one for the whole signal.
pub trait FeatureExtractor: Send + Sync {
    /// The sample rate, in hertz, that signals must have.
    fn sample_rate(&self) -> u32;

    /// The length of a row.
    fn dimension(&self) -> usize;

    /// The rows of `signal`; none if it is too short for one.
    ///
    /// # Errors
    /// If the signal has another sample rate.
    fn extract(&self, signal: &Stereo) -> Result<Array2<f32>, Error>;
}

/// Rows of features, each with its class.
#[derive(Clone, Copy, Debug)]
pub struct Examples<'a> {
    features: ArrayView2<'a, f32>,
    labels: &'a [u32],
    classes: usize,
}

impl<'a> Examples<'a> {
    /// Pairs each row of `features` with a label below `classes`.
    ///
    /// # Errors
    /// If the counts differ, a label is too large or a feature is not finite.
    pub fn new(
        features: ArrayView2<'a, f32>,
        labels: &'a [u32],
        classes: usize,
    ) -> Result<Self, Error> {
        if labels.len() != features.nrows() {
            let expected = format!("{}, one per row", features.nrows());
            return Err(Error::invalid("labels", expected, labels.len()));
        }
        if let Some(label) = labels.iter().find(|&&label| label as usize >= classes) {
            return Err(Error::invalid("label", format!("a class below {classes}"), label));
        }
        if !features.fold(true, |finite, value| finite & value.is_finite()) {
            return Err(Error::invalid("features", "finite numbers", "NaN or infinity"));
        }
        Ok(Self { features, labels, classes })
    }

    /// One row per example.
    pub fn features(&self) -> ArrayView2<'a, f32> {
        self.features
    }

    /// The class of each row.
    pub fn labels(&self) -> &'a [u32] {
        self.labels
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }
}

/// Fits a [`Classifier`] to examples.
pub trait Learner: Send + Sync {
    /// What it makes.
    type Classifier: Classifier;

    /// Learns from `training`. `validation`, if given, may only decide when to stop or what to keep.
    /// The result must depend on `seed` and not on the number of threads.
    ///
    /// # Errors
    /// If the examples or the learner's settings are unusable, or `progress` cancels.
    fn fit(
        &self,
        training: Examples<'_>,
        validation: Option<Examples<'_>>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Self::Classifier, Error>;
}

/// Gives each row of features a probability for each class.
pub trait Classifier: Send + Sync {
    /// One row of probabilities per row of `features`.
    ///
    /// # Errors
    /// If the rows are not as long as those it was fitted to.
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>, Error>;
}
