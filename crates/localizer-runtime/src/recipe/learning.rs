//! The learners that a recipe can name.

use crate::{parts::Axes, robust::RobustRecipe};
use binaural_core::{Error, Grid};
use localizer_classic::{ForestLearner, ParametricSettings};
use localizer_dnn::NetworkLearner;
use serde::{Deserialize, Serialize};

/// How a recipe learns. In TOML, `kind` names the variant and the other keys are its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Learning {
    /// One network.
    Network(NetworkLearner),
    /// A network for each band of the features. Their probabilities are multiplied.
    BandNetworks(NetworkLearner),
    /// A random forest.
    Forest(ForestLearner),
    /// A learner for each interaural angle. Their probabilities are multiplied.
    Split {
        /// Learns the lateral angle.
        lateral: Box<Learning>,
        /// Learns the polar angle.
        polar: Box<Learning>,
    },
    /// Equations of a spherical head, fitted to the impulse responses themselves.
    Parametric(ParametricSettings),
    /// The method of the pretrained model, which trains on spectra without rendering.
    Robust(RobustRecipe),
}

impl Learning {
    /// Whether it learns from the recipe's features of rendered audio.
    pub fn takes_features(&self) -> bool {
        !matches!(self, Self::Parametric(_) | Self::Robust(_))
    }

    pub(super) fn for_one_head(&self) -> Self {
        match self {
            Self::Robust(recipe) => Self::Robust(recipe.for_one_head()),
            other => other.clone(),
        }
    }

    pub(super) fn check(&self, grid: &Grid, has_validation: bool) -> Result<(), Error> {
        match self {
            Self::Network(network) | Self::BandNetworks(network) => {
                if network.patience.is_some() && !has_validation {
                    let expected = "signals, since the learner has a patience";
                    return Err(Error::invalid("data.validation", expected, "none"));
                }
                network.check()
            }
            Self::Forest(forest) => forest.check(),
            Self::Split { lateral, polar } => {
                if Axes::of(grid).each().iter().any(|axis| axis.classes < 2) {
                    let expected = "several lateral and several polar angles for a split learner";
                    return Err(Error::invalid("directions", expected, "one plane"));
                }
                lateral.check_part("learner.lateral", grid, has_validation)?;
                polar.check_part("learner.polar", grid, has_validation)
            }
            Self::Parametric(settings) => settings.check(),
            Self::Robust(recipe) => recipe.check(),
        }
    }

    fn check_part(&self, key: &str, grid: &Grid, has_validation: bool) -> Result<(), Error> {
        if !self.takes_features() || matches!(self, Self::Split { .. }) {
            return Err(Error::invalid(key, "networks or a forest", "another kind"));
        }
        self.check(grid, has_validation)
    }
}
