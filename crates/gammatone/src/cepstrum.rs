//! From a frame's levels to its cepstral coefficients.

use crate::{
    Error,
    error::{check_length, check_range},
    filterbank::CHANNELS,
};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::{f64::consts::PI, sync::Arc};

/// Logarithms stop at this level, 200 dB under full scale, so that silence stays finite.
const LEAST_LEVEL: f32 = 1e-10;

/// The compression of the levels before the cosine transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rectification {
    /// The cube root, as loudness grows.
    #[default]
    CubeRoot,
    /// The natural logarithm, with which a gain changes only the log energy and coefficient 0.
    Log,
}

/// The two steps of [`Gtcc`](crate::Gtcc) that follow the cochleagram, for those who have levels
/// of their own. The second is linear, so frames can be averaged between the two.
#[derive(Clone, Debug)]
pub struct Cepstrum {
    channels: usize,
    coefficients: usize,
    rectification: Rectification,
    /// The orthonormal DCT-II: each channel's share of every coefficient.
    basis: Arc<[f32]>,
}

impl Cepstrum {
    /// The first `coefficients`, from coefficient 0, of `channels` levels.
    ///
    /// # Errors
    /// Unless there are 1 to 4,096 channels, and from 1 coefficient to one per channel.
    pub fn new(
        channels: usize,
        coefficients: usize,
        rectification: Rectification,
    ) -> Result<Self, Error> {
        check_range("channels", channels, CHANNELS)?;
        check_range("coefficients", coefficients, 1..=channels)?;
        let cosine = |channel: usize, order: usize| {
            let scale = (if order == 0 { 1.0 } else { 2.0 } / channels as f64).sqrt();
            (scale * (PI * order as f64 * (channel as f64 + 0.5) / channels as f64).cos()) as f32
        };
        let basis =
            (0..channels * coefficients).map(|i| cosine(i / coefficients, i % coefficients));
        Ok(Self { channels, coefficients, rectification, basis: basis.collect() })
    }

    /// The number of levels that it takes.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The length of a row: the log energy and the coefficients.
    pub fn dimension(&self) -> usize {
        1 + self.coefficients
    }

    /// Writes the natural logarithm of a frame's `energy`, then its rectified `levels`.
    ///
    /// # Errors
    /// If `levels` has not one value per channel, or `rectified` not one more.
    pub fn rectify(&self, energy: f32, levels: &[f32], rectified: &mut [f32]) -> Result<(), Error> {
        check_length("levels", levels.len(), self.channels)?;
        check_length("rectified levels", rectified.len(), 1 + self.channels)?;
        rectified[0] = at_least(energy, LEAST_LEVEL * LEAST_LEVEL).ln();
        let rectified = &mut rectified[1..];
        match self.rectification {
            Rectification::CubeRoot => {
                dispatch!(Level::new(), simd => cube_roots(simd, levels, rectified));
            }
            Rectification::Log => {
                for (out, &level) in rectified.iter_mut().zip(levels) {
                    *out = at_least(level, LEAST_LEVEL).ln();
                }
            }
        }
        Ok(())
    }

    /// Turns what [`rectify`](Self::rectify) wrote into the log energy and the coefficients.
    ///
    /// # Errors
    /// If `rectified` is not as `rectify` writes it, or `row` not [`dimension`](Self::dimension) long.
    pub fn transform(&self, rectified: &[f32], row: &mut [f32]) -> Result<(), Error> {
        check_length("rectified levels", rectified.len(), 1 + self.channels)?;
        check_length("row", row.len(), self.dimension())?;
        row.fill(0.0);
        row[0] = rectified[0];
        for (level, shares) in rectified[1..].iter().zip(self.basis.chunks(self.coefficients)) {
            row[1..].iter_mut().zip(shares).for_each(|(out, share)| *out += level * share);
        }
        Ok(())
    }
}

/// Unlike `f32::max`, this does not hide NaN.
#[inline(always)]
fn at_least(value: f32, least: f32) -> f32 {
    if value < least { least } else { value }
}

/// `f32::cbrt` of levels, which are not negative, in a form that vectorises.
#[simd]
fn cube_roots<S: Simd>(_: S, levels: &[f32], roots: &mut [f32]) {
    // A float's bits are nearly its logarithm: a third of them, with the exponent's bias restored,
    // is the root to 4 %. Each of Newton's steps then squares the error.
    const BIAS: u32 = 0x2a51_37a0;
    for (out, &level) in roots.iter_mut().zip(levels) {
        let mut root = f32::from_bits(level.to_bits() / 3 + BIAS);
        for _ in 0..3 {
            root += (level / (root * root) - root) * (1.0 / 3.0);
        }
        *out = if level < f32::MIN_POSITIVE { 0.0 } else { root };
    }
}
