//! What is asked of a model.

use super::census::MOST_SOURCES;
use binaural_core::{Direction, Error, check_range};

/// What is asked of a recording, and what is known beforehand.
#[derive(Clone, Copy, Default)]
pub(crate) struct Question<'a> {
    /// Whether the sources are known not to be behind the ears.
    pub(crate) front: bool,
    /// The number of sources. `None` counts them, and may find none.
    pub(crate) sources: Option<usize>,
    /// A weight for each direction.
    pub(crate) prior: Option<&'a (dyn Fn(Direction) -> f32 + Send + Sync)>,
}

impl Question<'_> {
    pub(crate) fn check(self) -> Result<(), Error> {
        check_range("number of sources", self.sources.unwrap_or(1), 1..=MOST_SOURCES)
    }

    /// How likely a direction is beforehand.
    pub(crate) fn weight(self, direction: Direction) -> Result<f32, Error> {
        if self.front && !direction.is_frontal() {
            return Ok(0.0);
        }
        match self.prior.map_or(1.0, |prior| prior(direction)) {
            weight @ 0.0..=f32::MAX => Ok(weight),
            weight => Err(Error::invalid("prior", "finite weights of at least 0", weight)),
        }
    }

    /// The error for a prior that rules out every direction.
    pub(crate) fn nowhere() -> Error {
        Error::invalid("prior", "some direction allowed", "none")
    }
}
