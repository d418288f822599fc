//! Tells formats apart by their content, and decodes any of them in blocks.

use crate::{
    Problem, Raw,
    codec::Codec,
    limits::{MAX_CHANNELS, MAX_SAMPLES, SAMPLE_RATES},
    nist,
    pcm::{Encoding, Pcm},
    wav,
};
use std::{
    fs::File,
    io::{Cursor, Read, Seek},
    path::Path,
};
use symphonia::core::io::{MediaSource, ReadOnlySource};

/// Enough bytes to tell WAV and NIST SPHERE from the rest.
const SIGNATURE_BYTES: u64 = 12;

/// Above any real scale (floats that hold 32-bit integers), and its square is far from overflow.
const MAX_MAGNITUDE: f32 = 1e12;

/// What a header says, within the limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) sample_rate: u32,
    pub(crate) channels: usize,
    pub(crate) frames: Option<u64>,
}

impl Format {
    pub(crate) fn new(
        sample_rate: u32,
        channels: usize,
        frames: Option<u64>,
    ) -> Result<Self, Problem> {
        if !SAMPLE_RATES.contains(&sample_rate) {
            let limit = format!("{} to {} Hz", SAMPLE_RATES.start(), SAMPLE_RATES.end());
            return Err(Problem::Limit { what: "sample rate", limit, found: sample_rate.into() });
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            let limit = format!("1 to {MAX_CHANNELS}");
            return Err(Problem::Limit { what: "channels", limit, found: channels as u64 });
        }
        Ok(Self { sample_rate, channels, frames })
    }
}

enum Samples {
    Pcm(Pcm),
    Coded(Codec),
}

pub(crate) struct Decoder {
    samples: Samples,
    pub(crate) format: Format,
    /// The frames before the current block, and those in it.
    start: u64,
    frames: usize,
}

impl Decoder {
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        let mut file = File::open(path)?;
        if !file.metadata()?.is_file() {
            return Self::from_stream(Box::new(file));
        }
        let signature = read_signature(&mut file)?;
        file.rewind()?;
        Self::new(&signature, Box::new(file))
    }

    pub(crate) fn from_stream(mut input: Box<dyn Read + Send + Sync>) -> Result<Self, Problem> {
        let signature = read_signature(&mut input)?;
        let whole = Cursor::new(signature.clone()).chain(input);
        Self::new(&signature, Box::new(ReadOnlySource::new(whole)))
    }

    pub(crate) fn from_raw(input: Box<dyn Read + Send + Sync>, raw: Raw) -> Result<Self, Problem> {
        Ok(Self::pcm(input, raw.format.into(), Format::new(raw.sample_rate, raw.channels, None)?))
    }

    fn new(signature: &[u8], mut input: Box<dyn MediaSource>) -> Result<Self, Problem> {
        if nist::has_signature(signature) {
            let (encoding, format) = nist::read_header(&mut input)?;
            return Ok(Self::pcm(input, encoding, format));
        }
        if wav::has_signature(signature) {
            let file_bytes = input.byte_len();
            match wav::read_header(&mut input, file_bytes)? {
                wav::Header::Pcm(encoding, format) => {
                    return Ok(Self::pcm(input, encoding, format));
                }
                wav::Header::Coded(_) if input.is_seekable() => input.rewind()?,
                wav::Header::Coded(tag) => {
                    return Err(Problem::Unsupported(format!("WAV coding {tag:#x} in a stream")));
                }
            }
        }
        let (codec, format) = Codec::open(signature, input)?;
        Ok(Self { samples: Samples::Coded(codec), format, start: 0, frames: 0 })
    }

    fn pcm(input: Box<dyn Read + Send + Sync>, encoding: Encoding, format: Format) -> Self {
        let samples = Samples::Pcm(Pcm::new(input, encoding, format));
        Self { samples, format, start: 0, frames: 0 }
    }

    /// Moves to the next block, which is never empty; `false` at the end.
    pub(crate) fn advance(&mut self) -> Result<bool, Problem> {
        self.start += std::mem::take(&mut self.frames) as u64;
        self.frames = match &mut self.samples {
            Samples::Pcm(pcm) => pcm.advance()?,
            Samples::Coded(codec) => codec.advance()?,
        };
        match self.format.frames {
            _ if self.frames > 0 => Ok(true),
            Some(expected) if self.start < expected => {
                Err(Problem::missing_frames(expected, self.start))
            }
            _ if self.start == 0 => Err(Problem::Empty),
            _ => Ok(false),
        }
    }

    /// Appends one channel of the current block to `output`, and returns the new samples.
    pub(crate) fn append<'a>(&self, channel: usize, output: &'a mut Vec<f32>) -> &'a [f32] {
        let before = output.len();
        match &self.samples {
            Samples::Pcm(pcm) => pcm.append(channel, output),
            Samples::Coded(codec) => codec.append(channel, output),
        }
        &output[before..]
    }

    /// Refuses `block`, a channel of the current block, if a sample is not finite.
    pub(crate) fn ensure_finite(&self, block: &[f32]) -> Result<(), Problem> {
        let is_sound = |sample: &f32| sample.abs() <= MAX_MAGNITUDE;
        // With no early exit, the loop vectorises.
        if block.iter().fold(true, |all, sample| all & is_sound(sample)) {
            return Ok(());
        }
        let index = block.iter().take_while(|sample| is_sound(sample)).count();
        let seconds = (self.start + index as u64) as f64 / f64::from(self.format.sample_rate);
        Err(Problem::NonFinite { value: block[index], seconds })
    }

    /// Refuses a length, promised or already read, at which `channels` are too much to hold.
    pub(crate) fn ensure_fits_memory(&self, channels: usize) -> Result<(), Problem> {
        let frames = self.format.frames.unwrap_or(0).max(self.start);
        match frames.saturating_mul(channels as u64) {
            ..=MAX_SAMPLES => Ok(()),
            found => {
                let limit = MAX_SAMPLES.to_string();
                Err(Problem::Limit { what: "samples read at once", limit, found })
            }
        }
    }
}

fn read_signature(input: &mut dyn Read) -> Result<Vec<u8>, Problem> {
    let mut signature = Vec::new();
    match input.take(SIGNATURE_BYTES).read_to_end(&mut signature)? {
        0 => Err(Problem::Empty),
        _ => Ok(signature),
    }
}
