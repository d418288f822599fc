//! What a file may claim. Anything more is refused before it is decoded.

use std::ops::RangeInclusive;

/// Sample rates, in hertz.
pub const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

/// Channels in a file. CIPIC's WAV files have 200.
pub const MAX_CHANNELS: usize = 1024;

/// Samples, over all channels, that are read into memory at once: three hours of stereo at 48 kHz.
/// [`StereoReader::next_block`](crate::StereoReader::next_block) reads any length.
pub const MAX_SAMPLES: u64 = 1 << 30;
