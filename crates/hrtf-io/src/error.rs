//! What reading, checking and writing heads can fail with.

use crate::Finding;
use std::{
    io,
    path::{Path, PathBuf},
};

/// An error from reading, checking or writing heads.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read as heads.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        problem: Problem,
    },
    /// A head would give wrong directions.
    #[error("{head}: {finding}")]
    Unusable {
        /// The head's file, or else its name.
        head: String,
        /// What is wrong with it.
        finding: Finding,
    },
    /// A WAV file or a folder cannot be read.
    #[error(transparent)]
    Audio(#[from] binaural_audio::Error),
    /// An argument is invalid, or a file cannot be written.
    #[error(transparent)]
    Core(#[from] binaural_core::Error),
}

/// What is wrong with a file or folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The system cannot read it.
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It holds this, and not the responses of two ears.
    #[error("expected the responses of two ears (SOFA or CIPIC MATLAB), found {0}")]
    NotAHead(String),
    /// It holds this, which databases keep beside their heads. In a folder it is skipped.
    #[error("expected the responses of two ears to sources around them, found {0}")]
    Unrelated(&'static str),
    /// It breaks the rules of its format.
    #[error("damaged or truncated: {0}")]
    Malformed(String),
    /// One of its fields is not what it has to be.
    #[error("{field}: expected {expected}, found {found}")]
    Field {
        /// The field's name.
        field: String,
        /// What it has to be.
        expected: String,
        /// What it is.
        found: String,
    },
    /// It is over one of the [`limits`](crate::limits).
    #[error("{what}: the limit is {limit}, found {found}")]
    Limit {
        /// The quantity.
        what: String,
        /// What is allowed.
        limit: usize,
        /// What the file claims.
        found: usize,
    },
    /// A folder has no head in it, at any depth.
    #[error(
        "the folder holds no heads: expected SOFA files, CIPIC MATLAB files, or WAV files named as \
         in LISTEN, CIPIC or Surrey (--hrtf-pattern describes other names)"
    )]
    NoHeads,
    /// A folder has this many heads where one is needed.
    #[error("expected one head, found {0}")]
    ManyHeads(usize),
}

impl Problem {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), problem: self }
    }

    pub(crate) fn field(field: &str, expected: impl ToString, found: impl ToString) -> Self {
        Self::Field {
            field: field.into(),
            expected: expected.to_string(),
            found: found.to_string(),
        }
    }

    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}
