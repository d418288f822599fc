//! Plain, slow measurements, and the inputs that the tests share.

use binaural_core::{Direction, Grid, Head, Mono, Seed, Stereo};
use binaural_synth::simulated_heads;
use ndarray::Array3;
use rustfft::num_complex::Complex64;
use std::f64::consts::TAU;

pub(crate) const RATE: u32 = 16_000;

pub(crate) fn at(azimuth: f64, elevation: f64) -> Direction {
    Direction::from_azimuth_elevation(azimuth, elevation)
}

pub(crate) fn head_on(grid: &Grid) -> Head {
    simulated_heads(1, grid, RATE, Seed(1)).unwrap().remove(0)
}

/// Two bare microphones, `lag` samples of sound apart, with delays rounded to whole samples.
pub(crate) fn microphones(lag: usize) -> Head {
    let grid = Grid::sphere(500);
    let mut responses = Array3::zeros((grid.len(), 2, 2 * lag + 1));
    for (i, direction) in grid.iter().enumerate() {
        responses[[i, 0, lag]] = 1.0;
        responses[[i, 1, (lag as f64 * (1.0 + direction.vector()[1])).round() as usize]] = 1.0;
    }
    Head::new("microphones", RATE, grid, responses).unwrap()
}

pub(crate) fn mono(samples: impl IntoIterator<Item = f32>) -> Mono {
    Mono { samples: samples.into_iter().collect(), sample_rate: RATE }
}

pub(crate) fn energy(samples: &[f32]) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum()
}

pub(crate) fn decibels(energy_ratio: f64) -> f64 {
    10.0 * energy_ratio.log10()
}

/// The Fourier transform at one frequency, in cycles per sample.
pub(crate) fn spectrum(samples: &[f32], frequency: f64) -> Complex64 {
    let term =
        |(n, &x): (usize, &f32)| Complex64::from_polar(x.into(), -TAU * frequency * n as f64);
    samples.iter().enumerate().map(term).sum()
}

pub(crate) fn largest_difference(a: &Stereo, b: &Stereo) -> f32 {
    assert_eq!((a.len(), a.sample_rate()), (b.len(), b.sample_rate()));
    let pairs = a.ears().into_iter().flatten().zip(b.ears().into_iter().flatten());
    pairs.map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap_or(0.0)
}
