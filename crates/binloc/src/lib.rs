#![doc = include_str!("../README.md")]

mod error;
#[cfg(feature = "train")]
pub mod workflow;

#[cfg(feature = "train")]
pub use ap_cluster as cluster;
pub use binaural_audio as audio;
pub use binaural_core::{
    Classifier, Clip, Direction, Error as CoreError, Examples, FeatureExtractor, Grid, Head,
    Learner, Mono, Orientation, Posterior, Progress, ProgressReport, Rng, Seed, Source, Stereo,
    write_atomically,
};
#[cfg(feature = "train")]
pub use binaural_eval as eval;
pub use binaural_features as features;
#[cfg(feature = "train")]
pub use binaural_synth as synth;
pub use error::Error;
#[cfg(feature = "train")]
pub use hrtf_io as hrtf;
pub use localizer_classic as classic;
pub use localizer_dnn as dnn;
pub use localizer_runtime::{
    Listening, Localizer, Model, Recipe, Tracked, Tracker, Update, recipe,
};
#[cfg(feature = "train")]
pub use localizer_train as train;
pub use ndarray;
#[cfg(feature = "train")]
pub use workflow::{Clusters, Outcome, Workflow};
