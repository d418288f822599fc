//! The angles that two directions can differ in.

use crate::Direction;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The angle in which an error is measured. [`Direction`] defines the coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Angle {
    /// The angle between the two directions.
    #[default]
    GreatCircle,
    /// Out of the median plane.
    Lateral,
    /// About the interaural axis.
    Polar,
    /// About the vertical axis.
    Azimuth,
    /// Out of the horizontal plane.
    Elevation,
}

impl Angle {
    /// The coordinate that this angle is, if it is one.
    pub fn coordinate(self) -> Option<fn(Direction) -> f64> {
        match self {
            Self::GreatCircle => None,
            Self::Lateral => Some(Direction::lateral),
            Self::Polar => Some(Direction::polar),
            Self::Azimuth => Some(Direction::azimuth),
            Self::Elevation => Some(Direction::elevation),
        }
    }
}

impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::GreatCircle => "great-circle",
            Self::Lateral => "lateral",
            Self::Polar => "polar",
            Self::Azimuth => "azimuth",
            Self::Elevation => "elevation",
        })
    }
}
