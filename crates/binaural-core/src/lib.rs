#![doc = include_str!("../README.md")]

mod direction;
mod error;
mod grid;
mod head;
mod learn;
mod orientation;
mod output;
mod posterior;
mod progress;
mod range;
mod seed;
mod signal;

pub use direction::Direction;
pub use error::Error;
pub use grid::Grid;
pub use head::{DELAY_RINGING, Head, add_delayed};
pub use learn::{Classifier, Examples, FeatureExtractor, Learner};
pub use orientation::Orientation;
pub use output::write_atomically;
pub use posterior::{Posterior, Source};
pub use progress::{Progress, Report};
pub use range::check_range;
pub use seed::{Rng, Seed};
pub use signal::{Clip, Mono, Stereo};
