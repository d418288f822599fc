//! What a sample rate, a codec or a small microphone leaves of the spectrum.

use super::dice::{CENTRES, DECIBEL, Dice, WIDTHS, per_band};
use binaural_features::spatial::{BANDS, Bands, math};
use localizer_runtime::robust::Augmentation;

/// Half of the usual sample rates below 44.1 kHz, each about as often as it is met.
const NYQUIST: [f32; 9] = [4e3, 4e3, 5512.0, 8e3, 8e3, 8e3, 8e3, 11_025.0, 12e3];

pub(super) struct Channel {
    /// The log gain.
    pub(super) gain: Bands,
    /// 1 in the bands below half the sample rate, else 0.
    pub(super) sampled: Bands,
    /// The power that a poor resampler leaves above the cut-off. It is coherent, and means nothing.
    pub(super) images: Option<Bands>,
}

impl Channel {
    #[inline(always)]
    pub(super) fn draw(settings: &Augmentation, dice: &mut Dice) -> Self {
        let centres = &*CENTRES;
        let mut channel = Self { gain: [0.0; BANDS], sampled: [1.0; BANDS], images: None };
        if dice.chance(settings.band_limits / 2.0) {
            let cut = dice.log_uniform(80.0..500.0);
            channel.gain = per_band!(|b| -math::ln(1.0 + (cut / centres[b]).powi(4)));
        }
        if !dice.chance(settings.band_limits) {
            return channel;
        }
        let by_rate = dice.chance(0.75);
        let limit = if by_rate { *dice.pick(&NYQUIST) } else { dice.log_uniform(2500.0..16_000.0) };
        let (knee, steepness) = (limit * dice.uniform(0.85..1.02), dice.log_uniform(150.0..900.0));
        for (gain, centre) in channel.gain.iter_mut().zip(centres) {
            *gain -= (steepness * (centre / knee - 1.0)).clamp(0.0, 130.0) * DECIBEL;
        }
        if by_rate && dice.chance(0.65) {
            channel.sampled = per_band!(|b| f32::from(centres[b] - 0.4 * WIDTHS[b] < limit));
        } else if dice.chance(0.3) {
            let mut level = [dice.uniform(-70.0..-20.0) * DECIBEL; BANDS];
            dice.ripple(&mut level, 6.0, 24);
            channel.images =
                Some(per_band!(|b| f32::from(centres[b] > limit) * math::exp(level[b])));
        }
        channel
    }
}
