//! What a localizer answers.

use crate::{Direction, Error, Grid, grid::first_maximum};
use serde::{Serialize, Serializer, ser::SerializeStruct};

/// A located sound.
///
/// It is serialised as `{"azimuth", "elevation", "lateral", "polar", "radius90", "strength"}`, with
/// angles to a hundredth of a degree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// Where it comes from.
    pub direction: Direction,
    /// The angle around `direction`, in degrees, that holds the truth 9 times in 10.
    pub radius90: f64,
    /// Its share of the sound, from 0 to 1.
    pub strength: f64,
}

impl Source {
    /// A source with these fields.
    pub fn new(direction: Direction, radius90: f64, strength: f64) -> Self {
        Self { direction, radius90, strength }
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let round = |value: f64, steps: f64| (value * steps).round() / steps + 0.0;
        // Rounding must not carry an angle to the open end of its range.
        let azimuth = round(self.direction.azimuth(), 100.0).max(-179.99);
        let polar = round(self.direction.polar(), 100.0).min(269.99);
        let mut fields = serializer.serialize_struct("Source", 6)?;
        fields.serialize_field("azimuth", &azimuth)?;
        fields.serialize_field("elevation", &round(self.direction.elevation(), 100.0))?;
        fields.serialize_field("lateral", &round(self.direction.lateral(), 100.0))?;
        fields.serialize_field("polar", &polar)?;
        fields.serialize_field("radius90", &round(self.radius90, 100.0))?;
        fields.serialize_field("strength", &round(self.strength, 1000.0))?;
        fields.end()
    }
}

/// A probability for each direction of a grid. They sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Posterior {
    grid: Grid,
    probabilities: Vec<f32>,
}

impl Posterior {
    /// Normalises one weight per direction.
    ///
    /// # Errors
    /// If the counts differ, a weight is negative or not finite, or all are 0.
    pub fn new(grid: Grid, mut weights: Vec<f32>) -> Result<Self, Error> {
        if weights.len() != grid.len() {
            let expected = format!("{}, one per direction", grid.len());
            return Err(Error::invalid("weights", expected, weights.len()));
        }
        if let Some(weight) = weights.iter().find(|w| !(w.is_finite() && **w >= 0.0)) {
            return Err(Error::invalid("weight", "a finite number of at least 0", weight));
        }
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        if total == 0.0 {
            return Err(Error::invalid("weights", "at least one above 0", "only zeros"));
        }
        weights.iter_mut().for_each(|weight| *weight = (f64::from(*weight) / total) as f32);
        Ok(Self { grid, probabilities: weights })
    }

    /// The directions.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The probability of each direction.
    pub fn probabilities(&self) -> &[f32] {
        &self.probabilities
    }

    /// The most probable direction; the first of equals.
    pub fn most_probable(&self) -> Direction {
        self.grid[first_maximum(self.probabilities.iter().copied().map(f64::from))]
    }

    /// The smallest angle around `centre`, in degrees, that holds `mass` (0 to 1) of the probability.
    pub fn radius(&self, centre: Direction, mass: f64) -> f64 {
        let mut order: Vec<usize> = (0..self.grid.len()).collect();
        let nearness = |i: &usize| self.grid[*i].cosine_to(centre);
        order.sort_unstable_by(|a, b| nearness(b).total_cmp(&nearness(a)));
        let mut held = 0.0;
        let edge = order.iter().find(|&&i| {
            held += f64::from(self.probabilities[i]);
            held >= mass - 1e-6
        });
        edge.map_or(180.0, |&i| self.grid[i].angle_to(centre))
    }

    /// Multiplies each probability by the weight that `prior` gives its direction.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or no probability is left.
    pub fn with_prior(&self, prior: impl Fn(Direction) -> f32) -> Result<Self, Error> {
        let weights = self.grid.iter().zip(&self.probabilities).map(|(&d, p)| p * prior(d));
        Self::new(self.grid.clone(), weights.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn posterior() -> Posterior {
        let grid = Grid::new([0.0, 10.0, 170.0].map(|a| Direction::from_azimuth_elevation(a, 0.0)));
        Posterior::new(grid.unwrap(), vec![3.0, 1.0, 6.0]).unwrap()
    }

    #[test]
    fn the_radius_grows_until_it_holds_the_mass() {
        assert_eq!(posterior().radius(Direction::AHEAD, 0.4), 10.0);
        assert_eq!(posterior().radius(Direction::AHEAD, 0.9), 170.0);
    }

    #[test]
    fn a_prior_moves_the_answer() {
        assert_eq!(posterior().most_probable().azimuth(), 170.0);
        let frontal = posterior().with_prior(|d| f32::from(d.is_frontal())).unwrap();
        assert_eq!(frontal.most_probable(), Direction::AHEAD);
        assert!(posterior().with_prior(|_| 0.0).is_err());
    }
}
