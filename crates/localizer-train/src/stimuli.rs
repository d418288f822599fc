//! What is played to a head from each direction.

use crate::Error;
use binaural_audio::Resample;
use binaural_core::{Clip, Error as CoreError, Mono, Seed};
use localizer_runtime::recipe::Signals;
use rand::seq::{IndexedRandom, SliceRandom, index};
use rayon::prelude::*;
use std::{collections::BTreeSet, f32::consts::FRAC_PI_2, sync::Arc};

/// How many excerpts the directions draw from, unless each needs more. Sharing them lets one
/// transform serve several directions, and this many still vary enough in spectrum.
const POOL: usize = 256;
/// An excerpt has at least this share of the energy of its clip's loudest stretch.
const ACTIVE_SHARE: f64 = 0.1;
/// Excerpts fade in and out over this time. A cut would click, and so give away the head's response
/// at frequencies that the sound itself lacks.
const FADE_SECONDS: f64 = 0.01;

/// Source sounds, cut and resampled once for any number of heads. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Stimuli {
    sounds: Arc<[Mono]>,
    speakers: Arc<[String]>,
    per_direction: usize,
    snr: Option<f64>,
    seed: Seed,
}

/// One sound, and the indices of the directions that play it.
pub(crate) struct Playing<'a> {
    pub(crate) sound: &'a Mono,
    pub(crate) directions: Vec<usize>,
    /// The seed of the noise added to it.
    pub(crate) noise: Seed,
}

impl Stimuli {
    /// Prepares `signals` from `clips`.
    ///
    /// # Errors
    /// If there is no clip, one is silent, or a setting is out of range.
    pub fn new<'a>(
        clips: impl IntoIterator<Item = &'a Clip>,
        signals: &Signals,
        sample_rate: u32,
        seed: Seed,
    ) -> Result<Self, Error> {
        Self::from_clips(clips.into_iter().collect(), signals, sample_rate, seed)
    }

    fn from_clips(
        mut clips: Vec<&Clip>,
        signals: &Signals,
        sample_rate: u32,
        seed: Seed,
    ) -> Result<Self, Error> {
        signals.check("signals")?;
        if clips.is_empty() {
            return Err(CoreError::invalid("source sounds", "at least one clip", "none").into());
        }
        clips.iter().try_for_each(|clip| ensure_audible(clip))?;
        clips.shuffle(&mut seed.named("clips").rng());
        let pool = POOL.max(signals.per_direction);
        let count = if signals.seconds.is_some() { pool } else { pool.min(clips.len()) };
        let prepare = |i: usize| {
            let sound = &clips[i % clips.len()].sound;
            match signals.seconds {
                Some(seconds) => excerpt(sound, seconds, seed.nth(i)).resampled(sample_rate),
                None => sound.resampled(sample_rate),
            }
        };
        let sounds: Vec<_> = (0..count).into_par_iter().map(prepare).collect::<Result<_, _>>()?;
        let per_direction = signals.per_direction.min(count);
        let speakers = speakers_of(clips.into_iter().take(count)).into();
        Ok(Self { sounds: sounds.into(), speakers, per_direction, snr: signals.snr, seed })
    }

    /// How many sounds each direction plays. Whole clips are not repeated, so a small corpus gives
    /// fewer than were asked for.
    pub fn per_direction(&self) -> usize {
        self.per_direction
    }

    /// In hertz.
    pub fn sample_rate(&self) -> u32 {
        self.sounds[0].sample_rate
    }

    pub(crate) fn speakers(&self) -> &Arc<[String]> {
        &self.speakers
    }

    pub(crate) fn snr(&self) -> Option<f64> {
        self.snr
    }

    /// Draws the sounds of each of a head's directions.
    pub(crate) fn schedule(&self, head: &str, directions: usize) -> Vec<Playing<'_>> {
        let seed = self.seed.named(head);
        let idle = |(i, sound)| Playing { sound, directions: Vec::new(), noise: seed.nth(i) };
        let mut schedule: Vec<_> = self.sounds.iter().enumerate().map(idle).collect();
        let mut rng = seed.rng();
        for direction in 0..directions {
            for sound in index::sample(&mut rng, self.sounds.len(), self.per_direction) {
                schedule[sound].directions.push(direction);
            }
        }
        schedule.retain(|playing| !playing.directions.is_empty());
        schedule
    }
}

