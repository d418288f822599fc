//! Against `scripts/feature_reference.py`.

use crate::{bank, noise};
use gammatone::{Cochleagram, Gtcc, Mode, Rectification};
use ndarray::Array2;
use std::collections::HashMap;

fn assert_agrees(name: &str, ours: &Array2<f32>, tolerance: f32) {
    let all: HashMap<String, (usize, usize, Vec<f32>)> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    let (length, stride, expected) = &all[name];
    assert_eq!(ours.len(), *length, "{name}");
    let errors = ours.iter().step_by(*stride).zip(expected).map(|(a, b)| (a - b).abs());
    let worst = errors.max_by(f32::total_cmp).unwrap();
    assert!(worst < tolerance, "{name} is off by {worst}");
}

fn cochleagram(mode: Mode) -> Cochleagram {
    Cochleagram::new(&bank(), 400, 160, mode).unwrap()
}

#[test]
fn subbands_agree_with_sosfilt() {
    assert_agrees("subbands", &bank().filter(&noise(2000)), 2e-5);
}

#[test]
fn cochleagrams_agree_with_numpy() {
    for (name, mode) in
        [("full-wave", Mode::FullWave), ("rms", Mode::Rms), ("fft-weighted", Mode::FftWeighted)]
    {
        assert_agrees(name, &cochleagram(mode).compute(&noise(2000)), 5e-6);
    }
}

#[test]
fn coefficients_agree_with_scipy() {
    for (name, rectification) in
        [("gtcc-cube-root", Rectification::CubeRoot), ("gtcc-log", Rectification::Log)]
    {
        let gtcc = Gtcc::new(cochleagram(Mode::FullWave), 13, rectification).unwrap();
        assert_agrees(name, &gtcc.compute(&noise(2000)), 1e-4);
    }
}

#[test]
fn the_fft_weighted_mode_estimates_the_rms_of_channels_that_it_resolves() {
    let signal = noise(160_000);
    let levels = |mode| Cochleagram::new(&bank(), 1600, 400, mode).unwrap().compute(&signal);
    let power = |mode| levels(mode).pow2().sum_axis(ndarray::Axis(0));
    let decibels = 10.0 * (power(Mode::FftWeighted) / power(Mode::Rms)).log10();
    assert!(decibels.iter().all(|difference| difference.abs() < 0.25), "{decibels}");
}
