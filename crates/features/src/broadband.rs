//! One cross-correlation and one level difference for the whole spectrum.

use crate::{
    Error, Extractor, Gtcc, Mode, Window,
    analysis::{Analysis, Frame},
    correlation::Correlator,
    frame::{Moments, centre},
    gtcc::GtccAnalysis,
    lags::LagTransform,
    limits::Framing,
    math::{level_difference, normaliser},
    spectra::{Spectra, StereoFft, fast_fft_size},
};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};
use std::{ops::Range, sync::Arc};

/// The normalised cross-correlation function (CCF) and the interaural level difference (ILD).
///
/// A row holds the CCF at each lag from `-max_lag_ms` to `max_lag_ms`, the ILD in decibels, and
/// then, if asked for, the left and the right ear's [`Gtcc`]. With `l` and `r` the frames less their
/// means, under the window and 0 outside it,
///
/// `CCF(lag) = Σ l(m) r(m - lag) / √(Σ l(m)² Σ r(m)²)`, or 0 if an ear is silent.
///
/// The default is [`Features::wang2020`](crate::Features::wang2020).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Broadband {
    /// The length of a frame: 1 to 1,000; by default 20.
    pub frame_ms: f64,
    /// The time from one frame to the next: from a hundredth of a frame to a frame; by default 10.
    pub hop_ms: f64,
    /// By default rectangular.
    pub window: Window,
    /// Whether to average the frames into one row; by default not.
    pub average: bool,
    /// Rounded up to whole samples: at most 20, and less than a frame; by default 1.
    pub max_lag_ms: f64,
    /// If given, the ILD is the mean of the FFT bins' ILDs between these two frequencies. By default
    /// it is the ratio of the energies of the frames as they are, without window, mean included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ild_hz: Option<[f64; 2]>,
    /// By default none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gtcc: Option<Gtcc>,
}

impl Default for Broadband {
    fn default() -> Self {
        Self {
            frame_ms: 20.0,
            hop_ms: 10.0,
            window: Window::Rectangular,
            average: false,
            max_lag_ms: 1.0,
            ild_hz: None,
            gtcc: None,
        }
    }
}

impl Broadband {
    pub(crate) fn extractor(&self, sample_rate: u32) -> Result<Extractor, Error> {
        let framing = Framing::new(sample_rate, self.frame_ms, self.hop_ms)?;
        let max_lag = framing.max_lag(self.max_lag_ms)?;
        let window = self.window.samples(framing.frame_len);
        // The padding keeps the FFT's circular correlation from wrapping into the lags.
        let fft_size = fast_fft_size(framing.frame_len + max_lag);
        let ild_bins = self.ild_hz.map(|hz| framing.bins("ild_hz", hz, fft_size)).transpose()?;
        let gtcc = self.gtcc.as_ref().map(|gtcc| gtcc.analysis(framing, &window, fft_size));
        let needs_fft = ild_bins.is_some() || self.gtcc.iter().any(|gtcc| gtcc.mode == Mode::Fft);
        let route = if needs_fft {
            Route::Spectral(Box::new(Spectral::new(window, fft_size, ild_bins)))
        } else {
            let correlator = Correlator::new(framing.frame_len, max_lag);
            Route::Direct(Direct { window: window.into(), correlator })
        };
        let analysis = BroadbandAnalysis { max_lag, route, gtcc: gtcc.transpose()? };
        Extractor::new(framing, self.average, analysis)
    }
}

/// A summary holds the CCF or its spectrum, the ILD, and the GTCC's summary.
#[derive(Clone)]
struct BroadbandAnalysis {
    max_lag: usize,
    route: Route,
    gtcc: Option<GtccAnalysis>,
}

/// Multiplying directly is faster, unless another cue pays for the FFT anyway.
#[derive(Clone)]
enum Route {
    Direct(Direct),
    Spectral(Box<Spectral>),
}

impl BroadbandAnalysis {
    fn lags(&self) -> usize {
        2 * self.max_lag + 1
    }

    /// The place of the ILD in a summary.
    fn ild_index(&self) -> usize {
        match &self.route {
            Route::Direct(_) => self.lags(),
            Route::Spectral(route) => 2 * (route.fft_size / 2 + 1),
        }
    }
}

