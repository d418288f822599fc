//! The crate as its users see it.

mod allocation;
mod learner;
mod network;
mod trainer;

use ndarray::ArrayD;

/// `sin(phase + 0.7 i²)` for the `i`-th value in row-major order.
fn wave(phase: f64, shape: &[usize]) -> ArrayD<f32> {
    let value = |i: usize| (phase + 0.7 * (i * i) as f64).sin() as f32;
    ArrayD::from_shape_vec(shape, (0..shape.iter().product()).map(value).collect()).unwrap()
}

fn wave_values(phase: f64, count: usize) -> Vec<f32> {
    wave(phase, &[count]).into_iter().collect()
}
