//! The filterbank against Slaney's and SciPy's, and streams against whole signals.

mod reference;
mod response;
mod settings;
mod slaney;
mod streaming;

use gammatone::Filterbank;

/// The noise of `scripts/feature_reference.py`.
fn noise(samples: usize) -> Vec<f32> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    let states = std::iter::successors(Some(1), next).skip(1).take(samples);
    states.map(|state| (state >> 16) as f32 / 65536.0 - 0.5).collect()
}

/// Two whole vectors of channels, and part of a third.
fn bank() -> Filterbank {
    Filterbank::new(16_000.0, 50.0..=8000.0, 19).unwrap()
}
