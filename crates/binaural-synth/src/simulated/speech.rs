//! Babble from a source-filter model: syllables of a hiss and a vowel, with pauses between words.
//! Times are in seconds, frequencies in hertz.

use super::check_sample_rate;
use crate::{gaussian::add_gaussian, mixture::sum_of_squares, noise::LEVEL};
use binaural_core::{Clip, Error, Mono, Rng, Seed};
use rand::RngExt;
use rustfft::num_complex::Complex32;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// The first three formants of a man's vowels in beet, bit, bet, bat, father, bought, boot and bird.
const VOWELS: [[f32; 3]; 8] = [
    [270.0, 2290.0, 3010.0],
    [390.0, 1990.0, 2550.0],
    [530.0, 1840.0, 2480.0],
    [660.0, 1720.0, 2410.0],
    [730.0, 1090.0, 2440.0],
    [570.0, 840.0, 2410.0],
    [300.0, 870.0, 2240.0],
    [490.0, 1350.0, 1690.0],
];
/// The formants above those, which hardly move.
const UPPER_FORMANTS: [f32; 2] = [3600.0, 4700.0];
/// The bandwidth and gain of each formant. Alternate signs keep neighbours from cancelling.
const FORMANT_SHAPES: [(f32, f32); 5] =
    [(90.0, 1.0), (120.0, -0.5), (170.0, 0.3), (250.0, -0.2), (350.0, 0.12)];
/// The centre, the bandwidth and the level against a vowel of s, sh, f and h.
const FRICATIVES: [(f32, f32, f32); 4] =
    [(6500.0, 3000.0, 0.35), (3300.0, 1800.0, 0.4), (7000.0, 9000.0, 0.12), (1400.0, 1500.0, 0.15)];
/// The background, 60 dB below the speech: no recording has digital silence in it.
const FLOOR: f32 = LEVEL * 1e-3;
/// The time that a sound takes to start and to stop.
const RAMP: f32 = 0.015;
/// The samples for which a formant holds still.
const CONTROL_BLOCK: usize = 32;

/// `sentences` clips of speech-like sound, each about two seconds long, from each of `speakers` voices.
///
/// The voices, `voice_01` and so on, are low and high in turn, and differ in pitch, vocal tract, pace
/// and breathiness. A clip depends only on `seed` and its two numbers.
///
/// # Errors
/// If the sample rate is outside 8 to 384 kHz.
pub fn simulated_speech(
    speakers: usize,
    sentences: usize,
    sample_rate: u32,
    seed: Seed,
) -> Result<Vec<Clip>, Error> {
    check_sample_rate(sample_rate)?;
    let clips_of = |index: usize| {
        let seed = seed.named("simulated speech").nth(index);
        let voice = Voice::draw(index % 2 == 1, sample_rate as f32, &mut seed.rng());
        let speaker = format!("voice_{:02}", index + 1);
        (0..sentences).map(move |sentence| Clip {
            name: format!("{speaker}_{:02}", sentence + 1),
            speaker: speaker.clone(),
            sound: Mono { samples: voice.sentence(&mut seed.nth(sentence).rng()), sample_rate },
        })
    };
    Ok((0..speakers).flat_map(clips_of).collect())
}

struct Voice {
    sample_rate: f32,
    pitch: f32,
    /// Multiplies every resonance: a shorter vocal tract has higher ones.
    tract: f32,
    /// Multiplies every duration.
    slowness: f32,
    /// The level of the breath against the voice's pulses.
    breath: f32,
}

impl Voice {
    fn draw(high: bool, sample_rate: f32, rng: &mut Rng) -> Self {
        Self {
            sample_rate,
            pitch: rng.random_range(if high { 170.0..250.0 } else { 90.0..140.0 }),
            tract: rng.random_range(if high { 1.1..1.25 } else { 0.92..1.06 }),
            slowness: rng.random_range(0.85..1.15),
            breath: rng.random_range(0.1..0.35),
        }
    }

    fn sentence(&self, rng: &mut Rng) -> Vec<f32> {
        let length = rng.random_range(1.7..2.1) * self.sample_rate;
        let mut samples = Vec::new();
        while (samples.len() as f32) < length {
            if !samples.is_empty() && rng.random_bool(0.3) {
                samples.extend(self.stretch(rng.random_range(0.03..0.1)));
            }
            if rng.random_bool(0.65) {
                samples.extend(self.fricative(rng));
            }
            // The pitch sinks by a fifth of its value over a sentence.
            let pitch = self.pitch * (1.1 - 0.2 * samples.len() as f32 / length);
            samples.extend(self.vowel(pitch, rng));
        }
        set_level(&mut samples, LEVEL);
        add_gaussian(&mut samples, FLOOR, Seed(rng.random()));
        samples
    }

