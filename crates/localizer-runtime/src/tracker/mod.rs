//! Following sources through a stream.

mod facing;
mod frames;
mod motion;
mod scene;
mod steady;
mod track;

use self::{frames::FrameTrack, scene::Scene};
use crate::{Error, Localizer, localizer::ensure_block};
use binaural_core::{Error as CoreError, Orientation, Source};
use serde::Serialize;
use std::fmt;

const UPDATES_PER_SECOND: u32 = 20;

/// Tells, twenty times a second, where the sources of a stream are.
///
/// Its answers do not depend on how the stream is cut into blocks. Once built, it allocates nothing.
///
/// With a model of the pretrained kind it follows up to three sources. Each is reported until half a
/// second after it falls silent, and gets its id back if it returns near the same place within half
/// a minute. A model that classifies frames, like the first paper's, follows one source.
///
/// ```
/// # #[cfg(feature = "pretrained")] {
/// use localizer_runtime::{Localizer, Tracker};
///
/// let mut tracker = Tracker::new(&Localizer::pretrained()?, 48_000)?;
/// # let blocks = [([0.0; 4800], [0.0; 4800])];
/// for (left, right) in blocks {
///     tracker.push(&left, &right, |update| {
///         for tracked in update.sources {
///             println!("{:.2} s: {} is at {}", update.time, tracked.id, tracked.source.direction);
///         }
///     })?;
/// }
/// # }
/// # Ok::<(), localizer_runtime::Error>(())
/// ```
pub struct Tracker {
    localizer: Localizer,
    engine: Engine,
    sample_rate: u32,
    consumed: u64,
    orientation: Orientation,
    sources: Vec<Tracked>,
}

enum Engine {
    Robust(Box<Scene>),
    Frames(Box<FrameTrack>),
}

/// The sources at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Update<'a> {
    /// The seconds of audio consumed so far.
    pub time: f64,
    /// Those that are sounding, strongest first.
    pub sources: &'a [Tracked],
}

/// A source that is being followed. It is serialised as a [`Source`] with an `id` in front.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tracked {
    /// It counts from 1, stays with the source, and is never given to another.
    pub id: u64,
    /// Where it is now, and its share of the latest sound.
    #[serde(flatten)]
    pub source: Source,
}

impl Tracker {
    /// A tracker for audio at `sample_rate` hertz.
    ///
    /// The localizer's restriction to the front and its prior hold in the head's axes, and its number
    /// of sources is the most that are reported at once.
    ///
    /// # Errors
    /// If the sample rate or the number of sources is out of range, or the model needs a recording whole.
    pub fn new(localizer: &Localizer, sample_rate: u32) -> Result<Self, Error> {
        localizer.question().check()?;
        let engine = match localizer.model().robust() {
            Some(model) => Engine::Robust(Scene::new(model.clone(), sample_rate)?.into()),
            None => Engine::Frames(FrameTrack::new(localizer.model(), sample_rate)?.into()),
        };
        Ok(Self {
            localizer: localizer.clone(),
            engine,
            sample_rate,
            consumed: 0,
            orientation: Orientation::IDENTITY,
            sources: Vec::with_capacity(scene::TRACKS),
        })
    }

    /// Says how the head is turned during the blocks that follow.
    ///
    /// Directions are then in the room's axes, so a source that stands still keeps its direction and
    /// its id while the head turns. A turn of ten degrees or so also tells front from back. Call it at
    /// least every 50 ms during a turn. An orientation that is not finite fails the next [`push`](Self::push).
    pub fn set_orientation(&mut self, orientation: Orientation) {
        self.orientation = orientation;
    }

    /// Takes the next samples of each ear, and calls `on_update` for every 50 ms that they complete.
    ///
    /// # Errors
    /// If the ears' lengths differ, or a sample or the orientation is not finite: the block is then
    /// ignored. Also if the prior leaves no direction.
    pub fn push(
        &mut self,
        left: &[f32],
        right: &[f32],
        mut on_update: impl FnMut(&Update<'_>),
    ) -> Result<(), Error> {
        let mut rest = [left, right];
        ensure_block(rest)?;
        if !self.orientation.is_finite() {
            return Err(CoreError::invalid("orientation", "finite angles", "NaN").into());
        }
        let interval = u64::from(self.sample_rate / UPDATES_PER_SECOND);
        while !rest[0].is_empty() {
            let length = rest[0].len().min((interval - self.consumed % interval) as usize);
            let piece = rest.map(|ear| &ear[..length]);
            rest = rest.map(|ear| &ear[length..]);
            match &mut self.engine {
                Engine::Robust(scene) => scene.push(piece, self.orientation),
                Engine::Frames(track) => track.push(piece)?,
            }
            self.consumed += length as u64;
            if self.consumed.is_multiple_of(interval) {
                self.update()?;
                let time = self.consumed as f64 / f64::from(self.sample_rate);
                on_update(&Update { time, sources: &self.sources });
            }
        }
        Ok(())
    }

    fn update(&mut self) -> Result<(), CoreError> {
        let question = self.localizer.question();
        self.sources.clear();
        match &mut self.engine {
            Engine::Robust(scene) => scene.update(question, &mut self.sources)?,
            Engine::Frames(track) => self.sources.extend(track.update(question, self.orientation)?),
        }
        for Tracked { source, .. } in &mut self.sources {
            source.direction = self.orientation.to_room(source.direction);
        }
        Ok(())
    }
}

impl fmt::Debug for Tracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracker")
            .field("sample_rate", &self.sample_rate)
            .field("sources", &self.sources)
            .finish_non_exhaustive()
    }
}

/// The seconds from one update to the next.
const INTERVAL: f32 = 1.0 / UPDATES_PER_SECOND as f32;
/// A silent source is reported for this many seconds more, which bridges the gaps between words.
const HOLD: f32 = 0.5;

/// The share of a memory with a time constant of `seconds` that outlasts one update.
fn kept(seconds: f32) -> f32 {
    (-INTERVAL / seconds).exp()
}
