//! The matrices that the tests share.

use ndarray::Array2;

/// The accuracy on each of CIPIC's 45 heads (rows) of a model trained on each (columns).
pub(crate) fn cipic() -> Array2<f64> {
    let mut table = csv::Reader::from_reader(&include_bytes!("../data/cipic_similarity.csv")[..]);
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    Array2::from_shape_fn((45, 45), |(i, k)| rows[i][k + 1].parse().unwrap())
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
