//! Sources as spectrograms: recorded speech, and synthetic sounds of every colour and rhythm.

use super::dice::{CENTRES, DECIBEL, Dice, per_band};
use binaural_core::{Clip, Error, Mono, Seed};
use binaural_features::spatial::{Analyzer, BANDS, Bands, band_at, math};
use rayon::prelude::*;

/// The frames in a second.
pub(super) const FRAME_RATE: f32 = 93.75;
/// Drawn sounds last from 0.2 s to about a sentence.
const LENGTHS: std::ops::Range<f32> = 17.0..240.0;

/// The band powers of a recording, each divided by its mean.
struct Spectrogram {
    frames: Vec<Bands>,
    /// The log of those means.
    spectrum: Bands,
}

impl Spectrogram {
    fn of(sound: &Mono) -> Result<Self, Error> {
        let mut frames = Vec::new();
        let samples = &sound.samples;
        Analyzer::new(sound.sample_rate)?.push(samples, samples, &mut |f| frames.push(*f.powers()));
        let means = per_band!(|b| frames.iter().map(|f| f[b]).sum::<f32>() / frames.len() as f32);
        let floor = 1e-10 * means.into_iter().fold(1e-25, f32::max);
        for frame in &mut frames {
            *frame = per_band!(|b| (frame[b] + floor) / (means[b] + floor));
        }
        Ok(Self { frames, spectrum: per_band!(|b| (1e-10 * (means[b] / floor + 1.0)).ln()) })
    }
}

pub(super) struct Sources {
    speech: Vec<Spectrogram>,
    /// White noise, which shows how the power of any steady noise fluctuates.
    noise: Spectrogram,
}

impl Sources {
    pub(super) fn new(speech: &[Clip]) -> Result<Self, Error> {
        let speech: Result<Vec<_>, _> =
            speech.par_iter().map(|c| Spectrogram::of(&c.sound)).collect();
        let mut speech = speech?;
        speech.retain(|spectrogram| spectrogram.frames.len() >= LENGTHS.start as usize);
        if speech.is_empty() {
            return Err(Error::invalid("speech", "at least one clip of 0.2 s or more", "none"));
        }
        let noise = Spectrogram::of(&binaural_synth::white_noise(8 * 48_000, 48_000, Seed(0)))?;
        Ok(Self { speech, noise })
    }

    /// `length` frames of steady noise with unit mean power.
    pub(super) fn noise(&self, length: usize, dice: &mut Dice) -> &[Bands] {
        &self.noise.frames[dice.index(self.noise.frames.len() - length)..][..length]
    }

    /// Fills `frames` with the course of a random sound, about 1 on average in each band, and gives
    /// the log spectrum that multiplies it.
    #[inline(always)]
    pub(super) fn draw(&self, speech: bool, dice: &mut Dice, frames: &mut Vec<Bands>) -> Bands {
        let length =
            if dice.chance(0.5) { LENGTHS.end } else { dice.log_uniform(LENGTHS) } as usize;
        frames.clear();
        if speech || dice.chance(0.25) {
            let clip = dice.pick(&self.speech);
            let length = length.min(clip.frames.len());
            frames.extend(&clip.frames[dice.index(clip.frames.len() - length + 1)..][..length]);
            if speech {
                return voice(&clip.spectrum, dice);
            }
        } else {
            frames.extend(self.noise(length, dice));
            if dice.chance(0.6) {
                make_bursts(frames, dice);
            }
        }
        other_spectrum(dice)
    }

    /// As [`draw`](Self::draw), for a sound of a few tones or one narrow band.
    #[inline(always)]
    pub(super) fn draw_tones(&self, dice: &mut Dice, frames: &mut Vec<Bands>) -> Bands {
        self.draw(false, dice, frames);
        // A wide band fluctuates as little as a tone.
        frames.iter_mut().for_each(|frame| *frame = [frame[BANDS - 16]; BANDS]);
        tonal_spectrum(dice)
    }

    /// The log spectrum of some other sound in the scene.
    #[inline(always)]
    pub(super) fn draw_spectrum(&self, dice: &mut Dice) -> Bands {
        if dice.chance(0.5) { dice.pick(&self.speech).spectrum } else { other_spectrum(dice) }
    }
}

/// A recorded voice, often as a brighter or duller microphone would have caught it.
#[inline(always)]
fn voice(recorded: &Bands, dice: &mut Dice) -> Bands {
    let mut spectrum = *recorded;
    if dice.chance(0.6) {
        let (kept, treble) = (dice.uniform(0.55..1.15), dice.uniform(-8.0..18.0) * DECIBEL);
        spectrum = per_band!(|b| kept * recorded[b] + treble * (CENTRES[b] / 16_000.0).powi(2));
        let roughness = dice.uniform(0.0..3.0);
        dice.ripple(&mut spectrum, roughness, 24);
    }
    spectrum
}

