//! Fixed sets of directions.

use crate::{Direction, Error};
use std::{ops::Deref, sync::Arc};

/// The directions that a localizer chooses among, or that a test visits. Never empty, and cheap to
/// clone. It dereferences to a slice.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid(Arc<[Direction]>);

impl Grid {
    /// CIPIC's 25 lateral angles, from right (negative) to left. CIPIC's own sign is the opposite.
    pub const CIPIC_LATERAL: [f64; 25] = [
        -80.0, -65.0, -55.0, -45.0, -40.0, -35.0, -30.0, -25.0, -20.0, -15.0, -10.0, -5.0, 0.0,
        5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 35.0, 40.0, 45.0, 55.0, 65.0, 80.0,
    ];

    /// A grid of the given directions.
    ///
    /// # Errors
    /// If there is none, or one is not finite.
    pub fn new(directions: impl IntoIterator<Item = Direction>) -> Result<Self, Error> {
        let directions: Arc<[Direction]> = directions.into_iter().collect();
        if directions.is_empty() {
            return Err(Error::invalid("grid", "at least one direction", "none"));
        }
        match directions.iter().position(|d| !d.vector().iter().all(|c| c.is_finite())) {
            Some(i) => {
                Err(Error::invalid(format!("direction {i}"), "finite angles", directions[i]))
            }
            None => Ok(Self(directions)),
        }
    }

    /// CIPIC's 25 directions on the frontal horizon, from right to left.
    pub fn cipic_horizon() -> Self {
        Self(Self::CIPIC_LATERAL.map(|lateral| Direction::from_lateral_polar(lateral, 0.0)).into())
    }

    /// CIPIC's 25 frontal directions at one lateral angle: polar angles from -45° to 90°.
    pub fn cipic_sagittal(lateral: f64) -> Self {
        Self(frontal_arc(lateral).collect())
    }

    /// CIPIC's 625 frontal directions. Index `25 * i + j` has lateral angle `i` and polar angle `j`.
    pub fn cipic_frontal() -> Self {
        Self(Self::CIPIC_LATERAL.into_iter().flat_map(frontal_arc).collect())
    }

    /// `count` directions (at least one) spread evenly over the sphere on a Fibonacci spiral.
    pub fn sphere(count: usize) -> Self {
        let count = count.max(1);
        let golden_angle = 180.0 * (3.0 - 5f64.sqrt());
        let direction = |i: usize| {
            let height = 1.0 - (2 * i + 1) as f64 / count as f64;
            Direction::from_azimuth_elevation(golden_angle * i as f64, height.asin().to_degrees())
        };
        Self((0..count).map(direction).collect())
    }

    /// The index of the direction nearest to `direction`; the first of equals.
    pub fn nearest(&self, direction: Direction) -> usize {
        first_maximum(self.iter().map(|candidate| candidate.cosine_to(direction)))
    }
}

impl Deref for Grid {
    type Target = [Direction];

    fn deref(&self) -> &[Direction] {
        &self.0
    }
}

fn frontal_arc(lateral: f64) -> impl Iterator<Item = Direction> {
    (0..25).map(move |step| Direction::from_lateral_polar(lateral, -45.0 + 5.625 * f64::from(step)))
}

/// The index of the first of the largest values.
pub(crate) fn first_maximum(values: impl Iterator<Item = f64>) -> usize {
    let best = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.enumerate().fold((0, f64::NEG_INFINITY), best).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frontal_grid_runs_through_polar_angles_first() {
        let grid = Grid::cipic_frontal();
        assert_eq!(grid.len(), 625);
        assert_eq!((grid[25 + 8].lateral(), grid[25 + 8].polar()), (-65.0, 0.0));
        assert!(grid.iter().all(|direction| direction.is_frontal()));
    }

    #[test]
    fn the_sphere_leaves_no_gap() {
        let grid = Grid::sphere(1000);
        let gap = |&probe: &Direction| grid[grid.nearest(probe)].angle_to(probe);
        assert!(Grid::sphere(777).iter().map(gap).all(|angle| angle < 5.0));
    }

    #[test]
    fn empty_and_non_finite_grids_are_refused() {
        assert!(Grid::new([]).is_err());
        assert!(Grid::new([Direction::from_azimuth_elevation(f64::NAN, 0.0)]).is_err());
    }
}
