//! The auto- and cross-spectra of a frame, from one FFT for both ears.

use crate::{
    frame::{Moments, centre},
    math::{DYNAMIC_RANGE, level_difference, normaliser},
};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use rustfft::{Fft, FftPlanner, num_complex::Complex32};
use std::{ops::Range, sync::Arc};

/// The smallest even size of at least `length` that is mostly a power of two, and so fast.
pub(crate) fn fast_fft_size(length: usize) -> usize {
    let size = |odd: usize| odd * length.div_ceil(odd).next_power_of_two().max(2);
    size(1).min(size(3)).min(size(9))
}

/// A frame's unscaled spectra, from 0 Hz to the Nyquist frequency.
#[derive(Clone, Debug)]
pub(crate) struct Spectra {
    /// `|L|²` and `|R|²`.
    pub(crate) power: [Vec<f32>; 2],
    /// The real and the imaginary part of `L R*`.
    pub(crate) cross: [Vec<f32>; 2],
    /// Of each ear's windowed samples, which is also the mean of `power` over the whole FFT.
    pub(crate) energy: [f32; 2],
}

impl Spectra {
    /// The factor that turns `cross` into the spectrum of the normalised cross-correlation.
    pub(crate) fn normaliser(&self) -> f32 {
        normaliser(self.energy[0]) * normaliser(self.energy[1])
    }

    /// Writes the level difference of each of `bins`, in decibels.
    pub(crate) fn level_differences(&self, bins: Range<usize>, differences: &mut [f32]) {
        let [left, right] = self.power.each_ref().map(|power| &power[bins.clone()]);
        let scale = self.energy[0] + self.energy[1];
        dispatch!(Level::new(), simd => level_differences(simd, left, right, scale, differences));
    }

    /// Writes the phase difference of each of `bins` as a unit vector, or 0 where there is no sound:
    /// first all real parts, then all imaginary ones.
    pub(crate) fn phasors(&self, bins: Range<usize>, phasors: &mut [f32]) {
        let (real, imaginary) = phasors.split_at_mut(bins.len());
        let [re, im] = self.cross.each_ref().map(|part| &part[bins.clone()]);
        let scale = self.normaliser();
        dispatch!(Level::new(), simd => unit_vectors(simd, re, im, scale, real, imaginary));
    }
}

/// Transforms frames of two ears without allocating. Clones share the plan.
#[derive(Clone)]
pub(crate) struct StereoFft {
    fft: Arc<dyn Fft<f32>>,
    window: Arc<[f32]>,
    centred: [Vec<f32>; 2],
    /// One longer than the FFT, so that bin 0 can be repeated as its own mirror image.
    buffer: Vec<Complex32>,
    scratch: Vec<Complex32>,
    spectra: Spectra,
}

impl StereoFft {
    /// For frames as long as `window`, padded with zeros to an even `size`.
    pub(crate) fn new(window: Vec<f32>, size: usize) -> Self {
        let fft = FftPlanner::new().plan_fft_forward(size);
        let pair = |length| [vec![0.0; length], vec![0.0; length]];
        Self {
            centred: pair(window.len()),
            window: window.into(),
            buffer: vec![Complex32::ZERO; size + 1],
            scratch: vec![Complex32::ZERO; fft.get_inplace_scratch_len()],
            spectra: Spectra {
                power: pair(size / 2 + 1),
                cross: pair(size / 2 + 1),
                energy: [0.0; 2],
            },
            fft,
        }
    }

    /// The spectra of a frame, with each ear's mean removed before the window is applied.
    pub(crate) fn transform(&mut self, frame: [&[f32]; 2]) -> &Spectra {
        let energy = [0, 1].map(|ear| {
            centre(frame[ear], Moments::of(frame[ear]).mean, &self.window, &mut self.centred[ear])
        });
        // The ears enter at equal energy, so that neither drowns in the other's rounding noise.
        let ([left, right], size) = (&self.centred, self.fft.len());
        let gains = energy.map(normaliser);
        dispatch!(Level::new(), simd => pack(simd, left, right, gains, &mut self.buffer));
        self.fft.process_with_scratch(&mut self.buffer[..size], &mut self.scratch);
        self.buffer[size] = self.buffer[0];
        self.spectra.energy = energy;
        let Spectra { power: [left, right], cross: [re, im], .. } = &mut self.spectra;
        dispatch!(Level::new(), simd => unpack(simd, &self.buffer, energy, left, right, re, im));
        &self.spectra
    }
}

/// Makes the left ear the real part of one signal, and the right ear the imaginary part.
#[simd]
fn pack<S: Simd>(_: S, left: &[f32], right: &[f32], gains: [f32; 2], packed: &mut [Complex32]) {
    let (samples, padding) = packed.split_at_mut(left.len());
    for ((out, left), right) in samples.iter_mut().zip(left).zip(right) {
        *out = Complex32::new(left * gains[0], right * gains[1]);
    }
    padding.fill(Complex32::ZERO);
}

/// Separates the ears by symmetry: `2 L(k) = Z(k) + Z*(-k)` and `2i R(k) = Z(k) - Z*(-k)`.
#[simd]
fn unpack<S: Simd>(
    _: S,
    packed: &[Complex32],
    energy: [f32; 2],
    left_power: &mut [f32],
    right_power: &mut [f32],
    real: &mut [f32],
    imaginary: &mut [f32],
) {
    let bins = left_power.len();
    let (right_power, real) = (&mut right_power[..bins], &mut real[..bins]);
    let imaginary = &mut imaginary[..bins];
    let (lower, upper) = (&packed[..bins], &packed[bins - 1..][..bins]);
    let gains = [energy[0] / 4.0, energy[1] / 4.0, energy[0].sqrt() * energy[1].sqrt() / 4.0];
    for bin in 0..bins {
        let (value, mirror) = (lower[bin], upper[bins - 1 - bin]);
        let left = Complex32::new(value.re + mirror.re, value.im - mirror.im);
        let right = Complex32::new(value.im + mirror.im, mirror.re - value.re);
        left_power[bin] = gains[0] * left.norm_sqr();
        right_power[bin] = gains[1] * right.norm_sqr();
        real[bin] = gains[2] * (left.re * right.re + left.im * right.im);
        imaginary[bin] = gains[2] * (left.im * right.re - left.re * right.im);
    }
}

#[simd]
fn level_differences<S: Simd>(_: S, left: &[f32], right: &[f32], scale: f32, output: &mut [f32]) {
    for ((out, &left), &right) in output.iter_mut().zip(left).zip(right) {
        *out = level_difference(left, right, scale);
    }
}

#[simd]
fn unit_vectors<S: Simd>(
    _: S,
    re: &[f32],
    im: &[f32],
    scale: f32,
    unit_re: &mut [f32],
    unit_im: &mut [f32],
) {
    const FLOOR: f32 = 1.0 / (DYNAMIC_RANGE * DYNAMIC_RANGE);
    for ((unit_re, unit_im), (re, im)) in unit_re.iter_mut().zip(unit_im).zip(re.iter().zip(im)) {
        let (re, im) = (re * scale, im * scale);
        let shrink = (re * re + im * im + FLOOR).sqrt().recip();
        (*unit_re, *unit_im) = (re * shrink, im * shrink);
    }
}
