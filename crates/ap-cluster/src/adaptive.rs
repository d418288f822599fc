//! Adaptive affinity propagation (Wang, Zhang, Li, Zhang and Guo).

use crate::{
    Clustering, Error, Real,
    clustering::{groups, refine},
    matrix::Matrix,
    median::{Diagonal, median},
    messages::Messages,
    silhouette::mean_of_similarities,
    streak::Streak,
};
use ndarray::ArrayView2;

/// Exemplars that hold for this many iterations are a solution.
const HOLD: usize = 50;
/// While they go on holding, the preference steps after every this many.
const DELAY: usize = 10;
/// The iterations over which oscillation is judged.
const WINDOW: usize = 40;
/// So many iterations without a solution are an oscillation too slow for the window to see.
const PATIENCE: usize = 10 * WINDOW;
/// Each oscillation moves the damping on to the next of these.
const DAMPINGS: [f64; 7] = [0.5, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95];
/// From this damping on, an oscillation also steps the preference.
const ESCAPE_DAMPING: f64 = 0.85;
/// After this many steps that changed nothing, each is `STRIDE_GROWTH` times the last. Large, well
/// separated clusters only merge at hundreds of times the median.
const EVEN_STEPS: usize = 100;
const STRIDE_GROWTH: f64 = 1.05;

/// Affinity propagation that finds its own damping and number of clusters.
///
/// It lowers the preference step by step, keeping the messages, until two clusters are left, and damps
/// more whenever they oscillate. Of the clusterings on the way it chooses the one with the best
/// [`silhouette`](Clustering::silhouette). Adding a constant to the matrix changes nothing, so
/// similarities may have either sign.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct AdaptiveAffinityPropagation {
    min_cluster_size: usize,
    max_iterations: usize,
}

/// What [`AdaptiveAffinityPropagation`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct AdaptiveClustering {
    /// The candidate with the best silhouette among those without too small a cluster; of equals, the
    /// one with the fewest clusters.
    pub best: Candidate,
    /// The best clustering for each number of clusters visited, from the fewest to the most.
    pub candidates: Vec<Candidate>,
    /// Whether the search came down to two clusters before its iterations ran out.
    pub complete: bool,
}

/// A clustering that the adaptive search visited.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The clusters.
    pub clustering: Clustering,
    /// Their mean silhouette.
    pub silhouette: f64,
    /// The number of points in the smallest.
    pub smallest_cluster: usize,
}

impl Default for AdaptiveAffinityPropagation {
    fn default() -> Self {
        Self { min_cluster_size: 3, max_iterations: 50_000 }
    }
}

impl AdaptiveAffinityPropagation {
    /// Clusters of at least 3 points, and at most 50,000 iterations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many points each cluster of the chosen clustering must have.
    pub fn min_cluster_size(self, min_cluster_size: usize) -> Self {
        Self { min_cluster_size, ..self }
    }

    /// Sets the number of iterations after which the search ends wherever it is.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self { max_iterations, ..self }
    }

    /// Clusters the points of a matrix as [`AffinityPropagation::fit`](crate::AffinityPropagation::fit)
    /// takes it.
    ///
    /// # Errors
    /// If the matrix is not square and finite, or no clustering visited has two or more clusters that
    /// are all large enough.
    pub fn fit<T: Real>(&self, similarity: ArrayView2<'_, T>) -> Result<AdaptiveClustering, Error> {
        let similarity = Matrix::new(similarity)?;
        let none = Error::NoCandidate { min_cluster_size: self.min_cluster_size };
        if similarity.highest() <= similarity.lowest {
            return Err(none);
        }
        let (mut candidates, complete) = self.scan(&similarity);
        let count = |candidate: &Candidate| candidate.clustering.exemplars.len();
        let large_enough =
            |candidate: &Candidate| candidate.smallest_cluster >= self.min_cluster_size;
        let better_first = |a: &Candidate, b: &Candidate| {
            large_enough(b).cmp(&large_enough(a)).then(b.silhouette.total_cmp(&a.silhouette))
        };
        candidates.sort_by(|a, b| count(a).cmp(&count(b)).then(better_first(a, b)));
        candidates.dedup_by_key(|candidate| count(candidate));
        let best = candidates.iter().min_by(|a, b| better_first(a, b));
        let best = best.filter(|best| large_enough(best)).ok_or(none)?.clone();
        Ok(AdaptiveClustering { best, candidates, complete })
    }

    /// Every solution on the way down, and whether the way was gone to its end.
    fn scan<T: Real>(&self, similarity: &Matrix<'_, T>) -> (Vec<Candidate>, bool) {
        let mut preference = Descent::new(similarity);
        let mut messages = Messages::new(similarity, &preference.values);
        let (mut streak, mut damper) = (Streak::default(), Damper::default());
        let mut candidates = Vec::new();
        for iteration in 1..=self.max_iterations {
            messages.iterate(damper.damping());
            streak.observe(&messages);
            let count = streak.exemplars.len();
            if streak.length == HOLD {
                candidates.extend(candidate(similarity, &preference.values, &streak, iteration));
                if count <= 2 {
                    return (candidates, true);
                }
            }
            let held = streak.length.checked_sub(HOLD);
            let escape = damper.observe(count, held.is_some());
            if escape || held.is_some_and(|held| held.is_multiple_of(DELAY)) {
                preference.step(count, held.unwrap_or(0) / DELAY);
                messages.set_preferences(&preference.values);
            }
        }
        (candidates, false)
    }
}

