//! What the shared types and traits can fail with.

use crate::Direction;
use std::{io, path::PathBuf};

/// An error from a shared type, or from an implementation of a shared trait.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is not what it has to be.
    #[error("{what}: expected {expected}, found {found}")]
    Invalid {
        /// The value's name.
        what: String,
        /// What it has to be.
        expected: String,
        /// What it is.
        found: String,
    },
    /// A head has no measurement at a direction, and none close around it.
    #[error(
        "{head}: no measurement at or closely around {wanted}; the nearest is at {nearest}, {:.1}° away",
        wanted.angle_to(*nearest)
    )]
    Unmeasured {
        /// The head's file, or else its name.
        head: String,
        /// The direction that was asked for.
        wanted: Direction,
        /// The nearest that was measured.
        nearest: Direction,
    },
    /// A file could not be written. Whatever was at `path` is untouched.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// The [`Progress`](crate::Progress) callback asked the work to stop.
    #[error("cancelled")]
    Cancelled,
    /// An error of a [`FeatureExtractor`](crate::FeatureExtractor) or [`Learner`](crate::Learner).
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(what: impl ToString, expected: impl ToString, found: impl ToString) -> Self {
        Self::Invalid {
            what: what.to_string(),
            expected: expected.to_string(),
            found: found.to_string(),
        }
    }

    /// Wraps another crate's error.
    pub fn other(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Other(Box::new(error))
    }
}
