//! From a cross-spectrum to the cross-correlation around lag 0.

use realfft::{ComplexToReal, RealFftPlanner, num_complex::Complex32};
use std::sync::Arc;

/// An inverse FFT with its buffers. Clones share the plan.
#[derive(Clone)]
pub(crate) struct LagTransform {
    fft: Arc<dyn ComplexToReal<f32>>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
    correlation: Vec<f32>,
}

impl LagTransform {
    /// A `size` that is a multiple of the forward transform's interpolates between the lags.
    pub(crate) fn new(size: usize) -> Self {
        let fft = RealFftPlanner::new().plan_fft_inverse(size);
        Self {
            spectrum: fft.make_input_vec(),
            scratch: fft.make_scratch_vec(),
            correlation: fft.make_output_vec(),
            fft,
        }
    }

    /// The unscaled correlation at lags `-reach..=reach`. `parts` holds the real parts of the bins
    /// from `first_bin` on, then their imaginary parts; all other bins are 0.
    pub(crate) fn correlation(&mut self, first_bin: usize, parts: &[f32], reach: usize) -> &[f32] {
        let (real, imaginary) = parts.split_at(parts.len() / 2);
        self.spectrum.fill(Complex32::ZERO);
        for ((bin, &re), &im) in self.spectrum[first_bin..].iter_mut().zip(real).zip(imaginary) {
            *bin = Complex32::new(re, im);
        }
        for bin in [0, self.spectrum.len() - 1] {
            self.spectrum[bin].im = 0.0;
        }
        self.fft
            .process_with_scratch(&mut self.spectrum, &mut self.correlation, &mut self.scratch)
            .expect("the plan made these buffers, and the outer bins are real");
        // Negative lags are at the far end.
        self.correlation.rotate_right(reach);
        &self.correlation[..=2 * reach]
    }
}
