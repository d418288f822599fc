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
    Runtime(localizer_runtime::Error),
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
    Train(localizer_train::Error),
}

// A cause has one variant, whichever crate it came through.

impl From<localizer_runtime::Error> for Error {
    fn from(error: localizer_runtime::Error) -> Self {
        match error {
            localizer_runtime::Error::Core(error) => error.into(),
            localizer_runtime::Error::Audio(error) => error.into(),
            error => Self::Runtime(error),
        }
    }
}

#[cfg(feature = "train")]
impl From<localizer_train::Error> for Error {
    fn from(error: localizer_train::Error) -> Self {
        match error {
            localizer_train::Error::Core(error) => error.into(),
            localizer_train::Error::Eval(error) => error.into(),
            localizer_train::Error::Runtime(error) => error.into(),
            error => Self::Train(error),
        }
    }
}
