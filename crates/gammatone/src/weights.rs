//! The filterbank applied to a power spectrum.

use crate::{
    Error, Filterbank,
    cascade::LANES,
    design::Design,
    error::{check_length, check_range},
    framer::MAX_FRAME_LEN,
};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::sync::Arc;

/// Bins where a filter is more than 60 dB below its peak are left out.
const CUTOFF: f64 = 1e-6;

/// The bins that [`weighted_sum`] takes in one step: two vectors, whose additions overlap.
const STEP: usize = 2 * LANES;

/// The power responses of a [`Filterbank`] at the bins of an FFT, down to -60 dB: the cheap way to
/// band energies for those who already have a spectrum.
#[derive(Clone, Debug)]
pub struct SpectralWeights {
    bins: usize,
    bands: Arc<[Band]>,
}

#[derive(Debug)]
struct Band {
    first_bin: usize,
    weights: Vec<f32>,
}

impl SpectralWeights {
    /// The weights for transforms of `fft_size` samples.
    ///
    /// # Errors
    /// Unless `fft_size` is from 1 to 2²².
    pub fn new(bank: &Filterbank, fft_size: usize) -> Result<Self, Error> {
        check_range("FFT size", fft_size, 1..=MAX_FRAME_LEN)?;
        let delay = |bin| Design::delay(bin as f64 / fft_size as f64);
        let delays: Vec<_> = (0..=fft_size / 2).map(delay).collect();
        let band = |design: &Design| {
            Band::new(
                &delays.iter().map(|&z| design.at(z).norm_sqr()).collect::<Vec<_>>(),
                fft_size,
            )
        };
        let bands = bank.designs().iter().map(band).collect();
        Ok(Self { bins: fft_size / 2 + 1, bands })
    }

    /// Writes the energy (the sum of squared samples) that each filter would pass of a frame, given
    /// `|X|²` for bins 0 to `fft_size / 2` of the frame's unscaled transform.
    ///
    /// # Errors
    /// If `power` has not one value per bin, or `energies` not one per channel.
    pub fn apply(&self, power: &[f32], energies: &mut [f32]) -> Result<(), Error> {
        check_length("power spectrum", power.len(), self.bins)?;
        check_length("band energies", energies.len(), self.bands.len())?;
        dispatch!(Level::new(), simd => weigh(simd, &self.bands, power, energies));
        Ok(())
    }
}

impl Band {
    /// From the filter's power gain at each bin.
    fn new(gains: &[f64], fft_size: usize) -> Self {
        let size = fft_size as f64;
        let least = CUTOFF * gains.iter().copied().fold(0.0, f64::max);
        let first = gains.iter().position(|&gain| gain >= least).unwrap_or(0);
        let last = gains.iter().rposition(|&gain| gain >= least).unwrap_or(0);
        // Zeros pad the band to whole steps where the spectrum has room for them.
        let length = (last + 1 - first).next_multiple_of(STEP).min(gains.len());
        let first_bin = first.min(gains.len() - length);
        let weight = |bin: usize| {
            // By Parseval's theorem; every bin but 0 Hz and the Nyquist frequency has a mirror image.
            let images = if bin == 0 || 2 * bin == fft_size { 1.0 } else { 2.0 };
            if gains[bin] >= least { (images * gains[bin] / size) as f32 } else { 0.0 }
        };
        Self { first_bin, weights: (first_bin..first_bin + length).map(weight).collect() }
    }
}

#[simd]
fn weigh<S: Simd>(simd: S, bands: &[Band], power: &[f32], energies: &mut [f32]) {
    for (band, energy) in bands.iter().zip(energies) {
        let power = &power[band.first_bin..][..band.weights.len()];
        *energy = weighted_sum(simd, &band.weights, power);
    }
}

#[inline(always)]
fn weighted_sum<S: Simd>(simd: S, weights: &[f32], values: &[f32]) -> f32 {
    let ((weights, last_weights), (values, last_values)) =
        (weights.as_chunks::<STEP>(), values.as_chunks::<STEP>());
    let load = |step: &[f32; STEP], part| f32x16::from_slice(simd, &step[part * LANES..][..LANES]);
    let mut sums = [f32x16::splat(simd, 0.0); STEP / LANES];
    for (weights, values) in weights.iter().zip(values) {
        for (part, sum) in sums.iter_mut().enumerate() {
            *sum = load(weights, part).mul_add(load(values, part), *sum);
        }
    }
    let rest: f32 = last_weights.iter().zip(last_values).map(|(w, v)| w * v).sum();
    (sums[0] + sums[1]).reduce_sum() + rest
}
