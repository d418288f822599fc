//! Preparing one ear's frame: its mean removed, under a window.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The samples that one step of these loops takes. Steps alternate between two sums, so that an
/// addition need not wait for the last.
const STEP: usize = 16;

/// The weighting of a frame's samples, in its periodic form, as `scipy.signal.get_window` gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Window {
    /// All samples count alike.
    Rectangular,
    /// `0.5 - 0.5 cos(2π n / length)`.
    Hann,
    /// `0.54 - 0.46 cos(2π n / length)`.
    Hamming,
}

impl Window {
    pub(crate) fn samples(self, length: usize) -> Vec<f32> {
        let depth = match self {
            Self::Rectangular => 0.0,
            Self::Hann => 0.5,
            Self::Hamming => 0.46,
        };
        let weight = |n: usize| 1.0 - depth - depth * (TAU * n as f64 / length as f64).cos();
        (0..length).map(|n| weight(n) as f32).collect()
    }
}

/// The mean of some values, and the sum of their squares.
#[derive(Clone, Copy)]
pub(crate) struct Moments {
    pub(crate) mean: f32,
    pub(crate) energy: f32,
}

impl Moments {
    /// Of at least one value. The mean of a constant is exact, so that removing it leaves silence.
    pub(crate) fn of(values: &[f32]) -> Self {
        dispatch!(Level::new(), simd => moments(simd, values))
    }
}

/// Writes `(frame - mean) window` to `centred`, and returns its energy.
pub(crate) fn centre(frame: &[f32], mean: f32, window: &[f32], centred: &mut [f32]) -> f32 {
    dispatch!(Level::new(), simd => centre_in_steps(simd, frame, mean, window, centred))
}

#[simd]
fn moments<S: Simd>(simd: S, values: &[f32]) -> Moments {
    let (steps, rest) = values.as_chunks::<STEP>();
    let [mut sums, mut energies] = [[f32x16::splat(simd, 0.0); 2]; 2];
    for step in steps {
        let step = f32x16::load_array_ref(simd, step);
        sums = [sums[1], sums[0] + (step - values[0])];
        energies = [energies[1], step.mul_add(step, energies[0])];
    }
    let (mut sum, mut energy) =
        ((sums[0] + sums[1]).reduce_sum(), (energies[0] + energies[1]).reduce_sum());
    for value in rest {
        sum += value - values[0];
        energy += value * value;
    }
    Moments { mean: values[0] + sum / values.len() as f32, energy }
}

#[simd]
fn centre_in_steps<S: Simd>(
    simd: S,
    frame: &[f32],
    mean: f32,
    window: &[f32],
    centred: &mut [f32],
) -> f32 {
    let ((samples, last_samples), (weights, last_weights)) =
        (frame.as_chunks::<STEP>(), window.as_chunks::<STEP>());
    let (steps, rest) = centred.as_chunks_mut::<STEP>();
    let mut energies = [f32x16::splat(simd, 0.0); 2];
    for ((out, samples), weights) in steps.iter_mut().zip(samples).zip(weights) {
        let step =
            (f32x16::load_array_ref(simd, samples) - mean) * f32x16::load_array_ref(simd, weights);
        step.store_array(out);
        energies = [energies[1], step.mul_add(step, energies[0])];
    }
    let mut energy = (energies[0] + energies[1]).reduce_sum();
    for ((out, sample), weight) in rest.iter_mut().zip(last_samples).zip(last_weights) {
        *out = (sample - mean) * weight;
        energy += *out * *out;
    }
    energy
}
