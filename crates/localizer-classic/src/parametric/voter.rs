//! From a row of features to votes for a path difference.

use super::{
    ParametricMethod, ParametricSettings,
    histogram::{Histogram, MAX_PATH, path_difference},
};
use ndarray::ArrayView2;
use std::f64::consts::TAU;

/// The steps from -1 to 1 in the table of sines. The level difference is far rougher than one step.
const SINE_STEPS: usize = 512;

pub(super) enum Voter {
    /// One vote, from the delay at the end of the mean GCC-PHAT row.
    Delay { path_per_ms: f32 },
    /// A vote for each bin of each frame's level and phase differences.
    Bins { bins: Vec<Bin>, path_by_sine: Vec<f32> },
}

/// The model at one frequency.
pub(super) struct Bin {
    /// 1 / α.
    sine_per_decibel: f32,
    /// β f r / c.
    cycles_per_path: f32,
}

impl Voter {
    pub(super) fn new(
        settings: &ParametricSettings,
        frequencies: &[f64],
        coefficients: ArrayView2<'_, f32>,
    ) -> Self {
        let seconds = |column| settings.radius_seconds() * f64::from(coefficients[[1, column]]);
        if settings.method == ParametricMethod::GccPhat {
            return Self::Delay { path_per_ms: (1e-3 / seconds(0)) as f32 };
        }
        let bin = |(column, frequency): (usize, &f64)| Bin {
            sine_per_decibel: coefficients[[0, column]].recip(),
            cycles_per_path: (frequency * seconds(column)) as f32,
        };
        let path = |step| path_difference((2.0 * step as f64 / SINE_STEPS as f64 - 1.0).asin());
        Self::Bins {
            bins: frequencies.iter().enumerate().map(bin).collect(),
            path_by_sine: (0..=SINE_STEPS).map(|step| path(step) as f32).collect(),
        }
    }

    pub(super) fn vote(&self, row: &[f32], histogram: &mut Histogram) {
        // Silence gives a row of zeros.
        if row.iter().all(|&value| value == 0.0) {
            return;
        }
        match self {
            Self::Delay { path_per_ms } => {
                let path = row[row.len() - 1] * path_per_ms;
                histogram.vote(path.clamp(-MAX_PATH as f32, MAX_PATH as f32));
            }
            Self::Bins { bins, path_by_sine } => {
                let (levels, phases) = row.split_at(bins.len());
                for ((bin, level), phase) in bins.iter().zip(levels).zip(phases) {
                    let sine = (level * bin.sine_per_decibel).clamp(-1.0, 1.0);
                    let rough =
                        path_by_sine[((sine + 1.0) * (SINE_STEPS / 2) as f32 + 0.5) as usize];
                    let cycles = phase * TAU.recip() as f32;
                    let wraps = (rough * bin.cycles_per_path - cycles).round();
                    histogram.vote((cycles + wraps) / bin.cycles_per_path);
                }
            }
        }
    }
}
