//! Resampling whole signals and heads.

use crate::Resampler;
use binaural_core::{Clip, Error, Head, Mono, Stereo};
use ndarray::Array3;
use std::f32::consts::FRAC_PI_2;

/// The ringing that is kept at each end of an impulse response, in samples at the lower rate.
const RINGING_SAMPLES: u64 = 24;

/// Resamples from one rate to another, in hertz, giving `ceil(len * to / from)` samples with no
/// delay. The response is flat to 90 % of the lower Nyquist frequency. Equal rates copy.
///
/// # Errors
/// If the rates differ and one is outside [`SAMPLE_RATES`](crate::limits::SAMPLE_RATES).
pub fn resample(samples: &[f32], from: u32, to: u32) -> Result<Vec<f32>, Error> {
    Ok(whole(&mut Resampler::new(from, to)?, samples))
}

/// Resamples a pair of impulse responses as those of a [`Head`] are: see [`Resample`].
///
/// # Errors
/// As [`resample`].
pub fn resample_response(response: &Stereo, sample_rate: u32) -> Result<Stereo, Error> {
    let mut resampler = ResponseResampler::new(response.sample_rate(), sample_rate)?;
    let [left, right] = response.ears().map(|taps| resampler.resample(taps));
    Stereo::new(left, right, sample_rate)
}

/// Sounds and heads at another sample rate.
///
/// A sound keeps its amplitude and timing. A [`Head`] keeps its frequency response and interaural
/// delays. For that, each response gains 24 samples (at the lower rate) at both ends, which hold
/// the ringing of a response that starts or stops abruptly.
pub trait Resample: Sized {
    /// The same at `sample_rate`, in hertz.
    ///
    /// # Errors
    /// As [`resample`].
    fn resampled(&self, sample_rate: u32) -> Result<Self, Error>;
}

impl Resample for Mono {
    fn resampled(&self, sample_rate: u32) -> Result<Self, Error> {
        Ok(Self { samples: resample(&self.samples, self.sample_rate, sample_rate)?, sample_rate })
    }
}

impl Resample for Clip {
    fn resampled(&self, sample_rate: u32) -> Result<Self, Error> {
        let sound = self.sound.resampled(sample_rate)?;
        Ok(Self { name: self.name.clone(), speaker: self.speaker.clone(), sound })
    }
}

impl Resample for Stereo {
    fn resampled(&self, sample_rate: u32) -> Result<Self, Error> {
        let mut resampler = Resampler::new(self.sample_rate(), sample_rate)?;
        let [left, right] = self.ears().map(|samples| whole(&mut resampler, samples));
        Self::new(left, right, sample_rate)
    }
}

impl Resample for Head {
    fn resampled(&self, sample_rate: u32) -> Result<Self, Error> {
        let mut resampler = ResponseResampler::new(self.sample_rate(), sample_rate)?;
        let count = self.directions().len();
        let mut taps = Vec::new();
        for response in (0..count).flat_map(|measurement| self.response(measurement)) {
            taps.extend(resampler.resample(response));
        }
        taps.shrink_to_fit();
        let shape = (count, 2, taps.len() / (2 * count));
        self.with_responses(sample_rate, Array3::from_shape_vec(shape, taps).map_err(Error::other)?)
    }
}

fn whole(resampler: &mut Resampler, samples: &[f32]) -> Vec<f32> {
    let mut output = Vec::new();
    resampler.process(samples, &mut output);
    resampler.finish(&mut output);
    output.shrink_to_fit();
    output
}

struct ResponseResampler {
    resampler: Resampler,
    /// A filter with more taps per second needs smaller ones for the same response.
    gain: f32,
    /// Fades the ringing in and out, since cutting it off would ripple the passband.
    fade: Vec<f32>,
}

impl ResponseResampler {
    fn new(from: u32, to: u32) -> Result<Self, Error> {
        let margin = RINGING_SAMPLES * u64::from(to) / u64::from(from.min(to).max(1));
        let margin = if from == to { 0 } else { margin as usize };
        let resampler = Resampler::with_margin(from, to, margin)?;
        let fade =
            (0..margin).map(|n| (FRAC_PI_2 * (n as f32 + 0.5) / margin as f32).sin().powi(2));
        Ok(Self { resampler, gain: from as f32 / to as f32, fade: fade.collect() })
    }

    fn resample(&mut self, response: &[f32]) -> Vec<f32> {
        let mut taps = whole(&mut self.resampler, response);
        taps.iter_mut().for_each(|tap| *tap *= self.gain);
        taps.iter_mut().zip(&self.fade).for_each(|(tap, fade)| *tap *= fade);
        taps.iter_mut().rev().zip(&self.fade).for_each(|(tap, fade)| *tap *= fade);
        taps
    }
}
