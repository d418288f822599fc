//! Standard output and standard error, without the panic of `println!` on a closed pipe.

use serde::Serialize;
use std::{
    fmt::Display,
    io::{self, Write},
};

/// A broken pipe on standard output, as distinct from one on a download.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
struct ReaderLeft;

/// Writes one line of results.
pub(crate) fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => io::Error::other(ReaderLeft),
        kind => io::Error::new(kind, format!("cannot write to standard output: {error}")),
    })
}

/// Writes `value` as one line of JSON.
pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Tells the user something that is not a result.
pub(crate) fn note(text: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Reports an error with its causes.
pub(crate) fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Whether `error` only says that the reader of our output, such as `head`, has had enough.
pub(crate) fn reader_has_left(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
    cause.is_some_and(|cause| cause.is::<ReaderLeft>())
}
