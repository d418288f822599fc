//! Uncompressed, interleaved samples, from a file or a pipe.

use crate::{Problem, decoder::Format};
use std::{
    io::{ErrorKind, Read},
    str::FromStr,
};

/// Bytes read at once: few system calls, and the decoded block still fits the L2 cache.
const BLOCK_BYTES: usize = 1 << 16;

/// How headerless input is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Raw {
    /// The type of a sample.
    pub format: RawFormat,
    /// In hertz.
    pub sample_rate: u32,
    /// How many channels are interleaved.
    pub channels: usize,
}

/// The type of a headerless sample. It parses from `s16le` and `f32le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RawFormat {
    /// Signed 16-bit integers, little-endian.
    S16Le,
    /// 32-bit floats, little-endian.
    F32Le,
}

impl FromStr for RawFormat {
    type Err = binaural_core::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "s16le" => Ok(Self::S16Le),
            "f32le" => Ok(Self::F32Le),
            _ => Err(binaural_core::Error::invalid("raw format", "s16le or f32le", name)),
        }
    }
}

/// The type of a sample; little-endian unless its name says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    U8,
    S16,
    S16BigEndian,
    S24,
    S32,
    F32,
    F64,
}

impl Encoding {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::S16 | Self::S16BigEndian => 2,
            Self::S24 => 3,
            Self::S32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

impl From<RawFormat> for Encoding {
    fn from(format: RawFormat) -> Self {
        match format {
            RawFormat::S16Le => Self::S16,
            RawFormat::F32Le => Self::F32,
        }
    }
}

/// Reads whole frames, as many as have arrived.
pub(crate) struct Pcm {
    input: Box<dyn Read + Send + Sync>,
    encoding: Encoding,
    channels: usize,
    /// The frames that the header promises and that are still to come.
    remaining: Option<u64>,
    buffer: Vec<u8>,
    /// `buffer[..block]` is the current block, and `buffer[block..filled]` the start of a frame.
    block: usize,
    filled: usize,
}

impl Pcm {
    pub(crate) fn new(
        input: Box<dyn Read + Send + Sync>,
        encoding: Encoding,
        format: Format,
    ) -> Self {
        let (channels, remaining) = (format.channels, format.frames);
        let buffer = vec![0; BLOCK_BYTES];
        Self { input, encoding, channels, remaining, buffer, block: 0, filled: 0 }
    }

    /// Moves to the next block and returns its frames; 0 at the end.
    pub(crate) fn advance(&mut self) -> Result<usize, Problem> {
        let frame = self.channels * self.encoding.bytes();
        self.buffer.copy_within(self.block..self.filled, 0);
        (self.block, self.filled) = (0, self.filled - self.block);
        while self.filled < frame && self.remaining != Some(0) {
            match self.input.read(&mut self.buffer[self.filled..]) {
                Ok(0) if self.filled > 0 && self.remaining.is_none() => {
                    return Err(Problem::Truncated("it ends in the middle of a sample".into()));
                }
                Ok(0) => break,
                Ok(count) => self.filled += count,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        let frames = self.remaining.unwrap_or(u64::MAX).min((self.filled / frame) as u64);
        self.remaining = self.remaining.map(|remaining| remaining - frames);
        self.block = frames as usize * frame;
        Ok(frames as usize)
    }

    /// Appends one channel of the current block to `output`, with full scale at 1.
    pub(crate) fn append(&self, channel: usize, output: &mut Vec<f32>) {
        let short = |sample: i16| f32::from(sample) / 32_768.0;
        let long = |sample: i32| sample as f32 / 2_147_483_648.0;
        match self.encoding {
            // The commonest layout is loaded frame by frame, which vectorises.
            Encoding::S16 if self.channels == 2 => {
                let frames = self.buffer[..self.block].as_chunks().0.iter();
                let shift = 16 * channel as u32;
                output.extend(frames.map(|&f| short((u32::from_le_bytes(f) >> shift) as i16)));
            }
            Encoding::U8 => self.decode(channel, output, |[b]| f32::from(b) / 128.0 - 1.0),
            Encoding::S16 => self.decode(channel, output, |b| short(i16::from_le_bytes(b))),
            Encoding::S16BigEndian => {
                self.decode(channel, output, |b| short(i16::from_be_bytes(b)));
            }
            Encoding::S24 => {
                self.decode(channel, output, |[a, b, c]| long(i32::from_le_bytes([0, a, b, c])));
            }
            Encoding::S32 => self.decode(channel, output, |b| long(i32::from_le_bytes(b))),
            Encoding::F32 => self.decode(channel, output, f32::from_le_bytes),
            Encoding::F64 => self.decode(channel, output, |b| f64::from_le_bytes(b) as f32),
        }
    }

    fn decode<const BYTES: usize>(
        &self,
        channel: usize,
        output: &mut Vec<f32>,
        convert: impl Fn([u8; BYTES]) -> f32,
    ) {
        let samples = self.buffer[..self.block].as_chunks::<BYTES>().0;
        match self.channels {
            1 => output.extend(samples.iter().map(|&sample| convert(sample))),
            2 => output.extend(samples.as_chunks::<2>().0.iter().map(|f| convert(f[channel & 1]))),
            count => output.extend(samples.chunks_exact(count).map(|f| convert(f[channel]))),
        }
    }
}
