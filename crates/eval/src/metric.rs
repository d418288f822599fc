//! How far answers are from the truth.

use crate::Estimate;
use binaural_core::{Angle, Direction, Seed};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Degrees by which an error may exceed a tolerance through rounding alone.
const ROUNDING: f64 = 1e-4;

/// Front and back cannot be told apart within this many degrees of the plane between them.
const FRONT_BACK_MARGIN: f64 = 10.0;

/// One answer of a localizer, with the right one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Where the sound came from.
    pub truth: Direction,
    /// Where the localizer put it.
    pub estimate: Direction,
}

impl Trial {
    /// The absolute error in `angle`, the short way round: 0 to 180 degrees.
    pub fn error(&self, angle: Angle) -> f64 {
        match angle.coordinate() {
            Some(of) => angle_between(of(self.truth), of(self.estimate)),
            None => self.truth.angle_to(self.estimate),
        }
    }

    /// Whether one direction is in front and the other behind, each by over 10°.
    pub fn is_front_back_error(&self) -> bool {
        let [truth, estimate] = [self.truth, self.estimate].map(|direction| direction.vector()[0]);
        let margin = FRONT_BACK_MARGIN.to_radians().sin();
        truth.min(estimate) < -margin && truth.max(estimate) > margin
    }
}

/// The difference of two angles in degrees, the short way round.
pub(crate) fn angle_between(a: f64, b: f64) -> f64 {
    let difference = (a - b).abs() % 360.0;
    difference.min(360.0 - difference)
}

/// A figure of merit for a set of trials. It displays as an axis label, with its unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Metric {
    /// The percentage of trials whose error is at most the tolerance.
    Accuracy {
        /// What the error is measured in.
        angle: Angle,
        /// In degrees.
        tolerance: f64,
    },
    /// The mean absolute error, in degrees.
    MeanError(Angle),
    /// The percentage of trials that are [front-back errors](Trial::is_front_back_error).
    FrontBackErrors,
}

impl Metric {
    /// The percentage of answers that are exactly right.
    pub const EXACT: Self = Self::Accuracy { angle: Angle::GreatCircle, tolerance: 0.0 };

    /// The figure for `trials`; NaN if there are none.
    pub fn of(self, trials: &[Trial]) -> f64 {
        let percent = |counts: bool| 100.0 * f64::from(counts);
        let score = |trial: &Trial| match self {
            Self::Accuracy { angle, tolerance } => {
                percent(trial.error(angle) <= tolerance + ROUNDING)
            }
            Self::MeanError(angle) => trial.error(angle),
            Self::FrontBackErrors => percent(trial.is_front_back_error()),
        };
        trials.iter().map(score).sum::<f64>() / trials.len() as f64
    }

    /// The mean of each head's figure, with its [interval](Estimate::over_heads).
    pub fn over_heads(
        self,
        heads: impl IntoIterator<Item = impl AsRef<[Trial]>>,
        seed: Seed,
    ) -> Estimate {
        let per_head: Vec<f64> = heads.into_iter().map(|trials| self.of(trials.as_ref())).collect();
        Estimate::over_heads(&per_head, seed)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::EXACT => "Exact answers (%)".to_owned(),
            Self::Accuracy { angle, tolerance } => format!("Within {tolerance}°, {angle} (%)"),
            Self::MeanError(angle) => format!("Mean {angle} error (°)"),
            Self::FrontBackErrors => "Front-back errors (%)".to_owned(),
        })
    }
}
