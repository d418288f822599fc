//! Labelled data for the learners' cases.

use crate::harness::Inputs;
use anyhow::Result;
use binloc::{Classifier, Examples, Seed, synth::white_noise};
use ndarray::{Array2, aview1};

/// Rows from a Gaussian cloud of unit variance around each class's centre.
pub(super) struct Labelled {
    pub(super) features: Array2<f32>,
    labels: Vec<u32>,
    classes: usize,
}

impl Labelled {
    /// The centres are the same for every seed, and about 10 apart in any dimension.
    pub(super) fn new(rows: usize, dimension: usize, classes: usize, seed: u64) -> Result<Self> {
        let normal = |rows: usize, deviation: f32, seed| {
            let values = white_noise(rows * dimension, 1, seed).samples;
            // White noise has a deviation of 0.1.
            anyhow::Ok(Array2::from_shape_vec((rows, dimension), values)? * (10.0 * deviation))
        };
        let centres = normal(classes, (50.0 / dimension as f32).sqrt(), Seed(0).named("centres"))?;
        let mut features = normal(rows, 1.0, Seed(seed))?;
        for (mut row, centre) in features.outer_iter_mut().zip(centres.outer_iter().cycle()) {
            row += &centre;
        }
        Ok(Self { features, labels: (0..classes as u32).cycle().take(rows).collect(), classes })
    }

    pub(super) fn examples(&self) -> Result<Examples<'_>> {
        Ok(Examples::new(self.features.view(), &self.labels, self.classes)?)
    }

    /// Hands the peer `NAME_features` and `NAME_labels`.
    pub(super) fn share(&self, inputs: &Inputs, name: &str) -> Result<()> {
        inputs.array(&format!("{name}_features"), &self.features)?;
        inputs.array(&format!("{name}_labels"), &aview1(&self.labels))
    }

    /// The share of rows whose label is the first of the most probable classes.
    pub(super) fn accuracy(&self, classifier: &impl Classifier) -> Result<f32> {
        let probabilities = classifier.probabilities(self.features.view())?;
        let correct = probabilities.outer_iter().zip(&self.labels).filter(|&(row, &label)| {
            let highest = row.fold(0f32, |highest, &probability| highest.max(probability));
            row.iter().position(|&probability| probability == highest) == Some(label as usize)
        });
        Ok(correct.count() as f32 / self.labels.len() as f32)
    }
}
