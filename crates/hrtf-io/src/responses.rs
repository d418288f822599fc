//! The responses that every reader collects before they become a head.

use crate::{Problem, limits};
use binaural_core::{Direction, Grid, Head};
use ndarray::Array3;

/// Impulse responses indexed by measurement, ear and tap, within the limits.
pub(crate) struct Responses {
    pub(crate) taps: Array3<f32>,
    pub(crate) sample_rate: u32,
}

impl Responses {
    pub(crate) fn silent(
        measurements: usize,
        taps: usize,
        sample_rate: u32,
    ) -> Result<Self, Problem> {
        limits::ensure_size(measurements, taps)?;
        Ok(Self { taps: Array3::zeros((measurements, 2, taps)), sample_rate })
    }

    /// Each response in turn, left and right alternating.
    pub(crate) fn each_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.taps.rows_mut().into_iter().map(|row| row.into_slice().expect("in standard layout"))
    }

    /// A head that is still to be named.
    pub(crate) fn into_head(
        self,
        directions: impl IntoIterator<Item = Direction>,
    ) -> Result<Head, Problem> {
        Grid::new(directions)
            .and_then(|grid| Head::new("the head", self.sample_rate, grid, self.taps))
            .map_err(Problem::malformed)
    }
}
