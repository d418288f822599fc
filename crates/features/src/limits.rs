//! The ranges of the settings, and their conversion to samples and bins.

use crate::Error;
use binaural_core::check_range;
use gammatone::{Filterbank, Framer};
use std::ops::{Range, RangeInclusive};

const SAMPLE_RATES: RangeInclusive<u32> = 2000..=768_000;
const FRAME_MS: RangeInclusive<f64> = 1.0..=1000.0;
const MAX_HOPS_PER_FRAME: f64 = 100.0;
const MAX_LAG_MS: f64 = 20.0;
const BANDS: RangeInclusive<usize> = 1..=256;

/// Checked frame and hop lengths at one sample rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Framing {
    pub(crate) sample_rate: u32,
    pub(crate) frame_len: usize,
    pub(crate) hop: usize,
}

impl Framing {
    /// Rounds both times to the nearest sample.
    pub(crate) fn new(sample_rate: u32, frame_ms: f64, hop_ms: f64) -> Result<Self, Error> {
        check_range("sample rate", sample_rate, SAMPLE_RATES)?;
        check_range("frame_ms", frame_ms, FRAME_MS)?;
        check_range("hop_ms", hop_ms, frame_ms / MAX_HOPS_PER_FRAME..=frame_ms)?;
        let samples = |ms: f64| (ms * f64::from(sample_rate) / 1000.0).round().max(1.0) as usize;
        Ok(Self { sample_rate, frame_len: samples(frame_ms), hop: samples(hop_ms) })
    }

    pub(crate) fn framer(self) -> Result<Framer<2>, Error> {
        Framer::new(self.frame_len, self.hop).map_err(Error::other)
    }

    pub(crate) fn samples_per_ms(self) -> f64 {
        f64::from(self.sample_rate) / 1000.0
    }

    pub(crate) fn nyquist(self) -> f64 {
        f64::from(self.sample_rate) / 2.0
    }

    fn check_frequency(self, key: &str, hertz: f64) -> Result<(), Error> {
        let name = format!("{key} at a sample rate of {} Hz", self.sample_rate);
        check_range(&name, hertz, 0.0..=self.nyquist())
    }

    /// The largest lag, rounded up to a whole sample: 1 ms is 16 at 16 kHz and 45 at 44.1 kHz.
    pub(crate) fn max_lag(self, max_lag_ms: f64) -> Result<usize, Error> {
        let within_frame = (self.frame_len - 1) as f64 / self.samples_per_ms();
        check_range("max_lag_ms", max_lag_ms, 0.0..=within_frame.min(MAX_LAG_MS))?;
        // The margin keeps a whole number that rounding has raised from gaining a sample.
        Ok((max_lag_ms * self.samples_per_ms() - 1e-9).ceil() as usize)
    }

    /// The bins of an FFT from `low` to `high` hertz, without the one at 0 Hz.
    pub(crate) fn bins(
        self,
        key: &str,
        [low, high]: [f64; 2],
        fft_size: usize,
    ) -> Result<Range<usize>, Error> {
        let bin = |hz: f64| hz * fft_size as f64 / f64::from(self.sample_rate);
        self.check_frequency(key, high)?;
        check_range(key, low, 0.0..=high)?;
        let bins = (bin(low).ceil() as usize).max(1)..bin(high) as usize + 1;
        if bins.is_empty() {
            let found = format!("none from {low} to {high} Hz");
            return Err(Error::invalid(key, "a frequency bin", found));
        }
        Ok(bins)
    }

    pub(crate) fn filterbank(self, low: f64, high: f64, bands: usize) -> Result<Filterbank, Error> {
        check_range("bands", bands, BANDS)?;
        self.check_frequency("high_hz", high)?;
        check_range("low_hz", low, 0.0..=high)?;
        Filterbank::new(self.sample_rate.into(), low..=high, bands).map_err(Error::other)
    }
}
