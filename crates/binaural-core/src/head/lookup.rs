//! A head's responses by direction.

use super::{
    Head,
    delay::{add_delayed, correlate, onset, peak_from_middle, samples},
    neighbours,
};
use crate::{Direction, Error, Grid, Stereo};
use ndarray::Array3;

/// How far, in seconds, an ear's delay may differ between neighbours once their onsets are aligned.
const MAX_NEIGHBOUR_LAG: f64 = 0.4e-3;

/// The longest interaural delay that is looked for, in seconds. People reach about 0.8 ms.
const MAX_INTERAURAL_DELAY: f64 = 1.2e-3;

/// Half the length, in seconds, of a triangular low-pass whose first zero is at 3 kHz.
const SMOOTHING: f64 = 1.0 / 3000.0;

impl Head {
    /// The responses from `direction`.
    ///
    /// They are the measurement within 0.1°, if there is one: of several, the first at the greatest
    /// distance. Otherwise they are interpolated between the two or three measurements that surround
    /// the direction, with each ear's delays aligned first. That takes a grid, or a single ring,
    /// with steps of up to about 35°, and reaches no more than 1° past its edge.
    ///
    /// # Errors
    /// [`Error::Unmeasured`], which names the nearest measurement.
    pub fn response_at(&self, direction: Direction) -> Result<Stereo, Error> {
        let [mut left, mut right] = [0, 1].map(|_| vec![0.0; self.taps()]);
        self.fill(direction, [&mut left, &mut right])?;
        Stereo::new(left, right, self.sample_rate)
    }

    /// Whether [`response_at`](Self::response_at) has an answer for `direction`.
    pub fn covers(&self, direction: Direction) -> bool {
        neighbours::weights(&self.directions, self.distances(), direction).is_some()
    }

    /// The same head with exactly the directions of `grid`, each from
    /// [`response_at`](Self::response_at).
    ///
    /// # Errors
    /// If the head lacks one of them.
    pub fn on_grid(&self, grid: &Grid) -> Result<Self, Error> {
        let mut taps = vec![0.0; grid.len() * 2 * self.taps()];
        for (pair, &direction) in taps.chunks_exact_mut(2 * self.taps()).zip(grid.iter()) {
            self.fill(direction, pair.split_at_mut(self.taps()).into())?;
        }
        let responses = Array3::from_shape_vec((grid.len(), 2, self.taps()), taps);
        let head = Self::new(
            &self.name,
            self.sample_rate,
            grid.clone(),
            responses.map_err(Error::other)?,
        )?;
        Ok(Self { path: self.path.clone(), ..head })
    }

    /// The seconds by which the left ear leads the right in one measurement: the peak of the
    /// cross-correlation of the direct sound, below about 1.5 kHz. 0 for silence.
    ///
    /// # Panics
    /// If `measurement` is not an index into [`directions`](Self::directions).
    pub fn interaural_delay(&self, measurement: usize) -> f64 {
        let ears = self.response(measurement);
        let half = samples(SMOOTHING, self.sample_rate);
        let reach = samples(MAX_INTERAURAL_DELAY, self.sample_rate) + half;
        let correlation =
            correlate(ears[0], ears[1], onset(ears), -reach..=reach, self.sample_rate);
        let triangle: Vec<f64> = (-half..=half).map(|lag| (half - lag.abs()) as f64).collect();
        let smooth = |window: &[f64]| window.iter().zip(&triangle).map(|(c, w)| c * w).sum();
        let smoothed: Vec<f64> = correlation.windows(triangle.len()).map(smooth).collect();
        peak_from_middle(&smoothed) / f64::from(self.sample_rate)
    }

    /// Adds the responses from `direction` to `ears`.
    fn fill(&self, direction: Direction, ears: [&mut [f32]; 2]) -> Result<(), Error> {
        let weights = neighbours::weights(&self.directions, self.distances(), direction)
            .ok_or_else(|| self.unmeasured(direction))?;
        let lags: Vec<_> =
            weights.iter().map(|&(other, _)| self.lags(weights[0].0, other)).collect();
        for (ear, output) in ears.into_iter().enumerate() {
            let mean: f64 = weights.iter().zip(&lags).map(|((_, w), lag)| w * lag[ear]).sum();
            for (&(index, weight), lag) in weights.iter().zip(&lags) {
                add_delayed(self.response(index)[ear], mean - lag[ear], weight as f32, output);
            }
        }
        Ok(())
    }

    /// The samples by which each ear of measurement `other` is later than in `reference`.
    fn lags(&self, reference: usize, other: usize) -> [f64; 2] {
        if reference == other {
            return [0.0; 2];
        }
        let [reference, other] = [reference, other].map(|index| self.response(index));
        let start = onset(reference);
        let coarse = onset(other) as isize - start as isize;
        let reach = samples(MAX_NEIGHBOUR_LAG, self.sample_rate);
        [0, 1].map(|ear| {
            let lags = coarse - reach..=coarse + reach;
            let correlation = correlate(reference[ear], other[ear], start, lags, self.sample_rate);
            coarse as f64 + peak_from_middle(&correlation)
        })
    }

    fn unmeasured(&self, wanted: Direction) -> Error {
        let head = self.path().map_or(self.name.clone(), |path| path.display().to_string());
        Error::Unmeasured {
            head,
            wanted,
            nearest: self.directions[self.directions.nearest(wanted)],
        }
    }
}
