#![doc = include_str!("../README.md")]

mod balance;
mod codec;
mod corpus;
mod decoder;
mod error;
#[doc(hidden)]
pub mod folders;
pub mod limits;
mod nist;
mod pcm;
mod read;
mod resample;
mod resampler;
mod stereo;
mod wav;
mod write;

pub use corpus::read_corpus;
pub use error::{Error, Problem};
pub use pcm::{Raw, RawFormat};
pub use read::{Channels, read_channels, read_mono, read_stereo};
pub use resample::{Resample, resample, resample_response};
pub use resampler::Resampler;
pub use stereo::{StereoOptions, StereoReader};
pub use write::write_wav;
