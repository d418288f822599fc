//! Heads made by formula.

use binaural_core::{Direction, Grid, Head, add_delayed};
use ndarray::Array3;

pub(crate) const RATE: u32 = 44_100;

pub(crate) fn at(azimuth: f64, elevation: f64) -> Direction {
    Direction::from_azimuth_elevation(azimuth, elevation)
}

/// A head that hears each direction of `grid` as if it came from `heard`: up to `delay` samples
/// earlier and twice as loud at the nearer ear, and duller from behind.
pub(crate) fn head(grid: &Grid, delay: f64, heard: impl Fn(Direction) -> Direction) -> Head {
    let mut responses = Array3::zeros((grid.len(), 2, 96));
    for (index, mut response) in responses.rows_mut().into_iter().enumerate() {
        let [ahead, left, _] = heard(grid[index / 2]).vector();
        let nearness = left * [1.0, -1.0][index % 2];
        let blur = (0.2 - 0.2 * ahead) as f32;
        let taps = [blur, 0.0, 0.0, 1.0 - 2.0 * blur, 0.0, 0.0, blur];
        let (time, gain) = (40.0 - nearness * delay / 2.0, nearness.exp2() as f32);
        add_delayed(&taps, time, gain, response.as_slice_mut().unwrap());
    }
    Head::new("toy", RATE, grid.clone(), responses).unwrap()
}

pub(crate) fn good_head() -> Head {
    head(&Grid::sphere(120), 28.0, |direction| direction)
}

#[track_caller]
pub(crate) fn assert_same_directions(found: &[Direction], expected: &[Direction]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.angle_to(*expected) < 1e-6, "{found} is not {expected}");
    }
}
