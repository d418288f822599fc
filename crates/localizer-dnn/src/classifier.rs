//! The network as a classifier: softmax over its outputs.

use crate::{Network, Workspace, network::CHUNK_ROWS, softmax};
use binaural_core::{Classifier, Error, Examples};
use ndarray::{Array2, ArrayView2, Axis};
use std::cell::RefCell;

impl Network {
    /// The mean over the rows of `features` of each class's probability: equation 5 of Wang et al.
    /// 2020, which pools the frames of one sound.
    ///
    /// # Errors
    /// If there are no rows, or they have the wrong length or are not finite.
    pub fn mean_probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Vec<f32>, Error> {
        if features.nrows() == 0 {
            return Err(Error::invalid("features", "at least one row", "none"));
        }
        let mut totals = vec![0.0; self.outputs()];
        self.classify_rows(features, &mut |_, probabilities| {
            totals.iter_mut().zip(probabilities).for_each(|(total, &p)| *total += f64::from(p));
        })?;
        Ok(totals.iter().map(|total| (total / features.nrows() as f64) as f32).collect())
    }

    /// The share of examples whose label is more probable than any other class.
    pub(crate) fn accuracy(&self, examples: Examples<'_>) -> Result<f64, Error> {
        let mut correct = 0;
        self.classify_rows(examples.features(), &mut |row, probabilities| {
            let truth = probabilities[examples.labels()[row] as usize];
            correct += usize::from(probabilities.iter().filter(|&&p| p >= truth).count() == 1);
        })?;
        Ok(correct as f64 / examples.labels().len() as f64)
    }

    /// Calls `visit` with the number and the probabilities of each row.
    fn classify_rows(
        &self,
        features: ArrayView2<'_, f32>,
        visit: &mut dyn FnMut(usize, &[f32]),
    ) -> Result<(), Error> {
        thread_local! {
            /// Kept between calls, since a short sound takes less time than fresh memory does.
            static WORKSPACE: RefCell<Workspace> = RefCell::default();
        }
        self.check_columns(features.ncols())?;
        WORKSPACE.with_borrow_mut(|workspace| {
            for (chunk, rows) in features.axis_chunks_iter(Axis(0), CHUNK_ROWS).enumerate() {
                let rows = rows.as_standard_layout();
                let outputs = self.forward(rows.as_slice().expect("standard layout"), workspace)?;
                for (row, values) in outputs.chunks_exact_mut(self.outputs()).enumerate() {
                    softmax(values);
                    visit(chunk * CHUNK_ROWS + row, values);
                }
            }
            Ok(())
        })
    }
}

impl Classifier for Network {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>, Error> {
        let mut values = Vec::with_capacity(features.nrows() * self.outputs());
        self.classify_rows(features, &mut |_, row| values.extend_from_slice(row))?;
        Array2::from_shape_vec((features.nrows(), self.outputs()), values).map_err(Error::other)
    }
}
