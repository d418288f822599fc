//! A direction, and its two coordinate systems.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A direction seen from the middle of a head: x ahead, y left, z up.
///
/// | Angle, in degrees | Range | Meaning |
/// |---|---|---|
/// | azimuth | (-180, 180] | about the vertical axis, positive to the left |
/// | elevation | [-90, 90] | positive up |
/// | lateral | [-90, 90] | out of the median plane, positive to the left |
/// | polar | [-90, 270) | about the interaural axis: 0 ahead, 90 above, 180 behind |
///
/// It is serialised as `{"azimuth", "elevation"}`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "Spherical", into = "Spherical")]
pub struct Direction([f64; 3]);

impl Direction {
    /// Straight ahead.
    pub const AHEAD: Self = Self([1.0, 0.0, 0.0]);

    /// The direction with this azimuth and elevation.
    pub fn from_azimuth_elevation(azimuth: f64, elevation: f64) -> Self {
        let (left, ahead) = sin_cos(azimuth);
        let (up, level) = sin_cos(elevation);
        Self([level * ahead, level * left, up])
    }

    /// The direction with this lateral and polar angle.
    pub fn from_lateral_polar(lateral: f64, polar: f64) -> Self {
        let (left, median) = sin_cos(lateral);
        let (up, ahead) = sin_cos(polar);
        Self([median * ahead, left, median * up])
    }

    /// The direction of a vector, or `None` if its length is zero or not finite.
    pub fn from_vector(vector: [f64; 3]) -> Option<Self> {
        let length = dot(vector, vector).sqrt();
        length.is_normal().then(|| Self(vector.map(|c| c / length)))
    }

    /// The unit vector `[x, y, z]`.
    pub fn vector(self) -> [f64; 3] {
        self.0
    }

    /// The azimuth; 0 straight up and straight down.
    pub fn azimuth(self) -> f64 {
        let azimuth = degrees(self.0[1], self.0[0]);
        if azimuth <= -180.0 { 180.0 } else { azimuth }
    }

    /// The elevation.
    pub fn elevation(self) -> f64 {
        degrees(self.0[2], self.0[0].hypot(self.0[1]))
    }

    /// The lateral angle.
    pub fn lateral(self) -> f64 {
        degrees(self.0[1], self.0[0].hypot(self.0[2]))
    }

    /// The polar angle; 0 on the interaural axis.
    pub fn polar(self) -> f64 {
        let polar = degrees(self.0[2], self.0[0]);
        if polar < -90.0 { polar + 360.0 } else { polar }
    }

    /// The great-circle angle to `other`, in degrees.
    pub fn angle_to(self, other: Self) -> f64 {
        let normal = cross(self.0, other.0);
        degrees(dot(normal, normal).sqrt(), self.cosine_to(other))
    }

    /// The cosine of [`angle_to`](Self::angle_to), which ranks directions far more cheaply.
    pub fn cosine_to(self, other: Self) -> f64 {
        dot(self.0, other.0)
    }

    /// Whether the direction is not behind the ears: x >= 0.
    pub fn is_frontal(self) -> bool {
        self.0[0] >= -1e-12
    }

    /// The mirror image with left and right exchanged.
    pub fn mirrored(self) -> Self {
        Self([self.0[0], -self.0[1], self.0[2]])
    }

    /// The direction itself if it is frontal, else its mirror image in front of the ears.
    pub fn folded_to_front(self) -> Self {
        Self([self.0[0].abs(), self.0[1], self.0[2]])
    }
}

impl fmt::Debug for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Direction")
            .field("azimuth", &self.azimuth())
            .field("elevation", &self.elevation())
            .finish()
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "azimuth {:.1}°, elevation {:.1}°", self.azimuth(), self.elevation())
    }
}

pub(crate) fn cross([a, b, c]: [f64; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}

pub(crate) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Sine and cosine of an angle in degrees, exactly 0 at right angles.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let snap = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value };
    let (sin, cos) = degrees.to_radians().sin_cos();
    (snap(sin), snap(cos))
}

/// `atan2` in degrees, rounded to a billionth so that 30° reads back as 30 and never as -0.
fn degrees(y: f64, x: f64) -> f64 {
    ((y + 0.0).atan2(x + 0.0).to_degrees() * 1e9).round() / 1e9 + 0.0
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Spherical {
    azimuth: f64,
    elevation: f64,
}

impl From<Spherical> for Direction {
    fn from(angles: Spherical) -> Self {
        Self::from_azimuth_elevation(angles.azimuth, angles.elevation)
    }
}

impl From<Direction> for Spherical {
    fn from(direction: Direction) -> Self {
        Self { azimuth: direction.azimuth(), elevation: direction.elevation() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn left_and_up_are_positive() {
        assert_eq!(Direction::from_azimuth_elevation(90.0, 0.0).vector(), [0.0, 1.0, 0.0]);
        assert_eq!(Direction::from_lateral_polar(0.0, 90.0).vector(), [0.0, 0.0, 1.0]);
        assert_eq!(Direction::from_lateral_polar(30.0, 0.0).azimuth(), 30.0);
    }

    #[test]
    fn ranges_are_closed_at_the_documented_ends() {
        assert_eq!(Direction::from_azimuth_elevation(-180.0, 0.0).azimuth(), 180.0);
        assert_eq!(Direction::from_lateral_polar(0.0, 270.0).polar(), -90.0);
        assert_eq!(Direction::from_azimuth_elevation(180.0, 90.0).azimuth(), 0.0);
    }

    #[test]
    fn cipics_last_direction_matches_its_sofa_form() {
        let last = Direction::from_lateral_polar(-80.0, 230.625);
        assert_abs_diff_eq!(last.azimuth(), 263.617_389_927 - 360.0, epsilon = 1e-8);
        assert_abs_diff_eq!(last.elevation(), -7.714_204_231, epsilon = 1e-8);
    }

    #[test]
    fn a_vector_without_a_direction_is_refused() {
        assert_eq!(Direction::from_vector([0.0; 3]), None);
        assert_eq!(Direction::from_vector([f64::NAN, 1.0, 0.0]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_coordinate_systems_agree(azimuth in -180.0..180.0, elevation in -90.0..90.0) {
            let direction = Direction::from_azimuth_elevation(azimuth, elevation);
            let again = Direction::from_lateral_polar(direction.lateral(), direction.polar());
            prop_assert!(direction.angle_to(again) < 1e-6);
        }
    }
}