/// Anything from white noise to the sharp resonances of a bell or the harmonics of a whistle.
#[inline(always)]
fn other_spectrum(dice: &mut Dice) -> Bands {
    let centres = &*CENTRES;
    let (slope, corner) = (dice.uniform(-0.6..3.5).max(0.0), dice.log_uniform(100.0..6000.0));
    let mut spectrum = per_band!(|b| -slope * math::ln(1.0 + centres[b] / corner));
    if dice.chance(0.2) {
        return spectrum;
    }
    let (broad, fine) = (dice.uniform(0.0..7.0), dice.log_uniform(0.3..5.0));
    dice.ripple(&mut spectrum, broad, 6);
    dice.ripple(&mut spectrum, fine, 48);
    if dice.chance(0.35) {
        let (order, cut) = (dice.uniform(1.0..4.0), dice.log_uniform(150.0..4000.0));
        spectrum = per_band!(|b| spectrum[b] - order * math::ln(1.0 + (cut / centres[b]).powi(2)));
    }
    if dice.chance(0.15) {
        let (pitch, depth) = (dice.log_uniform(200.0..2500.0), dice.uniform(3.0..15.0) * DECIBEL);
        for (level, centre) in spectrum.iter_mut().zip(centres) {
            // Harmonics show only while the bands are narrower than their spacing.
            let resolved = 1.0 / (1.0 + ((centre + 1500.0) / (15.0 * pitch)).powi(4));
            *level += depth * resolved * math::phasor(centre / pitch).0;
        }
    }
    if dice.chance(0.15) {
        let (normals, height) = (dice.normals(), dice.uniform(5.0..20.0) * DECIBEL);
        spectrum = per_band!(|b| spectrum[b] + height * (normals[b] - 1.2).max(0.0));
    }
    spectrum
}

/// One to six lines or sweeps, with the skirts that their start and end give them.
#[inline(always)]
fn tonal_spectrum(dice: &mut Dice) -> Bands {
    let (centres, mut power) = (&*CENTRES, [dice.decibels(-130.0..-45.0); BANDS]);
    let (pitch, is_harmonic) = (dice.log_uniform(120.0..6000.0), dice.chance(0.6));
    let sweep = if dice.chance(0.4) { dice.log_uniform(1.1..3.0) } else { 1.0 };
    let (skirt, steepness) = (dice.log_uniform(3.0..60.0), dice.uniform(1.0..4.0));
    for line in 0..if dice.chance(0.5) { 1 } else { 2 + dice.index(5) } {
        let ratio =
            if is_harmonic || line == 0 { 1.0 + line as f32 } else { dice.log_uniform(0.5..4.0) };
        // The centres of the first and the last band that it sounds in.
        let [low, high] =
            [1.0, sweep].map(|end| centres[(band_at(pitch * ratio * end) as usize).min(BANDS - 1)]);
        let level = dice.decibels(-25.0..0.0);
        for (power, centre) in power.iter_mut().zip(centres) {
            let beyond = (centre - centre.clamp(low, high)) / skirt;
            *power += level * math::exp(-steepness * math::ln(1.0 + beyond * beyond));
        }
    }
    per_band!(|b| math::ln(power[b]))
}

/// Turns steady noise into events that start at once, hold, and die away: clicks, knocks, barks.
#[inline(always)]
fn make_bursts(frames: &mut [Bands], dice: &mut Dice) {
    let rate = dice.log_uniform(0.5..15.0) / FRAME_RATE;
    let decay = (-1.0 / dice.log_uniform(0.5..30.0)).exp();
    let hold = dice.log_uniform(0.5..40.0) as usize;
    let background = dice.decibels(-50.0..-8.0);
    let first = dice.index(frames.len() / 2);
    let (mut event, mut holding) = ([0.0; BANDS], 0);
    for (index, frame) in frames.iter_mut().enumerate() {
        if index == first || dice.chance(rate) {
            let mut colour = [dice.normal(5.0 * DECIBEL); BANDS];
            dice.ripple(&mut colour, 2.0, 8);
            (event, holding) = (per_band!(|b| math::exp(colour[b])), hold);
        }
        let kept = if holding > 0 { 1.0 } else { decay };
        holding = holding.saturating_sub(1);
        *frame = per_band!(|b| frame[b] * (event[b] + background));
        event = per_band!(|b| event[b] * kept + 1e-12);
    }
}
