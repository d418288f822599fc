//! A recording that arrives in blocks.

use super::{
    Evidence, Frames, Localizer, conversion::Conversion, evidence::unless_silent, peaks::peaks,
};
use crate::{
    Error, Model,
    parts::{Cues, Method},
    robust::Listener,
};
use binaural_core::{Error as CoreError, FeatureExtractor, Posterior, Source, Stereo};
use binaural_features::Stream;
use localizer_classic::ParametricStream;
use ndarray::{ArrayView2, Axis, aview1};

/// What a [`Localizer`] has heard of one recording. Its answers are those of
/// [`locate`](Localizer::locate) on all blocks so far, however they were cut.
///
/// Its memory is constant, except with a user's own features, which take the recording whole.
pub struct Listening {
    localizer: Localizer,
    state: State,
    /// For each ear.
    is_silent: [bool; 2],
}

enum State {
    Frames(Box<Frames>, Evidence),
    Averaged(Conversion, Box<Stream>),
    Whole(Conversion, Cues, [Vec<f32>; 2]),
    Parametric(Conversion, Box<ParametricStream>),
    Robust(Box<Listener>),
}

impl Listening {
    pub(super) fn new(localizer: Localizer, sample_rate: u32) -> Result<Self, CoreError> {
        Ok(Self {
            state: State::new(localizer.model(), sample_rate)?,
            localizer,
            is_silent: [true; 2],
        })
    }

    /// Takes the next samples of each ear.
    ///
    /// # Errors
    /// If their lengths differ or one is not finite. The block is then ignored.
    pub fn push(&mut self, left: &[f32], right: &[f32]) -> Result<(), Error> {
        let ears = [left, right];
        ensure_block(ears)?;
        for (is_silent, ear) in self.is_silent.iter_mut().zip(ears) {
            *is_silent = *is_silent && !ear.iter().any(|x| x.is_normal());
        }
        match &mut self.state {
            State::Frames(frames, evidence) => frames.push(ears, |frame| evidence.add(frame))?,
            State::Averaged(conversion, stream) => {
                conversion.push(ears, |l, r| stream.feed(l, r))?
            }
            State::Whole(conversion, _, kept) => conversion.push(ears, |left, right| {
                kept[0].extend_from_slice(left);
                kept[1].extend_from_slice(right);
                Ok(())
            })?,
            State::Parametric(conversion, stream) => {
                conversion.push(ears, |left, right| stream.push(left, right))?;
            }
            State::Robust(listener) => listener.push(left, right),
        }
        Ok(())
    }

    /// The sources so far, strongest first. Silence has none.
    ///
    /// # Errors
    /// If only one ear has had any sound, or the prior leaves no direction.
    pub fn sources(&mut self) -> Result<Vec<Source>, Error> {
        self.ensure_both_ears()?;
        if let State::Robust(listener) = &self.state {
            return Ok(listener.sources(self.localizer.question())?);
        }
        match self.posterior()? {
            Some(posterior) => Ok(peaks(&posterior, self.localizer.sources.unwrap_or(1))?),
            None => Ok(Vec::new()),
        }
    }

    /// How probable each direction is so far; `None` if there is no source.
    ///
    /// # Errors
    /// If only one ear has had any sound, or the prior leaves no direction.
    pub fn posterior(&mut self) -> Result<Option<Posterior>, Error> {
        self.ensure_both_ears()?;
        let model = self.localizer.model();
        let of_rows = |rows: ArrayView2<'_, f32>| {
            Evidence::of_signals(model, rows, &[rows.nrows()]).map(|mut one| one.remove(0))
        };
        let posterior = match &mut self.state {
            _ if self.is_silent == [true; 2] => None,
            State::Frames(_, evidence) => evidence.posterior(model.grid())?,
            State::Averaged(_, stream) => match stream.row() {
                Some(row) => of_rows(aview1(row).insert_axis(Axis(0)))?,
                None => None,
            },
            State::Whole(_, cues, [left, right]) => {
                let signal = Stereo::new(left.clone(), right.clone(), cues.sample_rate())?;
                of_rows(cues.extract(&signal)?.view())?
            }
            State::Parametric(_, stream) => unless_silent(model.grid(), stream.weights())?,
            State::Robust(listener) => return Ok(listener.posterior(self.localizer.question())?),
        };
        Ok(posterior.map(|posterior| self.localizer.constrain(posterior)).transpose()?)
    }

    fn ensure_both_ears(&self) -> Result<(), CoreError> {
        let ear = match self.is_silent {
            [true, false] => "left ear",
            [false, true] => "right ear",
            _ => return Ok(()),
        };
        Err(CoreError::invalid(ear, "sound, as in the other", "only zeros"))
    }
}

impl State {
    fn new(model: &Model, sample_rate: u32) -> Result<Self, CoreError> {
        if let Some(frames) = Frames::new(model, sample_rate)? {
            return Ok(Self::Frames(frames.into(), Evidence::new(model.grid().len())));
        }
        let conversion = || Conversion::new(sample_rate, model.recipe().sample_rate);
        Ok(match model.method() {
            Method::Classifier(Cues::Builtin(_, extractor), _) => {
                Self::Averaged(conversion()?, extractor.stream().into())
            }
            Method::Classifier(cues, _) => {
                Self::Whole(conversion()?, cues.clone(), Default::default())
            }
            Method::Parametric(parametric) => {
                Self::Parametric(conversion()?, parametric.stream().into())
            }
            Method::Robust(robust) => Self::Robust(robust.listen(sample_rate)?.into()),
        })
    }
}

/// Checks that the ears are equally long and finite.
pub(crate) fn ensure_block([left, right]: [&[f32]; 2]) -> Result<(), CoreError> {
    if left.len() != right.len() {
        let expected = format!("{} samples, like the left", left.len());
        return Err(CoreError::invalid("right ear", expected, right.len()));
    }
    // Without an early exit the loop is vectorised.
    let is_finite = |ear: &[f32]| ear.iter().fold(true, |finite, x| finite & x.is_finite());
    if !(is_finite(left) && is_finite(right)) {
        return Err(CoreError::invalid("samples", "finite numbers", "NaN or infinity"));
    }
    Ok(())
}
