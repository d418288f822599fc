//! One error for `?` to gather every crate's into.

/// An error of any crate of the workspace. Each says what went wrong, and with which file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Of the shared types, the features or a learner; also cancellation.
    #[error(transparent)]
    Core(#[from] binaural_core::Error),
    /// Of an audio file.
    #[error(transparent)]
    Audio(#[from] binaural_audio::Error),
    /// Of a recipe or a model.
    #[error(transparent)]
    Runtime(#[from] localizer_runtime::Error),
    /// Of a head.
    #[cfg(feature = "train")]
    #[error(transparent)]
    Hrtf(#[from] hrtf_io::Error),
    /// Of clustering.
    #[cfg(feature = "train")]
    #[error(transparent)]
    Cluster(#[from] ap_cluster::Error),
    /// Of a split or a table.
    #[cfg(feature = "train")]
    #[error(transparent)]
    Eval(#[from] binaural_eval::Error),
    /// Of training, testing or a run folder.
    #[cfg(feature = "train")]
    #[error(transparent)]
    Train(#[from] localizer_train::Error),
}
