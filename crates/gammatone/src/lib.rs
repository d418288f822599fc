#![doc = include_str!("../README.md")]

mod cascade;
mod cepstrum;
mod cochleagram;
mod design;
pub mod erb;
mod error;
mod filterbank;
mod framer;
mod gtcc;
mod levels;
mod weights;

pub use cepstrum::{Cepstrum, Rectification};
pub use cochleagram::{Cochleagram, Mode};
pub use error::Error;
pub use filterbank::Filterbank;
pub use framer::Framer;
pub use gtcc::Gtcc;
pub use ndarray;
pub use realfft::num_complex::Complex;
pub use weights::SpectralWeights;
