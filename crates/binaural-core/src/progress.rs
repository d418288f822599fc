//! Reporting on long work, and cancelling it.

use crate::Error;
use std::{fmt, ops::ControlFlow, sync::Arc};

/// How far one task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgressReport<'a> {
    /// What is being done, in a few words.
    pub task: &'a str,
    /// The steps finished.
    pub done: usize,
    /// The steps that there are at most.
    pub total: usize,
}

type Callback = dyn Fn(ProgressReport<'_>) -> ControlFlow<()> + Send + Sync;

/// Where long work sends its [`ProgressReport`]s. The default drops them.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Callback>>);

impl Progress {
    /// Calls `callback`, from any thread, with each report. The work ends with [`Error::Cancelled`]
    /// once it answers [`ControlFlow::Break`].
    pub fn new(
        callback: impl Fn(ProgressReport<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Some(Arc::new(callback)))
    }

    /// Reports that `done` of the `total` steps of `task` are finished.
    ///
    /// # Errors
    /// [`Error::Cancelled`] if the callback asks for it.
    pub fn report(&self, task: &str, done: usize, total: usize) -> Result<(), Error> {
        match &self.0 {
            Some(callback) if callback(ProgressReport { task, done, total }).is_break() => {
                Err(Error::Cancelled)
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
