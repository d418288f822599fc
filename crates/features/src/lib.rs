#![doc = include_str!("../README.md")]

mod analysis;
mod broadband;
mod correlation;
mod dc_blocker;
mod extractor;
mod features;
mod frame;
mod gcc_phat;
mod gtcc;
mod ild_ipd;
mod lags;
mod limits;
mod math;
// It changes with the pretrained model, so it is no part of the interface.
#[doc(hidden)]
pub mod spatial;
mod spectra;
mod stream;
mod subband;

pub use binaural_core::{Error, FeatureExtractor, Stereo};
pub use broadband::Broadband;
pub use extractor::Extractor;
pub use features::Features;
pub use frame::Window;
pub use gcc_phat::GccPhat;
pub use gtcc::{Gtcc, Mode, Rectification};
pub use ild_ipd::IldIpd;
pub use ndarray;
pub use stream::Stream;
pub use subband::Subband;
