//! How well each point sits in its cluster (Rousseeuw 1987).

use crate::{Error, Real, clustering::groups, matrix::Matrix};
use ndarray::ArrayView2;

/// The silhouette of each point, from -1 (misplaced) to 1 (well inside its cluster).
///
/// It is (b - a) / max(a, b), where a is the point's mean distance to the rest of its cluster and b
/// that to the nearest other cluster. A point alone in its cluster has 0. Row i of `distance` holds the
/// distances from point i; the diagonal is not used.
///
/// # Errors
/// If the matrix is not square and finite, a distance is negative, the labels are not one per point,
/// or all are the same.
pub fn silhouettes<T: Real>(
    distance: ArrayView2<'_, T>,
    labels: &[usize],
) -> Result<Vec<f64>, Error> {
    let distance = Matrix::new(distance)?;
    check_labels(&distance, labels)?;
    Error::unless(distance.lowest >= 0.0, "distances", "none below 0", distance.lowest)?;
    let clusters = groups(labels);
    Error::unless(clusters.len() > 1, "labels", "at least two clusters", "one")?;
    Ok(of_clusters(&clusters, labels.len(), |i, j| distance.get(i, j)))
}

pub(crate) fn check_labels<T: Real>(matrix: &Matrix<'_, T>, labels: &[usize]) -> Result<(), Error> {
    let expected = format_args!("{}, one per point", matrix.points());
    Error::unless(labels.len() == matrix.points(), "labels", expected, labels.len())
}

/// The mean silhouette, with similarities made into symmetric distances.
pub(crate) fn mean_of_similarities<T: Real>(
    similarity: &Matrix<'_, T>,
    labels: &[usize],
) -> Option<f64> {
    let (clusters, identical) = (groups(labels), similarity.identical());
    let distance = |i, j| identical - (similarity.get(i, j) + similarity.get(j, i)) / 2.0;
    let total = || of_clusters(&clusters, labels.len(), distance).iter().sum::<f64>();
    (clusters.len() > 1).then(|| total() / labels.len() as f64)
}

fn of_clusters(
    clusters: &[Vec<usize>],
    points: usize,
    distance: impl Fn(usize, usize) -> f64,
) -> Vec<f64> {
    let mut silhouettes = vec![0.0; points];
    for (label, own) in clusters.iter().enumerate().filter(|(_, own)| own.len() > 1) {
        for &i in own {
            let total = |members: &[usize]| -> f64 {
                members.iter().filter(|&&j| j != i).map(|&j| distance(i, j)).sum()
            };
            let within = total(own) / (own.len() - 1) as f64;
            let others = clusters[..label].iter().chain(&clusters[label + 1..]);
            let means = others.map(|other| total(other) / other.len() as f64);
            let between = means.fold(f64::INFINITY, f64::min);
            if between != within {
                silhouettes[i] = (between - within) / between.max(within);
            }
        }
    }
    silhouettes
}
