//! The generalised cross-correlation with phase transform.

use crate::{
    Error, Extractor, Window,
    analysis::{Analysis, Frame},
    lags::LagTransform,
    limits::Framing,
    spectra::{StereoFft, fast_fft_size},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Points per sample at which the correlation is computed. A parabola through three of them finds
/// the peak to 0.003 samples, where one through whole samples is off by up to 0.12.
const OVERSAMPLING: usize = 4;

/// The cross-correlation in which every frequency counts alike (GCC-PHAT).
///
/// A row holds the correlation at the lags of [`Broadband`](crate::Broadband), scaled so that equal
/// ears give 1. Its last value is the interaural time difference at the correlation's peak, to a
/// fraction of a sample: in milliseconds, **positive when the left ear leads**, and 0 for silence.
/// When frames are averaged, it is the peak of their mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GccPhat {
    /// As in [`Broadband`](crate::Broadband); by default 32.
    pub frame_ms: f64,
    /// By default 16.
    pub hop_ms: f64,
    /// By default Hann.
    pub window: Window,
    /// Whether to average the frames into one row, as by default.
    pub average: bool,
    /// By default 1.
    pub max_lag_ms: f64,
    /// Frequencies above this are left out; by default none is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_hz: Option<f64>,
}

impl Default for GccPhat {
    fn default() -> Self {
        Self {
            frame_ms: 32.0,
            hop_ms: 16.0,
            window: Window::Hann,
            average: true,
            max_lag_ms: 1.0,
            high_hz: None,
        }
    }
}

impl GccPhat {
    pub(crate) fn extractor(&self, sample_rate: u32) -> Result<Extractor, Error> {
        let framing = Framing::new(sample_rate, self.frame_ms, self.hop_ms)?;
        let max_lag = framing.max_lag(self.max_lag_ms)?;
        let fft_size = fast_fft_size(framing.frame_len + max_lag);
        let high = self.high_hz.unwrap_or(framing.nyquist());
        let analysis = GccPhatAnalysis {
            forward: StereoFft::new(self.window.samples(framing.frame_len), fft_size),
            inverse: LagTransform::new(OVERSAMPLING * fft_size),
            bins: framing.bins("high_hz", [0.0, high], fft_size)?,
            max_lag,
            points_per_ms: (OVERSAMPLING as f64 * framing.samples_per_ms()) as f32,
        };
        Extractor::new(framing, self.average, analysis)
    }
}

/// A summary holds the bins' phasors.
#[derive(Clone)]
struct GccPhatAnalysis {
    forward: StereoFft,
    inverse: LagTransform,
    bins: Range<usize>,
    max_lag: usize,
    points_per_ms: f32,
}

impl Analysis for GccPhatAnalysis {
    fn dimension(&self) -> usize {
        2 * self.max_lag + 2
    }

    fn summary_len(&self) -> usize {
        2 * self.bins.len()
    }

    fn summarise(&mut self, frame: Frame<'_>, summary: &mut [f32]) {
        self.forward.transform(frame.ears).phasors(self.bins.clone(), summary);
    }

    fn finish(&mut self, summary: &[f32], row: &mut [f32]) {
        let reach = OVERSAMPLING * self.max_lag;
        let fine = self.inverse.correlation(self.bins.start, summary, reach);
        // Each bin adds twice, once for its mirror image.
        let scale = 0.5 / self.bins.len() as f32;
        let (lags, itd) = row.split_at_mut(2 * self.max_lag + 1);
        for (out, value) in lags.iter_mut().zip(fine.iter().step_by(OVERSAMPLING)) {
            *out = scale * value;
        }
        itd[0] = (reach as f32 - peak(fine)) / self.points_per_ms;
    }
}

/// The fractional index of the largest value; the middle, if none is larger than it.
fn peak(values: &[f32]) -> f32 {
    let higher = |best: usize, next: usize| if values[next] > values[best] { next } else { best };
    let top = (0..values.len()).fold(values.len() / 2, higher);
    match top.checked_sub(1).and_then(|first| values.get(first..first + 3)) {
        Some(&[before, at, after]) if before + after < 2.0 * at => {
            top as f32 + 0.5 * (before - after) / (before + after - 2.0 * at)
        }
        _ => top as f32,
    }
}