/// The distinct speakers, sorted.
pub(crate) fn speakers_of<'a>(clips: impl IntoIterator<Item = &'a Clip>) -> Vec<String> {
    let speakers: BTreeSet<&String> = clips.into_iter().map(|clip| &clip.speaker).collect();
    speakers.into_iter().cloned().collect()
}

pub(crate) fn ensure_audible(clip: &Clip) -> Result<(), CoreError> {
    if clip.sound.samples.iter().any(|sample| sample.is_normal()) {
        return Ok(());
    }
    Err(CoreError::invalid(format!("clip {}", clip.name), "sound", "silence"))
}

/// A random stretch of `sound` that is not a pause; all of it if it is too short.
fn excerpt(sound: &Mono, seconds: f64, seed: Seed) -> Mono {
    let samples_in = |seconds: f64| (seconds * f64::from(sound.sample_rate)).ceil() as usize;
    let length = samples_in(seconds).clamp(1, sound.samples.len());
    let start = active_start(&sound.samples, length, seed);
    let mut samples = sound.samples[start..start + length].to_vec();
    let fade = samples_in(FADE_SECONDS).min(length / 2);
    for i in 0..fade {
        let gain = (FRAC_PI_2 * (i as f32 + 0.5) / fade as f32).sin().powi(2);
        samples[i] *= gain;
        samples[length - 1 - i] *= gain;
    }
    Mono { samples, sample_rate: sound.sample_rate }
}

fn active_start(samples: &[f32], length: usize, seed: Seed) -> usize {
    /// Stretches may start every eighth of their length.
    const STEPS: usize = 8;
    let step = length.div_ceil(STEPS);
    let energy = |block: &[f32]| block.iter().map(|&x| f64::from(x * x)).sum::<f64>();
    let blocks: Vec<f64> = samples.chunks(step).map(energy).collect();
    let stretches: Vec<f64> =
        blocks.windows(STEPS.min(blocks.len())).map(|window| window.iter().sum()).collect();
    let least = ACTIVE_SHARE * stretches.iter().copied().fold(0.0, f64::max);
    let active: Vec<usize> = (0..stretches.len()).filter(|&i| stretches[i] >= least).collect();
    active.choose(&mut seed.rng()).map_or(0, |i| (i * step).min(samples.len() - length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clip(samples: Vec<f32>) -> Clip {
        Clip { name: "a".into(), speaker: "a".into(), sound: Mono { samples, sample_rate: 8000 } }
    }

    #[test]
    fn excerpts_avoid_pauses() {
        let burst = (0..80_000).map(|i| f32::from((40_000..44_000).contains(&i))).collect();
        let signals = Signals { per_direction: 3, seconds: Some(0.25), snr: None };
        let stimuli = Stimuli::new([&clip(burst)], &signals, 8000, Seed(1)).unwrap();
        for sound in stimuli.sounds.iter() {
            assert_eq!(sound.samples.len(), 2000);
            assert!(sound.samples.iter().sum::<f32>() > 150.0);
        }
    }

    #[test]
    fn each_direction_plays_distinct_clips_and_no_more_than_there_are() {
        let clips = [clip(vec![0.5; 800]), clip(vec![0.25; 800])];
        let signals = Signals { per_direction: 100, seconds: None, snr: None };
        let stimuli = Stimuli::new(&clips, &signals, 8000, Seed(1)).unwrap();
        assert_eq!(stimuli.per_direction(), 2);
        let schedule = stimuli.schedule("head", 3);
        assert_eq!(schedule.iter().map(|p| &p.directions[..]).collect::<Vec<_>>(), [[0, 1, 2]; 2]);
    }

    #[test]
    fn a_silent_clip_is_named() {
        let signals = Signals { per_direction: 1, seconds: None, snr: None };
        let error = Stimuli::new([&clip(vec![0.0; 80])], &signals, 8000, Seed(1)).unwrap_err();
        assert_eq!(error.to_string(), "clip a: expected sound, found silence");
    }
}
