//! What stage 2 gives.

use crate::{Error, cluster::Clustering, eval::Similarity};
use ndarray::ArrayView2;
use serde::Serialize;

/// A clustering as it is reported, and written to `clusters.json`. Indices start at 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Clusters {
    /// The point at the centre of each cluster, ascending.
    pub exemplars: Vec<usize>,
    /// The cluster of each point.
    pub labels: Vec<usize>,
    /// Whether the exemplars had settled. If not, these are the last ones.
    pub converged: bool,
    /// The mean silhouette, from -1 to 1; `None` for a single cluster.
    pub silhouette: Option<f64>,
}

impl Clusters {
    /// Describes the `clustering` of `similarity`.
    ///
    /// # Errors
    /// If it is the clustering of another matrix.
    pub fn new(clustering: &Clustering, similarity: ArrayView2<'_, f64>) -> Result<Self, Error> {
        Ok(Self {
            exemplars: clustering.exemplars.clone(),
            labels: clustering.labels.clone(),
            converged: clustering.converged,
            silhouette: clustering.silhouette(similarity)?,
        })
    }
}

/// The heads to retrain on, and how they were found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// What was clustered.
    pub similarity: Similarity,
    /// Its clusters.
    pub clusters: Clusters,
    /// The names of the heads that stage 3 trains on. You may change them.
    pub centres: Vec<String>,
}

impl Choice {
    /// Chooses the exemplars of `clustering`, which may be your own.
    ///
    /// # Errors
    /// If it is not a clustering of `similarity`.
    pub fn new(similarity: Similarity, clustering: &Clustering) -> Result<Self, Error> {
        let clusters = Clusters::new(clustering, similarity.values())?;
        let name = |&exemplar: &usize| similarity.names().get(exemplar).cloned();
        let centres = clusters.exemplars.iter().filter_map(name).collect();
        Ok(Self { similarity, clusters, centres })
    }
}
