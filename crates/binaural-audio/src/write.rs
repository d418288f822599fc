//! Writing WAV files.

use crate::{Error, decoder::Format};
use binaural_core::write_atomically;
use hound::{SampleFormat, WavSpec, WavWriter};
use std::{io, path::Path};

/// The 4-byte samples that fit WAV's 32-bit sizes, with room for the header.
const MAX_WAV_SAMPLES: usize = (u32::MAX as usize - 1024) / 4;

/// Writes `channels` as a WAV file of 32-bit floats, which never clips: whole, or not at all.
///
/// # Errors
/// If the channels differ in length, exceed WAV's 4 GiB or the [`limits`](crate::limits), or the
/// file cannot be written.
pub fn write_wav(
    path: impl AsRef<Path>,
    channels: &[&[f32]],
    sample_rate: u32,
) -> Result<(), Error> {
    write(path.as_ref(), channels, sample_rate)
}

fn write(path: &Path, channels: &[&[f32]], sample_rate: u32) -> Result<(), Error> {
    Format::new(sample_rate, channels.len(), None).map_err(|problem| problem.at(path))?;
    let frames = channels[0].len();
    let invalid = |expected: String, found: usize| {
        Err(binaural_core::Error::invalid(path.display(), expected, found).into())
    };
    if let Some(other) = channels.iter().find(|channel| channel.len() != frames) {
        return invalid(format!("{frames} samples in every channel"), other.len());
    }
    if frames * channels.len() > MAX_WAV_SAMPLES {
        return invalid(format!("at most {MAX_WAV_SAMPLES} samples"), frames * channels.len());
    }
    let spec = WavSpec {
        channels: channels.len() as u16,
        sample_rate,
        bits_per_sample: 32,
        sample_format: SampleFormat::Float,
    };
    Ok(write_atomically(path, |file| {
        let mut wav = WavWriter::new(file, spec).map_err(io::Error::other)?;
        (0..frames)
            .flat_map(|frame| channels.iter().map(move |channel| channel[frame]))
            .try_for_each(|sample| wav.write_sample(sample))
            .and_then(|()| wav.finalize())
            .map_err(io::Error::other)
    })?)
}
