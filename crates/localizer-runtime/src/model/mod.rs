//! A trained model.

mod container;
mod file;

use crate::{
    Error, Recipe, input,
    localizer::Evidence,
    parts::{Cues, Method},
    recipe::Learning,
    robust::RobustModel,
};
use binaural_core::{Error as CoreError, FeatureExtractor, Grid, Posterior, write_atomically};
use ndarray::ArrayView2;
use std::{fmt, io::Write, path::Path, sync::Arc};

/// A recipe and what it has learnt. Using it takes no other setting. Cheap to clone.
#[derive(Clone)]
pub struct Model(Arc<Parts>);

struct Parts {
    recipe: Recipe,
    grid: Grid,
    method: Method,
    provenance: Provenance,
}

/// What a model has learnt from, and so must not be tested on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The names of the heads.
    pub heads: Vec<String>,
    /// The names of the speakers.
    pub speakers: Vec<String>,
}

impl Model {
    /// The version of the file format that this release writes, and the newest that it reads.
    pub const FORMAT: u32 = 1;
    /// The size of the largest file that is read or written.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Joins a recipe, what it has learnt, and what from.
    ///
    /// # Errors
    /// If the recipe is invalid, or `method` does not fit it.
    pub fn new(recipe: Recipe, method: Method, provenance: Provenance) -> Result<Self, Error> {
        recipe.check()?;
        let grid = recipe.directions.grid()?;
        match (&method, &recipe.learner) {
            (Method::Classifier(cues, fitted), learner) if learner.takes_features() => {
                fitted.check(cues.dimension(), grid.len())?;
            }
            (Method::Parametric(_), Learning::Parametric(_))
            | (Method::Robust(_), Learning::Robust(_)) => {}
            _ => return Err(CoreError::invalid("model", "the recipe's kind", "another").into()),
        }
        Ok(Self(Arc::new(Parts { recipe, grid, method, provenance })))
    }

    /// The model that ships with the crate, for any head and the whole sphere.
    ///
    /// # Errors
    /// Only if the crate was built from damaged sources.
    #[cfg(feature = "pretrained")]
    pub fn pretrained() -> Result<Self, Error> {
        Self::from_bytes(include_bytes!("../../weights/pretrained.safetensors"))
    }

    /// Reads a model file.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), or if the file is unreadable or too large.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let signature = container::SIGNATURE;
        input::parse(path.as_ref(), "a model", Self::MAX_BYTES, signature, Self::from_bytes)
    }

    /// Reads the contents of a model file.
    ///
    /// # Errors
    /// If they are no model, are damaged, or have a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        file::decode(bytes)
    }

    /// Writes the model as one safetensors file, whole or not at all.
    ///
    /// # Errors
    /// As [`to_bytes`](Self::to_bytes), or if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let bytes = self.to_bytes()?;
        Ok(write_atomically(path, |file| file.write_all(&bytes))?)
    }

    /// The contents of its file. Equal models give equal bytes.
    ///
    /// # Errors
    /// If it holds a user's own features or classifier, or is too large to be read again.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let bytes = file::encode(self)?;
        match bytes.len() as u64 {
            ..=Self::MAX_BYTES => Ok(bytes),
            found => Err(Error::TooLarge { what: "a model", limit: Self::MAX_BYTES, found }),
        }
    }

    /// The recipe that it was made by.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// The names of the heads that it was trained on.
    pub fn heads(&self) -> &[String] {
        &self.0.provenance.heads
    }

    /// The names of the speakers that it was trained on.
    pub fn speakers(&self) -> &[String] {
        &self.0.provenance.speakers
    }

    /// The directions of its recipe.
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// What it has learnt.
    pub fn method(&self) -> &Method {
        &self.0.method
    }

    /// The features that it classifies, if it does.
    pub fn cues(&self) -> Option<&Cues> {
        match self.method() {
            Method::Classifier(cues, _) => Some(cues),
            _ => None,
        }
    }

    /// Its network and calibration, if it is of the pretrained kind.
    pub fn robust(&self) -> Option<&RobustModel> {
        match self.method() {
            Method::Robust(model) => Some(model),
            _ => None,
        }
    }

    /// What [`Localizer::posterior`](crate::Localizer::posterior) gives for many signals at once,
    /// from the features that its [`cues`](Self::cues) extract. `rows` holds those of one signal
    /// after another, and `lengths` how many each has. A silent signal gets `None`.
    ///
    /// # Errors
    /// If it classifies no features, or `rows` has the wrong shape.
    pub fn posteriors(
        &self,
        rows: ArrayView2<'_, f32>,
        lengths: &[usize],
    ) -> Result<Vec<Option<Posterior>>, Error> {
        Ok(Evidence::of_signals(self, rows.as_standard_layout().view(), lengths)?)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("recipe", self.recipe())
            .field("heads", &self.heads())
            .finish_non_exhaustive()
    }
}
