//! A level and a phase difference for each bin of an FFT.

use crate::{
    Error, Extractor, Window,
    analysis::{Analysis, Frame},
    limits::Framing,
    math::atan2,
    spectra::StereoFft,
};
use binaural_core::check_range;
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Wu and Talagala's size, for frames that fit in it.
const DEFAULT_FFT_SIZE: usize = 512;
const MAX_FFT_SIZE: usize = 1 << 20;

/// The interaural level and phase differences (ILD, IPD) of each FFT bin above 0 Hz.
///
/// A row holds each bin's `20 log10 |L / R|`, then each bin's angle of `L / R` from -π to π. Averaged
/// phases are circular means, in which every frame counts alike. The default is
/// [`Features::wu2019`](crate::Features::wu2019).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IldIpd {
    /// As in [`Broadband`](crate::Broadband); by default 16.
    pub frame_ms: f64,
    /// By default 8.
    pub hop_ms: f64,
    /// By default Hamming.
    pub window: Window,
    /// Whether to average the frames into one row, as by default.
    pub average: bool,
    /// Even, from a frame's length to 2²⁰; by default the first power of two from 512 that fits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fft_size: Option<usize>,
    /// Bins above this are left out; by default none is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_hz: Option<f64>,
}

impl Default for IldIpd {
    fn default() -> Self {
        Self {
            frame_ms: 16.0,
            hop_ms: 8.0,
            window: Window::Hamming,
            average: true,
            fft_size: None,
            high_hz: None,
        }
    }
}

impl IldIpd {
    /// The frequency of each bin, in hertz.
    ///
    /// # Errors
    /// As [`Features::extractor`](crate::Features::extractor).
    pub fn frequencies(&self, sample_rate: u32) -> Result<Vec<f64>, Error> {
        let (_, fft_size, bins) = self.layout(sample_rate)?;
        Ok(bins.map(|bin| bin as f64 * f64::from(sample_rate) / fft_size as f64).collect())
    }

    pub(crate) fn extractor(&self, sample_rate: u32) -> Result<Extractor, Error> {
        let (framing, fft_size, bins) = self.layout(sample_rate)?;
        let fft = StereoFft::new(self.window.samples(framing.frame_len), fft_size);
        Extractor::new(framing, self.average, IldIpdAnalysis { fft, bins })
    }

    fn layout(&self, sample_rate: u32) -> Result<(Framing, usize, Range<usize>), Error> {
        let framing = Framing::new(sample_rate, self.frame_ms, self.hop_ms)?;
        let fitting = framing.frame_len.next_power_of_two().max(DEFAULT_FFT_SIZE);
        let fft_size = self.fft_size.unwrap_or(fitting);
        check_range("fft_size", fft_size, framing.frame_len..=MAX_FFT_SIZE)?;
        if fft_size % 2 == 1 {
            return Err(Error::invalid("fft_size", "an even number", fft_size));
        }
        let high = self.high_hz.unwrap_or(framing.nyquist());
        Ok((framing, fft_size, framing.bins("high_hz", [0.0, high], fft_size)?))
    }
}

/// A summary holds the bins' ILDs, then their phasors.
#[derive(Clone)]
struct IldIpdAnalysis {
    fft: StereoFft,
    bins: Range<usize>,
}

impl Analysis for IldIpdAnalysis {
    fn dimension(&self) -> usize {
        2 * self.bins.len()
    }

    fn summary_len(&self) -> usize {
        3 * self.bins.len()
    }

    fn summarise(&mut self, frame: Frame<'_>, summary: &mut [f32]) {
        let spectra = self.fft.transform(frame.ears);
        let (ilds, phasors) = summary.split_at_mut(self.bins.len());
        spectra.level_differences(self.bins.clone(), ilds);
        spectra.phasors(self.bins.clone(), phasors);
    }

    fn finish(&mut self, summary: &[f32], row: &mut [f32]) {
        let bins = self.bins.len();
        let (ilds, ipds) = row.split_at_mut(bins);
        ilds.copy_from_slice(&summary[..bins]);
        let (real, imaginary) = summary[bins..].split_at(bins);
        dispatch!(Level::new(), simd => angles(simd, real, imaginary, ipds));
    }
}

#[simd]
fn angles<S: Simd>(_: S, real: &[f32], imaginary: &[f32], angles: &mut [f32]) {
    for ((angle, &x), &y) in angles.iter_mut().zip(real).zip(imaginary) {
        *angle = atan2(y, x);
    }
}
