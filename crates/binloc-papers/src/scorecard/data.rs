//! What the scorecard tests on.

use crate::split;
use binloc::{Clip, CoreError, Error, Head, Localizer, audio, hrtf::Reader};
use std::{collections::BTreeSet, path::Path};

/// Heads, rooms and sounds that must have had no part in training or in choosing a model.
#[derive(Clone, Debug)]
pub struct TestData {
    /// Heads with CIPIC's 625 frontal directions.
    pub cipic: Vec<Head>,
    /// Heads of a laboratory that the model knows nothing of.
    pub ari: Vec<Head>,
    /// A head's responses on the frontal horizon, in one room each.
    pub rooms: Vec<Head>,
    /// Sentences by at least three speakers.
    pub speech: Vec<Clip>,
    /// Sounds other than speech.
    pub sounds: Vec<Clip>,
}

impl TestData {
    /// Reads the test side of the [`split`] from a data folder.
    ///
    /// # Errors
    /// If a part is missing or unusable.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (folder, reader) = (folder.as_ref(), Reader::new());
        let [cipic, speech] = [split::CIPIC, split::SPEECH].map(|part| folder.join(part));
        Ok(Self {
            cipic: reader.load(&split::TEST_CIPIC_HEADS.map(|head| cipic.join(head)))?,
            ari: reader.load(&[folder.join(split::TEST_DATABASE)])?,
            rooms: reader.load(&split::TEST_ROOMS.map(|room| folder.join(room)))?,
            speech: audio::read_corpus(&split::TEST_SPEAKERS.map(|name| speech.join(name)))?,
            sounds: audio::read_corpus(&[folder.join(split::TEST_SOUNDS)])?,
        })
    }

    pub(super) fn anechoic(&self) -> impl Iterator<Item = &Head> {
        self.cipic.iter().chain(&self.ari)
    }

    pub(super) fn heads(&self) -> impl Iterator<Item = &Head> {
        self.anechoic().chain(&self.rooms)
    }

    pub(super) fn check(&self) -> Result<(), CoreError> {
        let speakers: BTreeSet<_> = self.speech.iter().map(|clip| &clip.speaker).collect();
        let parts = [
            ("CIPIC's test heads", self.cipic.len(), 1),
            ("ARI's heads", self.ari.len(), 1),
            ("test rooms", self.rooms.len(), 1),
            ("test speakers", speakers.len(), Localizer::MAX_SOURCES),
            ("test sounds", self.sounds.len(), 1),
        ];
        parts.into_iter().try_for_each(|(what, found, least)| match found < least {
            true => Err(CoreError::invalid(what, format!("at least {least}"), found)),
            false => Ok(()),
        })
    }
}
