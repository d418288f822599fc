//! The matrices that the tests share.

use ndarray::Array2;

/// Like the accuracies of 45 heads' models: from 0 to 1, without clear clusters, and not symmetric.
pub(crate) fn lopsided() -> Array2<f64> {
    let mut similarity = patches(45, 1.0);
    for ((i, k), entry) in similarity.indexed_iter_mut() {
        *entry = (-*entry * (1.0 + 0.5 * ((3 * k * k + i) as f64).sin())).exp();
    }
    similarity
}

/// The distances of points in four square patches, `spacing` apart: point n is in patch n mod 4.
pub(crate) fn patches(points: usize, spacing: f64) -> Array2<f64> {
    let x = |n: f64| (0.7 * n.powi(2)).sin() + spacing * (n % 4.0);
    let y = |n: f64| (1.3 * n.powi(2)).cos();
    let distance = |i: f64, k: f64| (x(i) - x(k)).hypot(y(i) - y(k));
    Array2::from_shape_fn((points, points), |(i, k)| distance(i as f64, k as f64))
}

/// The negated distances of points on a line.
pub(crate) fn line(points: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((points.len(), points.len()), |(i, k)| -(points[i] - points[k]).abs())
}
