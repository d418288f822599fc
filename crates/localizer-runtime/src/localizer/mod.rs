//! Asking a model where sounds are.

mod conversion;
mod evidence;
mod frames;
mod listening;
mod peaks;

pub(crate) use evidence::Evidence;
pub(crate) use frames::Frames;
pub use listening::Listening;
pub(crate) use listening::ensure_block;

use crate::{Error, Model, robust::Question};
use binaural_audio::{StereoOptions, StereoReader};
use binaural_core::{Direction, Error as CoreError, Posterior, Source, Stereo};
use std::{fmt, path::Path, sync::Arc};

/// Tells where the sounds of a recording come from. Cheap to clone, and shareable between threads.
#[derive(Clone)]
pub struct Localizer {
    model: Model,
    front: bool,
    sources: Option<usize>,
    prior: Option<Arc<dyn Fn(Direction) -> f32 + Send + Sync>>,
}

impl Localizer {
    /// The most sources that can be asked for.
    pub const MAX_SOURCES: usize = crate::robust::census::MOST_SOURCES;

    /// A localizer that uses `model`.
    pub fn new(model: Model) -> Self {
        Self { model, front: false, sources: None, prior: None }
    }

    /// A localizer that uses [`Model::pretrained`].
    ///
    /// # Errors
    /// Only if the crate was built from damaged sources.
    #[cfg(feature = "pretrained")]
    pub fn pretrained() -> Result<Self, Error> {
        Model::pretrained().map(Self::new)
    }

    /// Whether only directions in front of the ears, x >= 0, are allowed.
    #[must_use]
    pub fn front(self, front: bool) -> Self {
        Self { front, ..self }
    }

    /// How many sources there are, from 1 to [`MAX_SOURCES`](Self::MAX_SOURCES). With `None`, the
    /// default, a model of the pretrained kind counts them and any other assumes one.
    #[must_use]
    pub fn sources(self, count: impl Into<Option<usize>>) -> Self {
        Self { sources: count.into(), ..self }
    }

    /// Weights each direction by how likely it is beforehand: at least 0, on any scale.
    #[must_use]
    pub fn prior(self, prior: impl Fn(Direction) -> f32 + Send + Sync + 'static) -> Self {
        Self { prior: Some(Arc::new(prior)), ..self }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The sources in `signal`, strongest first. Silence has none.
    ///
    /// Identical ears are a source in the median plane. A [`StereoReader`], which can wrap any byte
    /// stream, refuses them, and also a microphone that gives only faint noise.
    ///
    /// # Errors
    /// If the sample rate or the number of sources is out of range, a sample is not finite, one ear
    /// is all zeros, or the prior leaves no direction.
    pub fn locate(&self, signal: &Stereo) -> Result<Vec<Source>, Error> {
        self.hear(signal)?.sources()
    }

    /// The sources in an audio file of any length, which is read block by block.
    ///
    /// # Errors
    /// As [`locate`](Self::locate), or if the file does not hold two ears' signals.
    pub fn locate_file(
        &self,
        path: impl AsRef<Path>,
        options: StereoOptions,
    ) -> Result<Vec<Source>, Error> {
        let in_file = |cause| Error::File { path: path.as_ref().into(), cause: Box::new(cause) };
        let mut reader = StereoReader::open(&path, options)?;
        let mut listening = self.listen(reader.sample_rate()).map_err(in_file)?;
        while let Some([left, right]) = reader.next_block()? {
            listening.push(left, right).map_err(in_file)?;
        }
        listening.sources().map_err(in_file)
    }

    /// How probable each direction is; `None` if there is no source.
    ///
    /// # Errors
    /// As [`locate`](Self::locate).
    pub fn posterior(&self, signal: &Stereo) -> Result<Option<Posterior>, Error> {
        self.hear(signal)?.posterior()
    }

    /// Starts on a recording that arrives in blocks, at `sample_rate` hertz.
    ///
    /// # Errors
    /// If the sample rate or the number of sources is out of range.
    pub fn listen(&self, sample_rate: u32) -> Result<Listening, Error> {
        self.question().check()?;
        Ok(Listening::new(self.clone(), sample_rate)?)
    }

    fn hear(&self, signal: &Stereo) -> Result<Listening, Error> {
        let mut listening = self.listen(signal.sample_rate())?;
        listening.push(signal.left(), signal.right())?;
        Ok(listening)
    }

    pub(crate) fn question(&self) -> Question<'_> {
        Question { front: self.front, sources: self.sources, prior: self.prior.as_deref() }
    }

    /// Applies the prior and the restriction to the front.
    pub(crate) fn constrain(&self, posterior: Posterior) -> Result<Posterior, CoreError> {
        if !self.front && self.prior.is_none() {
            return Ok(posterior);
        }
        posterior.with_prior(|direction| match self.front && !direction.is_frontal() {
            true => 0.0,
            false => self.prior.as_ref().map_or(1.0, |prior| prior(direction)),
        })
    }
}

impl fmt::Debug for Localizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Localizer")
            .field("model", &self.model)
            .field("front", &self.front)
            .field("sources", &self.sources)
            .finish_non_exhaustive()
    }
}
