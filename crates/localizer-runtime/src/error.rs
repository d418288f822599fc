//! What using a recipe or a model can fail with.

use std::{io, path::PathBuf};

/// An error of this crate.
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
    /// What a file holds is unusable.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A recipe is not TOML, lacks a key or has an unknown one.
    #[error("not a valid recipe: {0}")]
    Recipe(String),
    /// No built-in recipe has this name.
    #[error("no recipe is named {name:?}; the built-in ones are {known}")]
    UnknownRecipe {
        /// The name asked for.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// The bytes are some other kind of file, or too few to tell.
    #[error("not a binloc model: {0}")]
    NotAModel(String),
    /// A model file was cut short or changed after it was written.
    #[error("the model is damaged: {0}")]
    Damaged(String),
    /// A model file was written by a later release.
    #[error("the model has format {found}, and this release reads up to {known}: upgrade binloc")]
    NewerFormat {
        /// The file's format version.
        found: u32,
        /// The newest that can be read.
        known: u32,
    },
    /// A file is larger than any real one.
    #[error("{what} may have at most {limit} bytes, found {found}")]
    TooLarge {
        /// The kind of file.
        what: &'static str,
        /// The most that is read.
        limit: u64,
        /// Its size.
        found: u64,
    },
    /// An audio file is unusable.
    #[error(transparent)]
    Audio(#[from] binaural_audio::Error),
    /// An error of the shared types, the features or a learner.
    #[error(transparent)]
    Core(#[from] binaural_core::Error),
}
