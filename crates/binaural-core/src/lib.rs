#![doc = include_str!("../README.md")]

mod angle;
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

pub use angle::Angle;
pub use direction::Direction;
pub use error::Error;
pub use grid::Grid;
pub use head::Head;
pub use learn::{Classifier, Examples, FeatureExtractor, Learner};
pub use orientation::Orientation;
pub use output::write_atomically;
pub use posterior::{Posterior, Source};
pub use progress::{Progress, ProgressReport};
pub use seed::{Rng, Seed};
pub use signal::{Clip, Mono, Stereo};

// For the other crates of the workspace, and no part of the interface.
#[doc(hidden)]
pub use {
    head::{DELAY_RINGING, add_delayed},
    range::check_range,
};
