//! How much direct sound, reverberation and noise the gate lets into each pool.
//!
//! The gate sees only band powers, and powers add. So its weights can be found from a source's
//! spectrogram, an exponential decay and a noise level, without any audio.

use super::{
    dice::{CENTRES, DECIBEL, Dice, WIDTHS, per_band},
    sources::{FRAME_RATE, Sources},
};
use binaural_features::spatial::{BANDS, Bands, Gate, math};

/// A source in its surroundings, as powers per band before the head's directional gain.
pub(super) struct Surroundings {
    pub(super) source: Bands,
    /// The reverberant power that each unit of direct power brings.
    reverberance: Bands,
    /// The share of the reverberation that is left after a frame.
    decay: Bands,
    pub(super) noise: Bands,
    /// How deeply the noise swells and fades, from 0 to 1.
    unrest: f32,
}

impl Surroundings {
    /// A source alone.
    #[inline(always)]
    pub(super) fn anechoic(log_spectrum: &Bands) -> Self {
        let (source, zero) = (with_unit_power(log_spectrum), [0.0; BANDS]);
        Self { source, reverberance: zero, decay: zero, noise: [1e-14; BANDS], unrest: 0.0 }
    }

    /// Anything from a living room to a stairwell, from close by to well past the critical distance.
    #[inline(always)]
    pub(super) fn add_room(&mut self, dice: &mut Dice) {
        let rt60 = dice.log_uniform(0.15..1.8);
        let mut level = [dice.uniform(-16.0..7.0) * DECIBEL; BANDS];
        dice.ripple(&mut level, 1.2, 8);
        // Walls and air absorb the treble, and sources beam it.
        let dullness = dice.uniform(0.0..2.5);
        let treble = per_band!(|b| 1.0 / (1.0 + dullness * CENTRES[b] / 8000.0));
        self.reverberance = per_band!(|b| math::exp(level[b]) * treble[b]);
        self.decay = per_band!(|b| math::exp(-60.0 * DECIBEL / (FRAME_RATE * rt60 * treble[b])));
    }

    /// Adds noise `snr` (a ratio of powers) below the source.
    #[inline(always)]
    pub(super) fn add_noise(&mut self, log_spectrum: &Bands, snr: f32, unrest: f32) {
        let noise = with_unit_power(log_spectrum);
        self.noise = per_band!(|b| self.noise[b] + noise[b] / snr);
        self.unrest = self.unrest.max(unrest);
    }

    /// Passes the source's `frames` through the gate.
    #[inline(always)]
    pub(super) fn expose(
        &self,
        frames: &[Bands],
        sources: &Sources,
        dice: &mut Dice,
    ) -> [Exposure; 2] {
        let flutter = [sources.noise(frames.len(), dice), sources.noise(frames.len(), dice)];
        let mut sums = [Sums::default(), Sums::default()];
        let mut gate = Gate::default();
        // Half of all recordings begin with the room already ringing.
        let ringing = if dice.chance(0.5) { dice.uniform(0.0..1.0) } else { 0.0 };
        let mut tail = per_band!(|b| ringing * self.source[b] * self.reverberance[b]);
        let (phase, pace) = (dice.uniform(0.0..1.0), dice.log_uniform(0.3..6.0) / FRAME_RATE);
        for (t, frame) in frames.iter().enumerate() {
            let swell = 1.0 + self.unrest * math::phasor(phase + pace * t as f32).0;
            let flutter = per_band!(|b| 0.5 * (flutter[0][t][b] + flutter[1][t][b]));
            let direct = per_band!(|b| frame[b] * self.source[b]);
            let fed = per_band!(|b| (1.0 - self.decay[b]) * self.reverberance[b] * direct[b]);
            let reverberant = per_band!(|b| (tail[b] + 0.25 * fed[b]) * flutter[b]);
            let noise = per_band!(|b| self.noise[b] * swell * flutter[b]);
            tail = per_band!(|b| self.decay[b] * tail[b] + fed[b] + 1e-20);
            let weights = gate.weigh(&per_band!(|b| direct[b] + reverberant[b] + noise[b]));
            for (sums, weights) in sums.iter_mut().zip(&weights) {
                sums.add(weights, &direct, &reverberant, &noise);
            }
        }
        // A long recording is this one many times over, with other noise each time.
        let repeats = if dice.chance(0.15) { dice.log_uniform(1.0..20.0) } else { 1.0 };
        [sums[0].exposure(repeats), sums[1].exposure(repeats)]
    }
}

/// A power density with a mean of 1 over the frequencies of all bands.
#[inline(always)]
pub(super) fn with_unit_power(log_spectrum: &Bands) -> Bands {
    let widths = &*WIDTHS;
    let density = per_band!(|b| math::exp(log_spectrum[b]));
    let power: f32 = density.iter().zip(widths).map(|(density, width)| density * width).sum();
    per_band!(|b| density[b] * 16_000.0 / power + 1e-14)
}

/// The weighted mean powers in one pool, and how far chance moves them.
pub(super) struct Exposure {
    pub(super) direct: Bands,
    pub(super) reverberant: Bands,
    pub(super) noise: Bands,
    /// The share of the undirected power that chance makes coherent with the source, in one FFT bin.
    pub(super) entangled: Bands,
    /// The relative variance of the undirected power, in one FFT bin.
    pub(super) variance: Bands,
    pub(super) frames: Bands,
}

/// Sums over frames with weight w, direct power D and undirected (reverberant plus noise) power U.
struct Sums {
    weight: Bands,
    direct: Bands,
    reverberant: Bands,
    noise: Bands,
    /// Σ w² D², Σ w² D U and Σ w² U².
    products: [Bands; 3],
}

impl Default for Sums {
    fn default() -> Self {
        let zero = [0.0; BANDS];
        Self { weight: zero, direct: zero, reverberant: zero, noise: zero, products: [zero; 3] }
    }
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, weights: &Bands, direct: &Bands, reverberant: &Bands, noise: &Bands) {
        for b in 0..BANDS {
            let weight = weights[b];
            // The offsets keep the squares clear of denormal numbers.
            let direct = weight * direct[b] + 1e-18;
            let (reverberant, noise) = (weight * reverberant[b], weight * noise[b] + 1e-18);
            self.weight[b] += weight;
            self.direct[b] += direct;
            self.reverberant[b] += reverberant;
            self.noise[b] += noise;
            self.products[0][b] += direct * direct;
            self.products[1][b] += direct * (reverberant + noise);
            self.products[2][b] += (reverberant + noise) * (reverberant + noise);
        }
    }

    #[inline(always)]
    fn exposure(&self, repeats: f32) -> Exposure {
        let [dd, du, uu] = &self.products;
        let undirected = per_band!(|b| self.reverberant[b] + self.noise[b]);
        let total = per_band!(|b| self.direct[b] + undirected[b]);
        Exposure {
            direct: per_band!(|b| self.direct[b] / self.weight[b]),
            reverberant: per_band!(|b| self.reverberant[b] / self.weight[b]),
            noise: per_band!(|b| self.noise[b] / self.weight[b]),
            entangled: per_band!(|b| du[b] / (self.direct[b] * undirected[b] * repeats)),
            variance: per_band!(|b| uu[b] / (undirected[b] * undirected[b] * repeats)),
            frames: per_band!(|b| repeats * total[b] * total[b] / (dd[b] + 2.0 * du[b] + uu[b])),
        }
    }
}
