//! The coefficients of one filter, after Slaney (1993), Apple Technical Report 35.

use crate::{Complex, erb};
use std::f64::consts::{SQRT_2, TAU};

/// The second-order sections of a filter.
pub(crate) const SECTIONS: usize = 4;

/// The decay rate, over 2π, that gives a fourth-order gammatone a bandwidth of one ERB.
const DECAY_PER_ERB: f64 = 1.019;

/// Four sections that share a pair of poles and have one real zero each:
///
/// `H(z) = gain Π (1 - zero z⁻¹) / ((1 - pole z⁻¹) (1 - pole* z⁻¹))`
#[derive(Clone, Copy, Debug)]
pub(crate) struct Design {
    pub(crate) pole: Complex<f64>,
    pub(crate) zeros: [f64; SECTIONS],
    pub(crate) gain: f64,
}

impl Design {
    /// The filter with a gain of 1 at `centre`, in hertz.
    pub(crate) fn new(centre: f64, sample_rate: f64) -> Self {
        let radius = (-TAU * DECAY_PER_ERB * erb::bandwidth(centre) / sample_rate).exp();
        let pole = Complex::from_polar(radius, TAU * centre / sample_rate);
        let slopes = [SQRT_2 + 1.0, -SQRT_2 - 1.0, SQRT_2 - 1.0, 1.0 - SQRT_2];
        let zeros = slopes.map(|slope| pole.re + slope * pole.im);
        let unscaled = Self { pole, zeros, gain: 1.0 };
        Self { gain: unscaled.response(centre / sample_rate).norm().recip(), ..unscaled }
    }

    /// `H` at a frequency in cycles per sample.
    pub(crate) fn response(&self, frequency: f64) -> Complex<f64> {
        self.at(Self::delay(frequency))
    }

    /// `z⁻¹` at a frequency in cycles per sample, which all filters share.
    pub(crate) fn delay(frequency: f64) -> Complex<f64> {
        Complex::cis(-TAU * frequency)
    }

    /// `H` at a [`delay`](Self::delay).
    #[inline]
    pub(crate) fn at(&self, delay: Complex<f64>) -> Complex<f64> {
        let zeros: Complex<f64> = self.zeros.iter().map(|zero| 1.0 - zero * delay).product();
        let poles = (1.0 - self.pole * delay) * (1.0 - self.pole.conj() * delay);
        self.gain * zeros / [poles; SECTIONS].into_iter().product::<Complex<f64>>()
    }
}
