//! A parametric localizer on a signal that arrives in blocks.

use super::{Model, histogram::Histogram, voter::Voter};
use binaural_core::Error;
use binaural_features::Stream;
use std::{fmt, sync::Arc};

/// Gathers the evidence of blocks of any size in constant memory.
/// [`Parametric::stream`](crate::Parametric::stream) makes one.
pub struct ParametricStream {
    model: Arc<Model>,
    features: Stream,
    histogram: Histogram,
}

impl ParametricStream {
    pub(super) fn new(model: Arc<Model>) -> Self {
        Self { features: model.extractor.stream(), histogram: Histogram::new(), model }
    }

    /// Takes the next block of each ear, at the model's sample rate.
    ///
    /// # Errors
    /// If their lengths differ or a sample is not finite.
    pub fn push(&mut self, left: &[f32], right: &[f32]) -> Result<(), Error> {
        match &self.model.voter {
            Voter::Delay { .. } => self.features.feed(left, right),
            voter => self.features.push(left, right, |row| voter.vote(row, &mut self.histogram)),
        }
    }

    /// [`Parametric::weights`](crate::Parametric::weights) of all blocks so far.
    pub fn weights(&mut self) -> Vec<f32> {
        if let Voter::Delay { .. } = self.model.voter
            && let Some(mean) = self.features.row()
        {
            self.histogram.clear();
            self.model.voter.vote(mean, &mut self.histogram);
        }
        self.model.cells.weights(&self.histogram)
    }

    /// Starts a new signal.
    pub fn reset(&mut self) {
        self.features.reset();
        self.histogram.clear();
    }
}

impl fmt::Debug for ParametricStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParametricStream").finish_non_exhaustive()
    }
}