    fn fricative(&self, rng: &mut Rng) -> Vec<f32> {
        let (centre, bandwidth, level) = FRICATIVES[rng.random_range(0..FRICATIVES.len())];
        let mut samples = self.stretch(rng.random_range(0.04..0.11));
        add_gaussian(&mut samples, 1.0, Seed(rng.random()));
        let mut resonator = Resonator::default();
        resonator.tune(centre * self.tract / self.sample_rate, bandwidth / self.sample_rate);
        samples.iter_mut().for_each(|sample| *sample = resonator.filter(*sample));
        self.shape(samples, level)
    }

    /// A glide from one vowel towards another.
    fn vowel(&self, pitch: f32, rng: &mut Rng) -> Vec<f32> {
        let [from, to] = [(); 2].map(|()| VOWELS[rng.random_range(0..VOWELS.len())]);
        let mut samples = self.glottis(pitch, rng);
        let blocks = samples.len().div_ceil(CONTROL_BLOCK);
        let mut resonators = [Resonator::default(); FORMANT_SHAPES.len()];
        for (index, block) in samples.chunks_mut(CONTROL_BLOCK).enumerate() {
            let glide = 0.6 * index as f32 / blocks as f32;
            let moving = from.iter().zip(to).map(|(from, to)| from + glide * (to - from));
            let formants = moving.chain(UPPER_FORMANTS).zip(FORMANT_SHAPES);
            for (resonator, (centre, (bandwidth, _))) in resonators.iter_mut().zip(formants) {
                resonator
                    .tune(centre * self.tract / self.sample_rate, bandwidth / self.sample_rate);
            }
            for sample in block {
                let formants = resonators.iter_mut().zip(FORMANT_SHAPES);
                *sample = formants.map(|(formant, (_, gain))| gain * formant.filter(*sample)).sum();
            }
        }
        self.shape(samples, rng.random_range(0.5..1.0))
    }

    /// A vowel's length of breath, and of pulses whose rate wanders around `pitch`.
    fn glottis(&self, pitch: f32, rng: &mut Rng) -> Vec<f32> {
        let mut samples = self.stretch(rng.random_range(0.09..0.22));
        let period = self.sample_rate / pitch;
        add_gaussian(&mut samples, self.breath / period.sqrt(), Seed(rng.random()));
        let [first, last] = [(); 2].map(|()| period * rng.random_range(0.88..1.12));
        let (mut time, length) = (0.0, samples.len() as f32);
        while let Some(sample) = samples.get_mut(time as usize) {
            *sample += 1.0;
            time += (first + (last - first) * time / length) * rng.random_range(0.99..1.01);
        }
        samples
    }

    /// Silence that lasts `seconds` at an average pace.
    fn stretch(&self, seconds: f32) -> Vec<f32> {
        vec![0.0; (seconds * self.slowness * self.sample_rate) as usize]
    }

    /// Fades a sound in and out, and sets its level.
    fn shape(&self, mut samples: Vec<f32>, level: f32) -> Vec<f32> {
        let (ramp, last) = ((RAMP * self.sample_rate) as usize, samples.len() - 1);
        for n in 0..ramp {
            let gain = (FRAC_PI_2 * n as f32 / ramp as f32).sin();
            samples[n] *= gain;
            samples[last - n] *= gain;
        }
        set_level(&mut samples, level);
        samples
    }
}

fn set_level(samples: &mut [f32], root_mean_square: f32) {
    let gain = root_mean_square / (sum_of_squares(samples) / samples.len() as f64).sqrt() as f32;
    samples.iter_mut().for_each(|sample| *sample *= gain);
}

/// A one-pole complex filter, whose real part is a band-pass with a peak gain of about ½.
#[derive(Clone, Copy, Default)]
struct Resonator {
    pole: Complex32,
    gain: f32,
    state: Complex32,
}

impl Resonator {
    /// Frequencies are in cycles per sample. A resonance beyond the band moves to its top.
    fn tune(&mut self, centre: f32, bandwidth: f32) {
        let radius = (-PI * bandwidth).exp();
        self.pole = Complex32::from_polar(radius, TAU * centre.min(0.45));
        self.gain = 1.0 - radius;
    }

    fn filter(&mut self, sample: f32) -> f32 {
        self.state = self.state * self.pole + self.gain * sample;
        self.state.re
    }
}
