//! The small tables of a recipe.

use super::Learning;
use binaural_core::{Angle, Direction, Error, Grid, check_range};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const DIRECTIONS: RangeInclusive<usize> = 2..=20_000;
const PER_DIRECTION: RangeInclusive<usize> = 1..=100_000;
const SECONDS: RangeInclusive<f64> = 0.01..=60.0;
const SNR: RangeInclusive<f64> = -60.0..=200.0;

/// A set of directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Directions {
    /// [`Grid::cipic_horizon`]: 25 on the frontal horizon.
    Horizon,
    /// [`Grid::cipic_frontal`]: 625 in front.
    Frontal,
    /// [`Grid::cipic_sagittal`]: 25 at this lateral angle.
    Sagittal(f64),
    /// [`Grid::sphere`]: this many, spread evenly.
    Sphere(usize),
    /// Exactly these.
    List(Vec<Direction>),
}

impl Directions {
    /// The directions themselves.
    ///
    /// # Errors
    /// If there are fewer than 2 or more than 20,000, or an angle is out of range.
    pub fn grid(&self) -> Result<Grid, Error> {
        match self {
            Self::Horizon => Ok(Grid::cipic_horizon()),
            Self::Frontal => Ok(Grid::cipic_frontal()),
            Self::Sagittal(lateral) => {
                check_range("directions.sagittal", *lateral, -89.0..=89.0)?;
                Ok(Grid::cipic_sagittal(*lateral))
            }
            Self::Sphere(count) => {
                check_range("directions.sphere", *count, DIRECTIONS)?;
                Ok(Grid::sphere(*count))
            }
            Self::List(list) => {
                check_range("the length of directions.list", list.len(), DIRECTIONS)?;
                Grid::new(list.iter().copied())
            }
        }
    }
}

/// What is played to each head from each direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signals {
    /// How many sounds.
    pub per_direction: usize,
    /// The length of each, cut from a clip where it is not pausing. `None` plays whole clips.
    pub seconds: Option<f64>,
    /// In decibels, against white noise that is independent in each ear. `None` adds no noise.
    pub snr: Option<f64>,
}

impl Signals {
    /// Checks every value.
    ///
    /// # Errors
    /// Naming the one at fault as a key of `table`.
    pub fn check(&self, table: &str) -> Result<(), Error> {
        check_range(&format!("{table}.per_direction"), self.per_direction, PER_DIRECTION)?;
        self.seconds.map(|s| check_range(&format!("{table}.seconds"), s, SECONDS)).transpose()?;
        self.snr.map(|snr| check_range(&format!("{table}.snr"), snr, SNR)).transpose()?;
        Ok(())
    }
}

/// The signals of each purpose. Each purpose has speakers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    /// For learning.
    pub training: Signals,
    /// For deciding when to stop.
    pub validation: Option<Signals>,
    /// For the figures.
    pub test: Signals,
}

impl Default for Data {
    fn default() -> Self {
        let signals = |per_direction| Signals { per_direction, seconds: Some(1.0), snr: None };
        Self { training: signals(16), validation: None, test: signals(8) }
    }
}

impl Data {
    pub(super) fn check(&self) -> Result<(), Error> {
        self.training.check("data.training")?;
        self.validation.map(|signals| signals.check("data.validation")).transpose()?;
        self.test.check("data.test")
    }
}

/// When an answer counts as right. By default only the exact direction does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accuracy {
    /// The angle that is judged.
    pub angle: Angle,
    /// The most that it may be, in degrees.
    pub tolerance: f64,
}

impl Accuracy {
    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("accuracy.tolerance", self.tolerance, 0.0..=180.0)
    }
}

/// How heads are compared and clustered. That takes a model per head and a test per pair of heads,
/// so it pays to make them small. Whatever is `None` stays as in the rest of the recipe.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// Whether adaptive affinity propagation chooses the number of clusters by their silhouette.
    /// Otherwise the preference is the median similarity.
    pub adaptive: bool,
    /// Replaces the recipe's directions.
    pub directions: Option<Directions>,
    /// Replaces its learner.
    pub learner: Option<Learning>,
    /// Replaces its training signals.
    pub training: Option<Signals>,
    /// Replaces its test signals.
    pub test: Option<Signals>,
    /// Replaces its accuracy.
    pub accuracy: Option<Accuracy>,
}
