//! What evaluation can fail with.

use std::{io, path::PathBuf};

/// An error from this crate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// A table is malformed or over a limit.
    #[error("{}{}: expected {expected}, found {found}", path.display(), at_line(*line))]
    Table {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, unless the fault is with the whole file.
        line: Option<usize>,
        /// What has to be there.
        expected: String,
        /// What is there.
        found: String,
    },
    /// An argument is unusable, or a file could not be written.
    #[error(transparent)]
    Core(#[from] binaural_core::Error),
}

impl Error {
    pub(crate) fn invalid(what: &str, expected: impl ToString, found: impl ToString) -> Self {
        binaural_core::Error::invalid(what, expected, found).into()
    }
}

fn at_line(line: Option<usize>) -> String {
    line.map(|line| format!(", line {line}")).unwrap_or_default()
}
