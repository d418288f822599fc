//! Votes for a path difference, and the weights that they give a grid.
//!
//! The path difference is θ + sin θ: how much farther, in radii, sound goes to the right ear of a
//! sphere than to the left.

use binaural_core::{Direction, Grid};
use std::f64::consts::FRAC_PI_2;

/// The path difference of a source to one side.
pub(super) const MAX_PATH: f64 = FRAC_PI_2 + 1.0;
/// Odd, so that one bin is centred straight ahead, where it is 0.14° wide.
const BINS: usize = 1025;
const BIN_WIDTH: f64 = 2.0 * MAX_PATH / (BINS - 1) as f64;

/// The path difference at a lateral angle in radians.
pub(super) fn path_difference(lateral: f64) -> f64 {
    lateral + lateral.sin()
}

/// The inverse of [`path_difference`], by Newton's method.
fn lateral_angle(path: f64) -> f64 {
    (0..6)
        .fold(path / 2.0, |angle, _| angle - (path_difference(angle) - path) / (1.0 + angle.cos()))
}

#[derive(Clone)]
pub(super) struct Histogram(Vec<u64>);

impl Histogram {
    pub(super) fn new() -> Self {
        Self(vec![0; BINS])
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Counts a vote, unless it is beyond what a head can give, or NaN.
    pub(super) fn vote(&mut self, path: f32) {
        let position = path * BIN_WIDTH.recip() as f32 + BINS as f32 / 2.0;
        if (0.0..BINS as f32).contains(&position) {
            self.0[position as usize] += 1;
        }
    }
}

/// How the bins of a histogram fall on a grid.
pub(super) struct Cells {
    /// For each bin, the nearest direction to its point on the frontal horizon.
    nearest: Vec<usize>,
    directions: usize,
    /// A Gaussian, by the distance in bins.
    kernel: Vec<f64>,
}

impl Cells {
    pub(super) fn new(grid: &Grid, smoothing_degrees: f64) -> Self {
        let lateral = |bin: usize| lateral_angle(bin as f64 * BIN_WIDTH - MAX_PATH).to_degrees();
        let nearest = |bin| grid.nearest(Direction::from_lateral_polar(lateral(bin), 0.0));
        let deviation = path_difference(smoothing_degrees.to_radians()) / BIN_WIDTH;
        let gaussian = |distance: usize| (-0.5 * (distance as f64 / deviation).powi(2)).exp();
        Self {
            nearest: (0..BINS).map(nearest).collect(),
            directions: grid.len(),
            kernel: (0..=(4.0 * deviation) as usize).map(gaussian).collect(),
        }
    }

    /// The highest point of the smoothed histogram in each direction's cell. Its sum there would
    /// favour wide cells, and so move the peak.
    pub(super) fn weights(&self, Histogram(votes): &Histogram) -> Vec<f32> {
        let reach = self.kernel.len() - 1;
        let mut smoothed = [0.0; BINS];
        for (bin, &count) in votes.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let first = bin.saturating_sub(reach);
            for (other, sum) in (first..=bin + reach).zip(&mut smoothed[first..]) {
                *sum += count as f64 * self.kernel[other.abs_diff(bin)];
            }
        }
        let mut weights = vec![0f32; self.directions];
        for (&direction, height) in self.nearest.iter().zip(smoothed) {
            weights[direction] = weights[direction].max(height as f32);
        }
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spheres_equation_is_inverted_everywhere() {
        for angle in (-90..=90).map(|degrees| f64::from(degrees).to_radians()) {
            assert!((lateral_angle(path_difference(angle)) - angle).abs() < 1e-12);
        }
    }
}
