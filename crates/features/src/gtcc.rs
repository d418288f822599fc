//! The gammatone cepstral coefficients of both ears.

use crate::{Error, analysis::Frame, dc_blocker::DcBlocker, limits::Framing, spectra::Spectra};
use binaural_core::check_range;
use gammatone::{Cepstrum, Cochleagram, SpectralWeights};
use serde::{Deserialize, Serialize};

const SIZED_TO_FIT: &str = "the buffers were made for these bands";

/// Gammatone cepstral coefficients (GTCC), as part of [`Broadband`](crate::Broadband).
///
/// Each ear gets the natural logarithm of its windowed frame's energy, then the orthonormal DCT-II
/// of its bands' rectified levels, from coefficient 0. The default is O'Dwyer and Boland's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gtcc {
    /// By default `time`.
    pub mode: Mode,
    /// Evenly spaced on the ERB scale: 1 to 256; by default 64.
    pub bands: usize,
    /// From 1 to `bands`; by default 32.
    pub coefficients: usize,
    /// The lowest band's centre; by default 0.
    pub low_hz: f64,
    /// The highest band's centre: at most half the sample rate; by default 20,000.
    pub high_hz: f64,
    /// By default `cube-root`.
    pub rectification: Rectification,
}

/// How [`Gtcc`] measures a band's level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The mean absolute value of the filter's output over the frame.
    Time,
    /// The root mean square, estimated from the FFT that the CCF needs anyway: several times faster.
    Fft,
}

/// How [`Gtcc`] compresses the levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rectification {
    /// The cube root.
    CubeRoot,
    /// The natural logarithm.
    Log,
}

impl Default for Gtcc {
    fn default() -> Self {
        Self {
            mode: Mode::Time,
            bands: 64,
            coefficients: 32,
            low_hz: 0.0,
            high_hz: 20_000.0,
            rectification: Rectification::CubeRoot,
        }
    }
}

impl Gtcc {
    pub(crate) fn analysis(
        &self,
        framing: Framing,
        window: &[f32],
        fft_size: usize,
    ) -> Result<GtccAnalysis, Error> {
        let bank = framing.filterbank(self.low_hz, self.high_hz, self.bands)?;
        check_range("coefficients", self.coefficients, 1..=self.bands)?;
        let rectification = match self.rectification {
            Rectification::CubeRoot => gammatone::Rectification::CubeRoot,
            Rectification::Log => gammatone::Rectification::Log,
        };
        let meter = match self.mode {
            Mode::Time => {
                let mode = gammatone::Mode::FullWave;
                let ear = Cochleagram::new(&bank, framing.frame_len, framing.hop, mode);
                let ear = ear.map_err(Error::other)?;
                Meter::Time(DcBlocker::new(framing), Box::new([ear.clone(), ear]))
            }
            Mode::Fft => Meter::Fft {
                weights: SpectralWeights::new(&bank, fft_size).map_err(Error::other)?,
                window_energy: window.iter().map(|weight| weight * weight).sum(),
            },
        };
        let cepstrum = Cepstrum::new(self.bands, self.coefficients, rectification);
        let levels = [(); 2].map(|()| vec![0.0; self.bands]);
        Ok(GtccAnalysis { meter, cepstrum: cepstrum.map_err(Error::other)?, levels })
    }
}

/// A summary holds each ear's log energy and rectified levels.
#[derive(Clone)]
pub(crate) struct GtccAnalysis {
    meter: Meter,
    cepstrum: Cepstrum,
    levels: [Vec<f32>; 2],
}

#[derive(Clone)]
enum Meter {
    Time(DcBlocker, Box<[Cochleagram; 2]>),
    Fft { weights: SpectralWeights, window_energy: f32 },
}

impl GtccAnalysis {
    pub(crate) fn dimension(&self) -> usize {
        2 * self.cepstrum.dimension()
    }

    pub(crate) fn summary_len(&self) -> usize {
        2 * (1 + self.cepstrum.channels())
    }

    /// [`Mode::Fft`] needs the frame's `spectra`.
    pub(crate) fn summarise(
        &mut self,
        frame: Frame<'_>,
        energy: [f32; 2],
        spectra: Option<&Spectra>,
        summary: &mut [f32],
    ) {
        self.measure(frame, spectra);
        for (ear, summary) in summary.chunks_mut(1 + self.cepstrum.channels()).enumerate() {
            self.cepstrum.rectify(energy[ear], &self.levels[ear], summary).expect(SIZED_TO_FIT);
        }
    }

    pub(crate) fn finish(&self, summary: &[f32], row: &mut [f32]) {
        let rows = row.chunks_mut(self.cepstrum.dimension());
        for (summary, row) in summary.chunks(1 + self.cepstrum.channels()).zip(rows) {
            self.cepstrum.transform(summary, row).expect(SIZED_TO_FIT);
        }
    }

    pub(crate) fn reset(&mut self) {
        if let Meter::Time(blocker, cochleagrams) = &mut self.meter {
            blocker.reset();
            cochleagrams.iter_mut().for_each(Cochleagram::reset);
        }
    }

    fn measure(&mut self, frame: Frame<'_>, spectra: Option<&Spectra>) {
        match &mut self.meter {
            Meter::Time(blocker, cochleagrams) => {
                // The cochleagrams are framed like the stream, so these samples complete one frame.
                for (ear, fresh) in blocker.filter(frame.fresh()).into_iter().enumerate() {
                    cochleagrams[ear].push(fresh, |new| self.levels[ear].copy_from_slice(new));
                }
            }
            Meter::Fft { weights, window_energy } => {
                let spectra = spectra.expect("this mode takes the spectral route");
                for (power, levels) in spectra.power.iter().zip(&mut self.levels) {
                    weights.apply(power, levels).expect(SIZED_TO_FIT);
                    levels.iter_mut().for_each(|level| *level = (*level / *window_energy).sqrt());
                }
            }
        }
    }
}
