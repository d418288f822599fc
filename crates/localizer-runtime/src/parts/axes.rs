//! A grid as lateral angles by polar angles.

use binaural_core::{Direction, Grid};

/// The classes of a grid's directions along the two interaural angles.
#[derive(Clone, Debug)]
pub struct Axes {
    /// By lateral angle.
    pub lateral: Axis,
    /// By polar angle.
    pub polar: Axis,
}

/// The distinct values of one angle, numbered in ascending order.
#[derive(Clone, Debug)]
pub struct Axis {
    /// How many there are.
    pub classes: usize,
    /// The class of each direction of the grid.
    pub labels: Vec<u32>,
}

impl Axes {
    /// Sorts the directions of `grid` into classes.
    pub fn of(grid: &Grid) -> Self {
        Self {
            lateral: Axis::of(grid, Direction::lateral),
            polar: Axis::of(grid, Direction::polar),
        }
    }

    pub(crate) fn each(&self) -> [&Axis; 2] {
        [&self.lateral, &self.polar]
    }
}

impl Axis {
    fn of(grid: &Grid, angle: fn(Direction) -> f64) -> Self {
        let millidegrees = |&direction: &Direction| (angle(direction) * 1e3).round() as i32;
        let mut values: Vec<i32> = grid.iter().map(millidegrees).collect();
        values.sort_unstable();
        values.dedup();
        let label = |direction| values.partition_point(|&v| v < millidegrees(direction)) as u32;
        Self { classes: values.len(), labels: grid.iter().map(label).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frontal_grid_is_25_by_25() {
        let axes = Axes::of(&Grid::cipic_frontal());
        assert_eq!(axes.each().map(|axis| axis.classes), [25, 25]);
        assert_eq!(axes.each().map(|axis| axis.labels[25 * 3 + 7]), [3, 7]);
    }
}
