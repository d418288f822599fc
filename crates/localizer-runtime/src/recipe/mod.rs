//! Recipes: a whole method of localization as data.
//!
//! ```
//! use localizer_runtime::recipe::{Directions, Recipe};
//!
//! let mut recipe = Recipe::builtin("wu2019")?;
//! recipe.directions = Directions::Horizon;
//! assert_eq!(Recipe::from_toml(&recipe.to_toml()?)?, recipe);
//! # Ok::<(), localizer_runtime::Error>(())
//! ```

mod builtin;
mod learning;
mod settings;

pub use binaural_core::Angle;
pub use learning::Learning;
pub use settings::{Accuracy, Data, Directions, Selection, Signals};

use crate::{Error, input};
use binaural_core::{Error as CoreError, check_range};
use binaural_features::Features;
use serde::{Deserialize, Serialize};
use std::{ops::RangeInclusive, path::Path};

/// The sample rates, in hertz, of recipes and of the audio that their models hear.
pub(crate) const SAMPLE_RATES: RangeInclusive<u32> = 8_000..=384_000;
const MAX_BYTES: u64 = 16 << 20;

/// Everything that fixes a method: what it hears, what it chooses among, and how it learns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// What reports call it.
    pub name: String,
    /// In hertz. Training and test signals are rendered at it, and recordings resampled to it.
    pub sample_rate: u32,
    /// The directions that it learns and is tested on.
    pub directions: Directions,
    /// What the learner is shown. Parametric and robust learners bring their own, and take none.
    pub features: Option<Features>,
    /// How it learns.
    pub learner: Learning,
    /// How much is rendered.
    #[serde(default)]
    pub data: Data,
    /// When an answer counts as right.
    #[serde(default)]
    pub accuracy: Accuracy,
    /// What differs while heads are being chosen.
    #[serde(default)]
    pub selection: Selection,
}

impl Recipe {
    /// Reads and checks a TOML file.
    ///
    /// # Errors
    /// As [`from_toml`](Self::from_toml), or if the file cannot be read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        input::parse(path.as_ref(), "a recipe", MAX_BYTES, b"", |bytes| {
            let not_text = |_| Error::Recipe("expected text in UTF-8".into());
            Self::from_toml(str::from_utf8(bytes).map_err(not_text)?)
        })
    }

    /// Parses and checks TOML.
    ///
    /// # Errors
    /// If a key is unknown or missing, or a value is out of range.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        let explain = |error: toml::de::Error| Error::Recipe(error.to_string().trim_end().into());
        let recipe: Self = toml::from_str(text).map_err(explain)?;
        recipe.check()?;
        Ok(recipe)
    }

    /// The recipe as TOML, with every default spelled out.
    ///
    /// # Errors
    /// If a count is too large for TOML.
    pub fn to_toml(&self) -> Result<String, Error> {
        toml::to_string(self).map_err(|error| Error::Recipe(error.to_string()))
    }

    /// Checks every value, and that the parts fit together.
    ///
    /// # Errors
    /// Naming the first key at fault.
    pub fn check(&self) -> Result<(), Error> {
        check_range("sample_rate", self.sample_rate, SAMPLE_RATES)?;
        self.features.as_ref().map(|features| features.extractor(self.sample_rate)).transpose()?;
        self.check_one()?;
        let in_selection = |error| Error::Recipe(format!("with its selection applied, {error}"));
        self.for_one_head().check_one().map_err(in_selection)
    }

    /// The recipe of the models that are trained on one head each to compare heads: this one with
    /// its [`selection`](Self::selection) applied.
    #[must_use]
    pub fn for_one_head(&self) -> Self {
        let Selection { directions, learner, training, test, accuracy, adaptive: _ } =
            self.selection.clone();
        Self {
            directions: directions.unwrap_or_else(|| self.directions.clone()),
            learner: learner.unwrap_or_else(|| self.learner.for_one_head()),
            data: Data {
                training: training.unwrap_or(self.data.training),
                test: test.unwrap_or(self.data.test),
                ..self.data
            },
            accuracy: accuracy.unwrap_or(self.accuracy),
            selection: Selection::default(),
            ..self.clone()
        }
    }

    /// Checks what a selection can change.
    fn check_one(&self) -> Result<(), CoreError> {
        let grid = self.directions.grid()?;
        match (&self.features, self.learner.takes_features()) {
            (Some(_), true) | (None, false) => {}
            (None, true) => return Err(CoreError::invalid("features", "a table", "none")),
            (Some(_), false) => {
                let expected = "none, since this learner brings its own";
                return Err(CoreError::invalid("features", expected, "a table"));
            }
        }
        self.learner.check(&grid, self.data.validation.is_some())?;
        self.data.check()?;
        self.accuracy.check()
    }
}
