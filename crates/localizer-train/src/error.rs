//! What making or scoring a model can fail with.

use std::{io, path::PathBuf};

/// An error of this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read, made or removed.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// An output folder holds something other than this work.
    #[error("{} {reason}: choose another folder, or replace its results with --overwrite", path.display())]
    ForeignFolder {
        /// The folder.
        path: PathBuf,
        /// How it differs.
        reason: String,
    },
    /// A checkpoint cannot be understood.
    #[error("the checkpoint {} is damaged ({cause}): delete it to have it made again", path.display())]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// An error of a split or a table.
    #[error(transparent)]
    Eval(#[from] binaural_eval::Error),
    /// An error of a recipe or a model.
    #[error(transparent)]
    Runtime(localizer_runtime::Error),
    /// An error of the shared types, the features or a learner; also cancellation.
    #[error(transparent)]
    Core(#[from] binaural_core::Error),
}

impl From<localizer_runtime::Error> for Error {
    fn from(error: localizer_runtime::Error) -> Self {
        match error {
            localizer_runtime::Error::Core(error) => Self::Core(error),
            error => Self::Runtime(error),
        }
    }
}
