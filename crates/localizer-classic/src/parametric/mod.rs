//! Localizers that invert a model of the head: GCC-PHAT, and Raspaud's and Pang's methods.

mod fit;
mod histogram;
mod settings;
mod stream;
mod voter;

pub use settings::{ParametricMethod, ParametricSettings};
pub use stream::ParametricStream;

use binaural_core::{Error, Grid, Stereo};
use binaural_features::Extractor;
use histogram::Cells;
use ndarray::{Array2, ArrayView2};
use std::{fmt, sync::Arc};
use voter::Voter;

/// A fitted [`ParametricMethod`], which [`ParametricSettings::fit`] makes. Cheap to clone.
///
/// It judges only the lateral angle, and answers on the frontal horizon or as near as its grid allows.
#[derive(Clone)]
pub struct Parametric(Arc<Model>);

struct Model {
    settings: ParametricSettings,
    grid: Grid,
    sample_rate: u32,
    coefficients: Array2<f32>,
    extractor: Extractor,
    voter: Voter,
    cells: Cells,
}

impl Parametric {
    /// The model with these [`coefficients`](Self::coefficients).
    ///
    /// # Errors
    /// If a setting is out of range, or the coefficients have the wrong shape or are not finite.
    pub fn from_coefficients(
        settings: &ParametricSettings,
        grid: &Grid,
        sample_rate: u32,
        coefficients: ArrayView2<'_, f32>,
    ) -> Result<Self, Error> {
        settings.check()?;
        let frequencies = settings.frequencies(sample_rate)?;
        if coefficients.dim() != (2, frequencies.len()) {
            let expected = format!("shape [2, {}]", frequencies.len());
            let found = format!("{:?}", coefficients.shape());
            return Err(Error::invalid("coefficients", expected, found));
        }
        if let Some(value) = coefficients.iter().find(|value| !value.is_finite()) {
            return Err(Error::invalid("coefficients", "finite numbers", value));
        }
        Ok(Self(Arc::new(Model {
            settings: *settings,
            grid: grid.clone(),
            sample_rate,
            coefficients: coefficients.to_owned(),
            extractor: settings.features().extractor(sample_rate)?,
            voter: Voter::new(settings, &frequencies, coefficients),
            cells: Cells::new(grid, settings.smoothing),
        })))
    }

    /// All that was fitted: α in decibels in the first row and β in the second, with a column for each
    /// frequency above 0 Hz. GCC-PHAT has the bare sphere's, α = 0 and β = 1, in one column.
    pub fn coefficients(&self) -> Array2<f32> {
        self.0.coefficients.clone()
    }

    /// A weight for each direction of the grid. The largest is the answer. All are 0 if the signal
    /// is silent or shorter than a frame.
    ///
    /// # Errors
    /// If the signal has another sample rate or is not finite.
    pub fn weights(&self, signal: &Stereo) -> Result<Vec<f32>, Error> {
        if signal.sample_rate() != self.0.sample_rate {
            return Err(Error::invalid("sample rate", self.0.sample_rate, signal.sample_rate()));
        }
        let mut stream = self.stream();
        stream.push(signal.left(), signal.right())?;
        Ok(stream.weights())
    }

    /// Starts on a signal that arrives in blocks.
    pub fn stream(&self) -> ParametricStream {
        ParametricStream::new(Arc::clone(&self.0))
    }
}

impl PartialEq for Parametric {
    fn eq(&self, Self(other): &Self) -> bool {
        let Model { settings, grid, sample_rate, coefficients, .. } = &*self.0;
        (settings, grid, sample_rate, coefficients)
            == (&other.settings, &other.grid, &other.sample_rate, &other.coefficients)
    }
}

impl fmt::Debug for Parametric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parametric").field("settings", &self.0.settings).finish_non_exhaustive()
    }
}
