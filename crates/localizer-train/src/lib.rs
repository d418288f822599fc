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
    accuracy_metric, evaluate, evaluate_localizer, evaluate_recordings, judged_angle,
    test_directions,
};
pub use folder::{RunFolder, write_json};
pub use identity::Identity;
pub use similarity::Shard;
pub use stimuli::Stimuli;
pub use trainer::Trainer;
pub use turns::in_turns;