impl Analysis for BroadbandAnalysis {
    fn dimension(&self) -> usize {
        self.lags() + 1 + self.gtcc.as_ref().map_or(0, GtccAnalysis::dimension)
    }

    fn summary_len(&self) -> usize {
        self.ild_index() + 1 + self.gtcc.as_ref().map_or(0, GtccAnalysis::summary_len)
    }

    fn summarise(&mut self, frame: Frame<'_>, summary: &mut [f32]) {
        let (ccf, rest) = summary.split_at_mut(self.ild_index());
        let (energy, spectra) = match &mut self.route {
            Route::Direct(route) => (route.summarise(frame.ears, ccf, &mut rest[0]), None),
            Route::Spectral(route) => {
                let spectra = route.summarise(frame.ears, ccf, &mut rest[0]);
                (spectra.energy, Some(spectra))
            }
        };
        if let Some(gtcc) = &mut self.gtcc {
            gtcc.summarise(frame, energy, spectra, &mut rest[1..]);
        }
    }

    fn finish(&mut self, summary: &[f32], row: &mut [f32]) {
        let (ccf_summary, rest) = summary.split_at(self.ild_index());
        let (ccf, row) = row.split_at_mut(self.lags());
        ccf.copy_from_slice(match &mut self.route {
            Route::Direct(_) => ccf_summary,
            Route::Spectral(route) => route.inverse.correlation(0, ccf_summary, self.max_lag),
        });
        row[0] = rest[0];
        if let Some(gtcc) = &self.gtcc {
            gtcc.finish(&rest[1..], &mut row[1..]);
        }
    }

    fn reset(&mut self) {
        self.gtcc.iter_mut().for_each(GtccAnalysis::reset);
    }
}

#[derive(Clone)]
struct Direct {
    window: Arc<[f32]>,
    correlator: Correlator,
}

impl Direct {
    /// Returns the energies of the windowed frames.
    fn summarise(&mut self, ears: [&[f32]; 2], ccf: &mut [f32], ild: &mut f32) -> [f32; 2] {
        let moments = ears.map(Moments::of);
        let centred = self.correlator.frames();
        let energy = [0, 1].map(|e| centre(ears[e], moments[e].mean, &self.window, centred[e]));
        self.correlator.correlate(normaliser(energy[0]) * normaliser(energy[1]), ccf);
        *ild = energy_ratio(moments);
        energy
    }
}

#[derive(Clone)]
struct Spectral {
    fft_size: usize,
    forward: StereoFft,
    inverse: LagTransform,
    ild_bins: Option<Range<usize>>,
    bin_ilds: Vec<f32>,
}

impl Spectral {
    fn new(window: Vec<f32>, fft_size: usize, ild_bins: Option<Range<usize>>) -> Self {
        Self {
            fft_size,
            forward: StereoFft::new(window, fft_size),
            inverse: LagTransform::new(fft_size),
            bin_ilds: vec![0.0; ild_bins.as_ref().map_or(0, Range::len)],
            ild_bins,
        }
    }

    fn summarise(&mut self, ears: [&[f32]; 2], cross: &mut [f32], ild: &mut f32) -> &Spectra {
        let spectra = self.forward.transform(ears);
        let scale = spectra.normaliser() / self.fft_size as f32;
        for (scaled, part) in cross.chunks_mut(spectra.cross[0].len()).zip(&spectra.cross) {
            dispatch!(Level::new(), simd => multiply(simd, part, scale, scaled));
        }
        *ild = match self.ild_bins.clone() {
            Some(bins) => {
                spectra.level_differences(bins, &mut self.bin_ilds);
                Moments::of(&self.bin_ilds).mean
            }
            None => energy_ratio(ears.map(Moments::of)),
        };
        spectra
    }
}

#[simd]
fn multiply<S: Simd>(_: S, values: &[f32], factor: f32, products: &mut [f32]) {
    for (product, value) in products.iter_mut().zip(values) {
        *product = factor * value;
    }
}

fn energy_ratio([left, right]: [Moments; 2]) -> f32 {
    level_difference(left.energy, right.energy, left.energy + right.energy)
}
