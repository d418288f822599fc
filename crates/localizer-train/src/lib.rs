#![doc = include_str!("../README.md")]

mod adapt;
mod dataset;
mod error;
mod evaluation;
mod folder;
mod identity;
mod learning;
mod regression;
mod rendering;
pub mod robust;
mod similarity;
mod stimuli;
mod table;
mod trainer;
mod turns;

pub use adapt::{adapt_to_clips, adapt_to_head};
pub use dataset::Dataset;
pub use error::Error;
pub use evaluation::{
    accuracy_metric, evaluate, evaluate_localizer, evaluate_recordings, test_directions,
};
pub use folder::RunFolder;
pub use identity::Identity;
pub use similarity::Shard;
pub use stimuli::Stimuli;
pub use trainer::Trainer;

// For the other crates of the workspace, and no part of the interface.
#[doc(hidden)]
pub use {folder::write_json, turns::in_turns};
