use super::*;
use crate::Direction;
use approx::assert_abs_diff_eq;
use std::f64::consts::TAU;

const RATE: u32 = 48_000;
const TAPS: usize = 96;

fn at(azimuth: f64, elevation: f64) -> Direction {
    Direction::from_azimuth_elevation(azimuth, elevation)
}

/// A wave packet at 7 kHz, which cancels if it is mixed unaligned. Each ear moves by 15 samples.
fn packet(direction: Direction, ear: usize, tap: usize) -> f32 {
    let side = direction.vector()[1] * [1.0, -1.0][ear];
    let time = tap as f64 - 48.0 + 15.0 * side;
    ((1.0 + 0.5 * side) * (-(time / 3.0).powi(2)).exp() * (0.9 * time).cos()) as f32
}

fn head(directions: impl IntoIterator<Item = Direction>) -> Head {
    let grid = Grid::new(directions).unwrap();
    let shape = (grid.len(), 2, TAPS);
    let responses = Array3::from_shape_fn(shape, |(m, ear, tap)| packet(grid[m], ear, tap));
    Head::new("test", RATE, grid, responses).unwrap()
}

fn ring(step: usize, elevation: f64) -> impl Iterator<Item = Direction> {
    (0..360).step_by(step).map(move |azimuth| at(azimuth as f64, elevation))
}

fn rings(step: usize) -> impl Iterator<Item = Direction> {
    (-45..=90).step_by(step).flat_map(move |elevation| ring(step, elevation.into()))
}

fn largest_error(head: &Head, direction: Direction) -> f32 {
    let response = head.response_at(direction).unwrap();
    let error = |ear: usize, tap| (response.ears()[ear][tap] - packet(direction, ear, tap)).abs();
    (0..TAPS).map(|tap| error(0, tap).max(error(1, tap))).fold(0.0, f32::max)
}

#[test]
fn a_measured_direction_is_returned_exactly() {
    let head = head(rings(15));
    assert_eq!(head.on_grid(head.directions()).unwrap().responses(), {
        let first_of_equals = |d: &Direction| head.directions().nearest(*d);
        let indices: Vec<_> = head.directions().iter().map(first_of_equals).collect();
        head.responses().select(ndarray::Axis(0), &indices)
    });
    assert_eq!(largest_error(&head, at(30.0, 15.0)), 0.0);
}

#[test]
fn interpolation_aligns_the_delays() {
    let head = head(rings(15));
    for &direction in Grid::sphere(500).iter().filter(|d| d.elevation() > -45.0) {
        assert!(largest_error(&head, direction) < 0.3, "{direction}");
    }
    assert!(largest_error(&head, at(7.0, 7.0)) < 0.04);
}

#[test]
fn a_single_ring_is_interpolated_along_itself_only() {
    for elevation in [0.0, 30.0] {
        let head = head(ring(30, elevation));
        assert!(ring(1, elevation).all(|direction| head.covers(direction)));
        assert!(!head.covers(at(10.0, elevation - 3.0)));
    }
    assert!(largest_error(&head(ring(5, 0.0)), at(2.0, 0.0)) < 0.02);
}

#[test]
fn a_moving_direction_changes_the_weights_smoothly() {
    let head = head(rings(15));
    let dense = |step: u32| {
        let direction = at(f64::from(step) * 0.05, 3.0 + f64::from(step) * 0.02);
        let mut dense = vec![0.0; head.directions().len()];
        let weights = neighbours::weights(head.directions(), None, direction).unwrap();
        weights.into_iter().for_each(|(index, weight)| dense[index] = weight);
        dense
    };
    for step in 0..1000 {
        let change: f64 = dense(step).iter().zip(dense(step + 1)).map(|(a, b)| (a - b).abs()).sum();
        assert!(change < 0.05, "step {step}: {change}");
    }
}

#[test]
fn a_gap_is_refused_with_the_file_and_the_nearest_direction() {
    let error = head(rings(15)).with_path("a.sofa").response_at(at(0.0, -60.0)).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("a.sofa") && message.contains("elevation -45.0°"), "{message}");
    assert!(!head(ring(90, 0.0)).covers(at(45.0, 0.0)));
    assert!(!head(ring(90, 0.0)).covers(at(f64::NAN, 0.0)));
}

#[test]
fn the_farthest_of_several_distances_is_used() {
    let far = head(rings(15));
    let count = far.directions().len();
    let both = head(rings(15).chain(rings(15)));
    let mut responses = both.responses().to_owned();
    responses.slice_mut(s![..count, .., ..]).fill(9.0);
    let both = both.with_responses(RATE, responses).unwrap();
    let both = both.with_distances([vec![0.3; count], vec![1.5; count]].concat()).unwrap();
    for direction in [at(30.0, 0.0), at(22.0, 0.0), at(-100.0, 37.0)] {
        assert!(largest_error(&both, direction) < 0.2);
    }
}

#[test]
fn the_interaural_delay_is_positive_on_the_left() {
    let mut responses = Array3::zeros((1, 2, TAPS));
    for (mut ear, delay) in responses.rows_mut().into_iter().zip([30.0, 42.4]) {
        add_delayed(&[1.0], delay, 1.0, ear.as_slice_mut().unwrap());
    }
    let head = head([at(30.0, 0.0)]).with_responses(RATE, responses).unwrap();
    assert_abs_diff_eq!(head.interaural_delay(0) * f64::from(RATE), 12.4, epsilon = 0.1);
}

#[test]
fn a_fractional_delay_shifts_a_tone() {
    for cycles_per_sample in [0.01, 0.2, 0.425] {
        let tone = |time: f64| (TAU * cycles_per_sample * time).sin() as f32;
        let input: Vec<f32> = (0..100).map(|n| tone(n.into())).collect();
        for delay in [-3.5, 0.25, 7.0] {
            let mut output = [0.0; 100];
            add_delayed(&input, delay, 1.0, &mut output);
            for n in 30..70_u8 {
                assert_abs_diff_eq!(
                    output[usize::from(n)],
                    tone(f64::from(n) - delay),
                    epsilon = 0.011
                );
            }
        }
    }
}
