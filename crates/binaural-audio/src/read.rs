//! Whole files.

use crate::{Error, Problem, StereoOptions, StereoReader, decoder::Decoder};
use binaural_core::{Mono, Stereo};
use std::path::Path;

/// Every channel of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Channels {
    /// The samples of each channel, equally many; full scale is 1.
    pub samples: Vec<Vec<f32>>,
    /// In hertz.
    pub sample_rate: u32,
}

/// Reads every channel of a file, and does not judge the samples.
///
/// # Errors
/// If the file is not audio, is damaged, truncated or empty, or is over the
/// [`limits`](crate::limits).
pub fn read_channels(path: impl AsRef<Path>) -> Result<Channels, Error> {
    let path = path.as_ref();
    decode(path, |_, _| Ok(())).map_err(|problem| problem.at(path))
}

/// Reads a source sound. Several channels are averaged.
///
/// # Errors
/// As [`read_channels`], or if a sample is not finite.
pub fn read_mono(path: impl AsRef<Path>) -> Result<Mono, Error> {
    let path = path.as_ref();
    let channels = decode(path, Decoder::ensure_finite).map_err(|problem| problem.at(path))?;
    Ok(Mono { samples: average(channels.samples), sample_rate: channels.sample_rate })
}

/// Reads two ears; channel 0 is the left. [`StereoReader`] has options, and reads in blocks.
///
/// # Errors
/// As [`read_mono`], or if there are not two channels, one is dead, or both are identical.
pub fn read_stereo(path: impl AsRef<Path>) -> Result<Stereo, Error> {
    StereoReader::open(path, StereoOptions::default())?.read_to_end()
}

fn decode(
    path: &Path,
    check: fn(&Decoder, &[f32]) -> Result<(), Problem>,
) -> Result<Channels, Problem> {
    let mut decoder = Decoder::open(path)?;
    let mut samples = vec![Vec::new(); decoder.format.channels];
    while decoder.advance()? {
        decoder.ensure_fits_memory(samples.len())?;
        for (channel, output) in samples.iter_mut().enumerate() {
            check(&decoder, decoder.append(channel, output))?;
        }
    }
    Ok(Channels { samples, sample_rate: decoder.format.sample_rate })
}

fn average(mut channels: Vec<Vec<f32>>) -> Vec<f32> {
    let share = (channels.len() as f32).recip();
    let mut sum = channels.swap_remove(0);
    for channel in &channels {
        sum.iter_mut().zip(channel).for_each(|(sum, sample)| *sum += sample);
    }
    sum.iter_mut().for_each(|sum| *sum *= share);
    sum.shrink_to_fit();
    sum
}
