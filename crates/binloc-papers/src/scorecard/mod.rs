//! A model's figures beside the targets of the pretrained one.
//!
//! Every figure comes from rendered audio, through [`Localizer`] and [`Tracker`](binloc::Tracker),
//! on the heads, rooms and speakers that [`split`](crate::split) keeps out of training.
//!
//! ```no_run
//! use binloc_papers::scorecard::{Row, Scorecard, TestData};
//!
//! let data = TestData::read("data")?;
//! let card = Scorecard::new(binloc::Model::load("model.safetensors")?, &data)?;
//! for row in Row::ALL {
//!     println!("{}: {:?}", row.name, card.measure(row)?);
//! }
//! # Ok::<(), binloc::Error>(())
//! ```

mod adaptation;
mod case;
mod counting;
mod data;
mod one_source;
mod row;
mod score;
mod sounds;
mod tracking;

pub use data::TestData;
pub use row::Row;
pub use score::{Score, Target};

use self::{case::Bench, sounds::Corpus};
use binloc::{Error, Localizer, Model, Progress, Seed};
use std::{collections::BTreeSet, num::NonZeroUsize};

/// The tests of one model, ready to run.
#[derive(Debug)]
#[must_use]
pub struct Scorecard<'a> {
    localizer: Localizer,
    data: &'a TestData,
    speech: Corpus,
    seed: Seed,
    thinning: NonZeroUsize,
    adapted_heads: NonZeroUsize,
    progress: Progress,
}

impl<'a> Scorecard<'a> {
    /// The tests of `model` on `data`.
    ///
    /// # Errors
    /// If a part of `data` is empty, it has fewer than three speakers, or a clip is silent.
    pub fn new(model: Model, data: &'a TestData) -> Result<Self, Error> {
        data.check()?;
        Ok(Self {
            localizer: Localizer::new(model),
            data,
            speech: Corpus::new(&data.speech, data.heads())?,
            seed: Seed::default(),
            thinning: NonZeroUsize::MIN,
            adapted_heads: NonZeroUsize::MIN,
            progress: Progress::default(),
        })
    }

    /// Sets the seed of every random choice.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Runs only one in this many of each head's trials, for a rough look.
    pub fn thinning(self, thinning: NonZeroUsize) -> Self {
        Self { thinning, ..self }
    }

    /// Sets how many of CIPIC's test heads the model is adapted to, one after another. The default
    /// is one, since each takes longer than any other row.
    pub fn adapted_heads(self, adapted_heads: NonZeroUsize) -> Self {
        Self { adapted_heads, ..self }
    }

    /// Sets where progress is reported.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// The test heads, rooms and speakers that the model was trained on, going by their names.
    /// Unless there are none, its figures are matched ones.
    pub fn matched(&self) -> BTreeSet<&str> {
        let model = self.localizer.model();
        // A name that was ambiguous in training starts with its folders.
        let knows = |known: &[String], name: &str| {
            known.iter().any(|known| known == name || known.ends_with(&format!("_{name}")))
        };
        let heads = self.data.heads().map(|head| head.name());
        let speakers = self.data.speech.iter().chain(&self.data.sounds).map(|clip| &*clip.speaker);
        let heads = heads.filter(|name| knows(model.heads(), name));
        heads.chain(speakers.filter(|name| knows(model.speakers(), name))).collect()
    }

    /// Runs the tests of one row. Its figures do not depend on which other rows are run.
    ///
    /// # Errors
    /// If a head lacks the row's directions, the model cannot track or be adapted where the row
    /// needs it, or the work is cancelled.
    pub fn measure(&self, row: &Row) -> Result<Vec<Score>, Error> {
        (row.measure)(&Bench { card: self, task: row.name })
    }
}
