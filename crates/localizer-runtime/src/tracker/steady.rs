//! Whether a source that casts no clear votes still sounds, judged by its level.

use super::kept;
use binaural_features::spatial::Vote;

/// The seconds over which its usual level is taken.
const MEMORY: f32 = 2.0;
/// It has stopped once the sound is below this share of that level.
const STOPPED: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steady {
    /// The energy of this update's frames, and of a usual update's.
    latest: f64,
    usual: Option<f64>,
}

impl Steady {
    pub(super) fn add(&mut self, vote: Vote) {
        self.latest += f64::from(vote.energy);
    }

    /// Closes an update, and gives its energy if the source has sounded in it.
    pub(super) fn advance(&mut self) -> Option<f64> {
        let latest = Some(std::mem::take(&mut self.latest)).filter(|&energy| energy > 0.0)?;
        let usual = self.usual.get_or_insert(latest);
        *usual = latest + f64::from(kept(MEMORY)) * (*usual - latest);
        (latest > STOPPED * *usual).then_some(latest)
    }
}
