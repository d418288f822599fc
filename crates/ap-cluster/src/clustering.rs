//! The result, and the way from exemplars to it.

use crate::{
    Error, Real,
    matrix::{Matrix, best},
    silhouette,
};
use ndarray::ArrayView2;

/// Points in clusters, each cluster with one member that stands for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// The point that stands for each cluster, in ascending order. Never empty.
    pub exemplars: Vec<usize>,
    /// The cluster of each point: an index into `exemplars`.
    pub labels: Vec<usize>,
    /// Whether the exemplars had settled. If not, these are the last iteration's; more damping and
    /// more iterations usually help.
    pub converged: bool,
    /// The iterations that it took.
    pub iterations: usize,
    /// The preference that gave this clustering, if all points had the same.
    pub preference: Option<f64>,
}

impl Clustering {
    /// The points of one cluster, in ascending order.
    pub fn members(&self, cluster: usize) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(move |&point| self.labels[point] == cluster)
    }

    /// The mean of the points' [`silhouettes`](crate::silhouettes), or `None` for a single cluster.
    ///
    /// The distance between two points is the matrix's largest entry, less the mean of their two
    /// similarities. For negated distances, that is the distance again.
    ///
    /// # Errors
    /// If the matrix is not square and finite, or has another number of points.
    pub fn silhouette<T: Real>(&self, similarity: ArrayView2<'_, T>) -> Result<Option<f64>, Error> {
        let similarity = Matrix::new(similarity)?;
        silhouette::check_labels(&similarity, &self.labels)?;
        Ok(silhouette::mean_of_similarities(&similarity, &self.labels))
    }
}

/// Points join their most similar exemplar, each cluster elects the member most similar to the rest,
/// and points join again. Gives the exemplars and the labels.
pub(crate) fn refine<T: Real>(
    similarity: &Matrix<'_, T>,
    preferences: &[f64],
    exemplars: &[usize],
) -> (Vec<usize>, Vec<usize>) {
    let elect = |members: &Vec<usize>| {
        let mut totals = vec![0.0; members.len()];
        for &i in members {
            for (total, &k) in totals.iter_mut().zip(members) {
                *total += if i == k { preferences[k] } else { similarity.get(i, k) };
            }
        }
        members[best(totals)]
    };
    let mut exemplars: Vec<usize> =
        groups(&assign(similarity, exemplars)).iter().map(elect).collect();
    exemplars.sort_unstable();
    let labels = assign(similarity, &exemplars);
    (exemplars, labels)
}

/// The label of each point's most similar exemplar, which for an exemplar is itself.
fn assign<T: Real>(similarity: &Matrix<'_, T>, exemplars: &[usize]) -> Vec<usize> {
    let nearest = |i: usize| best(exemplars.iter().map(|&k| similarity.get(i, k)));
    let label = |i: usize| exemplars.binary_search(&i).unwrap_or_else(|_| nearest(i));
    (0..similarity.points()).map(label).collect()
}

/// The points of each label that occurs, in the order of the labels.
pub(crate) fn groups(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut points: Vec<usize> = (0..labels.len()).collect();
    points.sort_by_key(|&point| labels[point]);
    points.chunk_by(|&a, &b| labels[a] == labels[b]).map(<[usize]>::to_vec).collect()
}
