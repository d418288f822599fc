//! Fourier transforms of two ears at once.
//!
//! A pair of real signals travels as one complex signal, `left + i right`. Multiplying its spectrum
//! by that of a real signal convolves both ears, and one inverse transform gives both back.

use realfft::{RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftDirection, FftPlanner, num_complex::Complex32};
use std::{cell::RefCell, sync::Arc};

// Planning a transform costs more than running it, and a planner remembers its plans.
thread_local! {
    static COMPLEX: RefCell<FftPlanner<f32>> = RefCell::new(FftPlanner::new());
    static REAL: RefCell<RealFftPlanner<f32>> = RefCell::new(RealFftPlanner::new());
}

/// An unscaled complex transform of one size, in place.
pub(crate) struct Transform {
    plan: Arc<dyn Fft<f32>>,
    scratch: Vec<Complex32>,
}

impl Transform {
    pub(crate) fn forward(size: usize) -> Self {
        Self::new(size, FftDirection::Forward)
    }

    pub(crate) fn inverse(size: usize) -> Self {
        Self::new(size, FftDirection::Inverse)
    }

    fn new(size: usize, direction: FftDirection) -> Self {
        let plan = COMPLEX.with_borrow_mut(|planner| planner.plan_fft(size, direction));
        Self { scratch: vec![Complex32::ZERO; plan.get_inplace_scratch_len()], plan }
    }

    pub(crate) fn run(&mut self, buffer: &mut [Complex32]) {
        self.plan.process_with_scratch(buffer, &mut self.scratch);
    }
}

/// An unscaled forward transform of real signals, of one even size.
pub(crate) struct RealTransform {
    plan: Arc<dyn RealToComplex<f32>>,
    input: Vec<f32>,
    scratch: Vec<Complex32>,
}

impl RealTransform {
    pub(crate) fn new(size: usize) -> Self {
        let plan = REAL.with_borrow_mut(|planner| planner.plan_fft_forward(size));
        Self { input: plan.make_input_vec(), scratch: plan.make_scratch_vec(), plan }
    }

    /// Writes the `size / 2 + 1` bins of `samples`, which are placed at `offset` among zeros.
    pub(crate) fn run(&mut self, samples: &[f32], offset: usize, bins: &mut [Complex32]) {
        let (before, rest) = self.input.split_at_mut(offset);
        let (middle, after) = rest.split_at_mut(samples.len());
        before.fill(0.0);
        middle.copy_from_slice(samples);
        after.fill(0.0);
        self.plan
            .process_with_scratch(&mut self.input, bins, &mut self.scratch)
            .expect("the buffers have the plan's sizes");
    }
}

/// The two real signals, `size` samples long, whose spectra are `ears(bin)` for bins 0 to `size / 2`.
pub(crate) fn pair_from_spectra(
    size: usize,
    mut ears: impl FnMut(usize) -> [Complex32; 2],
) -> [Vec<f32>; 2] {
    let mut pair = vec![Complex32::ZERO; size];
    for bin in 0..=size / 2 {
        let [left, right] = ears(bin).map(|value| value / size as f32);
        if bin == 0 || bin == size / 2 {
            pair[bin] = Complex32::new(left.re, right.re);
        } else {
            pair[bin] = left + Complex32::I * right;
            pair[size - bin] = left.conj() + Complex32::I * right.conj();
        }
    }
    Transform::inverse(size).run(&mut pair);
    [pair.iter().map(|both| both.re).collect(), pair.iter().map(|both| both.im).collect()]
}
