//! Source sounds, and the cuts that trials make in them.

use binloc::{Clip, CoreError, Error, Head, Mono, Stereo, audio::Resample};
use rayon::prelude::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

/// A sentence starts and ends where 10 ms of it have this share of its mean power.
const EDGE: f64 = 0.01;
/// A stretch with this share of the mean power is not a pause.
const SOUNDING: f64 = 0.25;
/// The seconds over which running speech fades in and out, so that a cut makes no click.
const FADE: f64 = 0.005;

/// The clips of one speaker: at least one, and none of them silent.
pub(super) type Speaker = Vec<Mono>;

/// Clips by speaker, at the sample rate of each head.
#[derive(Debug)]
pub(super) struct Corpus(BTreeMap<u32, Vec<Speaker>>);

impl Corpus {
    pub(super) fn new<'a>(
        clips: &[Clip],
        heads: impl IntoIterator<Item = &'a Head>,
    ) -> Result<Self, Error> {
        let mut speakers = BTreeMap::<&str, Vec<&Mono>>::new();
        for clip in clips {
            if !clip.sound.samples.iter().any(|sample| sample.is_normal()) {
                return Err(CoreError::invalid(&clip.name, "a sound", "silence").into());
            }
            speakers.entry(&clip.speaker).or_default().push(&clip.sound);
        }
        let at = |rate| {
            let resampled =
                |clips: &Vec<&Mono>| clips.par_iter().map(|c| c.resampled(rate)).collect();
            Ok((rate, speakers.values().map(resampled).collect::<Result<_, CoreError>>()?))
        };
        let rates: BTreeSet<u32> = heads.into_iter().map(Head::sample_rate).collect();
        rates.into_iter().map(at).collect::<Result<_, _>>().map(Self)
    }

    /// The speakers at the rate of one of the heads.
    pub(super) fn at(&self, sample_rate: u32) -> &[Speaker] {
        &self.0[&sample_rate]
    }
}

pub(super) fn samples_in(seconds: f64, sample_rate: u32) -> usize {
    (seconds * f64::from(sample_rate)).round() as usize
}

/// The speaker's sentences in turn from number `first` on, less the silence around each.
pub(super) fn talk(speaker: &Speaker, first: usize, seconds: f64) -> Mono {
    let sample_rate = speaker[0].sample_rate;
    let [length, block, fade] = [seconds, 0.01, FADE].map(|time| samples_in(time, sample_rate));
    let mut samples = Vec::new();
    for Mono { samples: sentence, .. } in speaker.iter().cycle().skip(first) {
        let (start, loud) = (samples.len(), stretches_above(EDGE, sentence, block));
        samples.extend(&sentence[loud[0].start..loud[loud.len() - 1].end]);
        samples.truncate(length);
        let part = &mut samples[start..];
        for i in 0..fade.min(part.len()) {
            part[i] *= i as f32 / fade as f32;
            part[part.len() - 1 - i] *= i as f32 / fade as f32;
        }
        if samples.len() == length {
            break;
        }
    }
    Mono { samples, sample_rate }
}

/// Those of the consecutive stretches of `length` samples that are not pauses.
pub(super) fn sounding(samples: &[f32], length: usize) -> Vec<Range<usize>> {
    stretches_above(SOUNDING, samples, length)
}

/// The stretches with `share` of the mean power, of which there is at least one if there is a sample.
fn stretches_above(share: f64, samples: &[f32], length: usize) -> Vec<Range<usize>> {
    let length = length.min(samples.len()).max(1);
    let energy = |stretch: &[f32]| stretch.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>();
    let energies: Vec<f64> = samples.chunks_exact(length).map(energy).collect();
    let least = share * energies.iter().sum::<f64>() / energies.len() as f64;
    let loud = (0..energies.len()).filter(|&i| energies[i] >= least);
    loud.map(|i| i * length..(i + 1) * length).collect()
}

pub(super) fn cut(ears: &Stereo, stretch: Range<usize>) -> Result<Stereo, Error> {
    let [left, right] = ears.ears().map(|ear| ear[stretch.clone()].to_vec());
    Ok(Stereo::new(left, right, ears.sample_rate())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn burst(level: f32) -> Mono {
        let samples = (0..1000).map(|i| level * f32::from((300..700).contains(&i))).collect();
        Mono { samples, sample_rate: 1000 }
    }

    #[test]
    fn a_talk_runs_on_without_the_silence_between_sentences() {
        let samples = talk(&vec![burst(1.0), burst(2.0)], 1, 1.0).samples;
        assert_eq!(samples.len(), 1000);
        assert_eq!([0, 10, 390, 410, 810, 999].map(|i| samples[i]), [0.0, 2.0, 2.0, 1.0, 2.0, 0.0]);
    }

    #[test]
    fn pauses_are_not_sounding() {
        assert_eq!(sounding(&burst(1.0).samples, 200), [200..400, 400..600, 600..800]);
        assert_eq!(sounding(&burst(1.0).samples, 5000)[0], 0..1000);
    }
}