/// `None` for a single cluster, which has no silhouette.
fn candidate<T: Real>(
    similarity: &Matrix<'_, T>,
    preferences: &[f64],
    streak: &Streak,
    iterations: usize,
) -> Option<Candidate> {
    let (exemplars, labels) = refine(similarity, preferences, &streak.exemplars);
    let preference = Some(preferences[0]);
    Some(Candidate {
        silhouette: mean_of_similarities(similarity, &labels)?,
        smallest_cluster: groups(&labels).iter().map(Vec::len).min()?,
        clustering: Clustering { exemplars, labels, converged: true, iterations, preference },
    })
}

/// The falling preference.
struct Descent {
    /// The same for every point.
    values: Vec<f64>,
    /// The median similarity, counted from the largest entry, so negative.
    median: f64,
}

impl Descent {
    fn new<T: Real>(similarity: &Matrix<'_, T>) -> Self {
        let (zero, median) = (similarity.identical(), median(similarity, Diagonal::Without));
        // Where most pairs are identical, the median sets no scale.
        let median = if median < zero { median - zero } else { similarity.lowest - zero };
        Self { values: vec![zero + median / 2.0; similarity.points()], median }
    }

    fn step(&mut self, clusters: usize, idle_steps: usize) {
        let stride = STRIDE_GROWTH.powf(idle_steps.saturating_sub(EVEN_STEPS) as f64);
        let step = stride * 0.01 * self.median / (0.1 * (clusters as f64 + 50.0).sqrt());
        self.values.iter_mut().for_each(|preference| *preference += step);
    }
}

/// Watches the number of exemplars, and raises the damping when it oscillates.
#[derive(Default)]
struct Damper {
    level: usize,
    last_count: usize,
    /// The iterations of this window, and those in which the count did not rise.
    seen: usize,
    calm: usize,
    since_solution: usize,
}

impl Damper {
    fn damping(&self) -> f64 {
        DAMPINGS[self.level]
    }

    /// Takes one iteration's result, and tells whether to step the preference out of an oscillation.
    fn observe(&mut self, count: usize, solved: bool) -> bool {
        self.calm += usize::from(count <= self.last_count);
        self.last_count = count;
        self.seen += 1;
        self.since_solution = if solved { 0 } else { self.since_solution + 1 };
        if self.seen < WINDOW {
            return false;
        }
        let oscillating = 3 * self.calm < 2 * WINDOW || self.since_solution >= PATIENCE;
        (self.seen, self.calm) = (0, 0);
        if oscillating {
            self.level = (self.level + 1).min(DAMPINGS.len() - 1);
            self.since_solution = 0;
        }
        oscillating && self.damping() >= ESCAPE_DAMPING
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_oscillation_raises_the_damping_and_then_moves_the_preference() {
        let mut damper = Damper::default();
        let mut window = |count: fn(usize) -> usize| {
            let escapes = (0..WINDOW).filter(|&i| damper.observe(count(i), false)).count();
            (damper.damping(), escapes)
        };
        assert_eq!(window(|i| 30 - i / 2), (0.5, 0));
        for expected in [(0.7, 0), (0.75, 0), (0.8, 0), (0.85, 1), (0.9, 1), (0.95, 1), (0.95, 1)] {
            assert_eq!(window(|i| 5 + i % 2), expected);
        }
    }
}
