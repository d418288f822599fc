//! What reading and writing audio can fail with.

use std::{
    io,
    path::{Path, PathBuf},
};

/// An error from reading or writing audio.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, folder or stream cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file or folder, or the name of the stream.
        path: PathBuf,
        /// What is wrong with it.
        problem: Problem,
    },
    /// An argument is invalid, or a file cannot be written.
    #[error(transparent)]
    Core(#[from] binaural_core::Error),
}

/// What is wrong with a file, folder or stream.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The system cannot read it.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// Its content is no known audio format.
    #[error("not audio in a known format: WAV, FLAC, AIFF, NIST SPHERE, Ogg Vorbis, MP3 or M4A")]
    NotAudio,
    /// It breaks the rules of its format.
    #[error("damaged: {0}")]
    Malformed(String),
    /// It ends too early.
    #[error("truncated: {0}")]
    Truncated(String),
    /// It uses a part of its format that is not read.
    #[error("not supported: {0}")]
    Unsupported(String),
    /// It is outside the [`limits`](crate::limits).
    #[error("{what}: the limit is {limit}, found {found}")]
    Limit {
        /// The quantity.
        what: &'static str,
        /// What is allowed.
        limit: String,
        /// What the file claims.
        found: u64,
    },
    /// It has no samples.
    #[error("empty: it holds no samples")]
    Empty,
    /// A folder has no audio file in it, at any depth.
    #[error("the folder holds no audio files")]
    NoFiles,
    /// It has one channel where two ears are needed.
    #[error("mono: expected 2 channels, one for each ear, found 1")]
    Mono,
    /// It has this many channels, and the ears' were not named.
    #[error("expected 2 channels, found {0}: name the ears' with --channels LEFT,RIGHT (from 0)")]
    ManyChannels(usize),
    /// The channels named as the ears' are not two of its own.
    #[error("--channels {},{}: expected two different channels of the {count}, counted from 0", chosen[0], chosen[1])]
    ChannelChoice {
        /// The left and right channel that were asked for.
        chosen: [usize; 2],
        /// How many there are.
        count: usize,
    },
    /// One ear is silent and the other is not.
    #[error("the {ear} channel is dead: it is silent while the other has sound")]
    DeadChannel {
        /// `left` or `right`.
        ear: &'static str,
    },
    /// Both ears have the same sound.
    #[error(
        "the two channels are identical, which usually means mono saved as stereo; \
         --accept-identical takes them as they are"
    )]
    IdenticalChannels,
    /// A sample is NaN, infinite or absurdly large.
    #[error("non-finite sample, or one beyond ±1e12: found {value:e} at {seconds:.3} s")]
    NonFinite {
        /// The sample.
        value: f32,
        /// Its time.
        seconds: f64,
    },
}

impl Problem {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), problem: self }
    }

    pub(crate) fn missing_frames(expected: u64, found: u64) -> Self {
        Self::Truncated(format!("expected {expected} samples per channel, found {found}"))
    }
}

impl From<io::Error> for Problem {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated("it ends too early".into()),
            _ => Self::Io(cause),
        }
    }
}
