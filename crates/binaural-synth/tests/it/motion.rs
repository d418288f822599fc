use crate::measure::*;
use binaural_core::{Grid, Seed};
use binaural_synth::{render, render_moving, white_noise};
use std::f32::consts::TAU;

#[test]
fn a_path_that_stands_still_is_a_plain_rendering() {
    let head = head_on(&Grid::cipic_horizon());
    for samples in [0, 1, 80, 81, 82, 1000] {
        let source = white_noise(samples, RATE, Seed(1));
        let moving = render_moving(&source, &head, |_| at(30.0, 0.0)).unwrap();
        assert!(
            largest_difference(&moving, &render(&source, &head, at(30.0, 0.0)).unwrap()) < 1e-6
        );
    }
}

#[test]
fn a_jump_arrives_on_time_and_without_a_click() {
    let head = head_on(&Grid::cipic_horizon());
    let tone = mono((0..4000).map(|n| (TAU * 500.0 * n as f32 / RATE as f32).sin()));
    let (before, after) = (at(-80.0, 0.0), at(80.0, 0.0));
    let moving = render_moving(&tone, &head, |t| if t < 0.125 { before } else { after }).unwrap();
    let [before, after] = [before, after].map(|direction| render(&tone, &head, direction).unwrap());
    assert!((0..1900).all(|n| (moving.left()[n] - before.left()[n]).abs() < 1e-4));
    assert!((2100..4000).all(|n| (moving.left()[n] - after.left()[n]).abs() < 1e-4));
    // A click is a kink, which second differences bring out.
    let kink = |ear: &[f32]| {
        ear[500..3500].windows(3).map(|x| (x[0] - 2.0 * x[1] + x[2]).abs()).fold(0.0, f32::max)
    };
    assert!(kink(moving.left()) < 1.1 * kink(before.left()).max(kink(after.left())));
}

#[test]
fn a_path_that_leaves_the_measurements_is_refused() {
    let head = head_on(&Grid::cipic_horizon());
    assert!(render_moving(&mono([1.0; 100]), &head, |_| at(180.0, -60.0)).is_err());
}
