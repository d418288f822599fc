//! What a [`Model`](crate::Model) is made of. Only code that makes models needs these.

mod axes;
mod fitted;

pub use axes::{Axes, Axis};
pub use fitted::Fitted;
pub(crate) use fitted::Scratch;

use crate::{Recipe, robust::RobustModel};
use binaural_core::{Error, FeatureExtractor, Stereo};
use binaural_features::{Extractor, Features};
use localizer_classic::Parametric;
use ndarray::Array2;
use std::sync::Arc;

/// How a model gets from ear signals to directions.
#[derive(Clone)]
pub enum Method {
    /// It classifies rows of features, and averages their probabilities.
    Classifier(Cues, Fitted),
    /// It solves the equations of a spherical head.
    Parametric(Parametric),
    /// It is of the pretrained kind.
    Robust(RobustModel),
}

/// Where rows of features come from. Equal cues give equal rows.
#[derive(Clone)]
pub enum Cues {
    /// A recipe's features, and their extractor.
    Builtin(Features, Extractor),
    /// A user's extractor.
    Own(Arc<dyn FeatureExtractor>),
}

impl Cues {
    /// The features that `recipe` names.
    ///
    /// # Errors
    /// If it names none, or their settings are out of range.
    pub fn of(recipe: &Recipe) -> Result<Self, Error> {
        let none = || Error::invalid(format!("recipe {}", recipe.name), "features", "none");
        let features = recipe.features.clone().ok_or_else(none)?;
        let extractor = features.extractor(recipe.sample_rate)?;
        Ok(Self::Builtin(features, extractor))
    }

    /// How many bands of equal length a row has.
    pub fn bands(&self) -> usize {
        match self {
            Self::Builtin(features, _) => features.groups(),
            Self::Own(_) => 1,
        }
    }

    fn extractor(&self) -> &dyn FeatureExtractor {
        match self {
            Self::Builtin(_, extractor) => extractor,
            Self::Own(extractor) => extractor.as_ref(),
        }
    }
}

impl FeatureExtractor for Cues {
    fn sample_rate(&self) -> u32 {
        self.extractor().sample_rate()
    }

    fn dimension(&self) -> usize {
        self.extractor().dimension()
    }

    fn extract(&self, signal: &Stereo) -> Result<Array2<f32>, Error> {
        let rows = self.extractor().extract(signal)?;
        if rows.ncols() != self.dimension() {
            return Err(Error::invalid("length of a row", self.dimension(), rows.ncols()));
        }
        Ok(if rows.is_standard_layout() { rows } else { rows.as_standard_layout().into_owned() })
    }
}

impl PartialEq for Cues {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Builtin(a, _), Self::Builtin(b, _)) => {
                a == b && self.sample_rate() == other.sample_rate()
            }
            (Self::Own(a), Self::Own(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}
