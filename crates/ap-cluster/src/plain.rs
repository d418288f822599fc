//! Affinity propagation at fixed preferences.

use crate::{
    Clustering, Error, Real,
    clustering::refine,
    count,
    matrix::{LARGEST, Matrix, best},
    median::{Diagonal, median},
    messages::Messages,
    streak::Streak,
};
use ndarray::ArrayView2;

/// How readily points become exemplars. It takes the place of the matrix's diagonal, and a higher one
/// gives more clusters.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Preference {
    /// The median of all entries, as in scikit-learn.
    #[default]
    Median,
    /// The median of the entries off the diagonal, as in R's `apcluster`.
    OffDiagonalMedian,
    /// One value for all points.
    Value(f64),
    /// A value for each point.
    PerPoint(Vec<f64>),
}

impl From<f64> for Preference {
    fn from(value: f64) -> Self {
        Self::Value(value)
    }
}

impl From<Vec<f64>> for Preference {
    fn from(values: Vec<f64>) -> Self {
        Self::PerPoint(values)
    }
}

impl Preference {
    fn per_point<T: Real>(&self, similarity: &Matrix<'_, T>) -> Result<Vec<f64>, Error> {
        let n = similarity.points();
        let values = match self {
            Self::Median => vec![median(similarity, Diagonal::With); n],
            Self::OffDiagonalMedian => vec![median(similarity, Diagonal::Without); n],
            Self::Value(value) => vec![*value; n],
            Self::PerPoint(values) => values.clone(),
        };
        let expected = format_args!("{n}, one per point");
        Error::unless(values.len() == n, "preferences", expected, values.len())?;
        for value in &values {
            let expected = "a number between -1e30 and 1e30";
            Error::unless(
                value.abs() <= LARGEST,
                "preference",
                expected,
                format_args!("{value:?}"),
            )?;
        }
        Ok(values)
    }
}

/// What decides the number of clusters.
#[derive(Clone, Debug, PartialEq)]
enum Target {
    Preference(Preference),
    Clusters(usize),
}

/// The settings of affinity propagation. The defaults are scikit-learn's.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct AffinityPropagation {
    target: Target,
    schedule: Schedule,
}

impl Default for AffinityPropagation {
    fn default() -> Self {
        let schedule = Schedule { damping: 0.5, max_iterations: 200, stable_iterations: 15 };
        Self { target: Target::Preference(Preference::Median), schedule }
    }
}

impl AffinityPropagation {
    /// The median preference, a damping of 0.5, at most 200 iterations, and convergence after 15.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the preference: a [`Preference`], a number, or a vector with one for each point. It
    /// replaces [`clusters`](Self::clusters).
    pub fn preference(self, preference: impl Into<Preference>) -> Self {
        Self { target: Target::Preference(preference.into()), ..self }
    }

    /// Asks for exactly `count` clusters, in place of a [`preference`](Self::preference).
    ///
    /// The preference is searched for, with more damping wherever messages oscillate. Where the number
    /// of clusters jumps past `count`, the least useful exemplars of the next larger clustering are
    /// dropped, and [`Clustering::preference`] is `None`.
    pub fn clusters(self, count: usize) -> Self {
        Self { target: Target::Clusters(count), ..self }
    }

    /// Sets the share of a message that each iteration keeps: at least 0, and below 1. Below 0.5,
    /// messages tend to oscillate.
    pub fn damping(mut self, damping: f64) -> Self {
        self.schedule.damping = damping;
        self
    }

    /// Sets the number of iterations after which it gives up.
    pub fn max_iterations(mut self, iterations: usize) -> Self {
        self.schedule.max_iterations = iterations;
        self
    }

    /// Sets for how many iterations the exemplars have to stay the same.
    pub fn stable_iterations(mut self, iterations: usize) -> Self {
        self.schedule.stable_iterations = iterations;
        self
    }

    /// Clusters the points of a square matrix, whose entry `[i, k]` says how well point k would stand
    /// for point i. It need not be symmetric.
    ///
    /// # Errors
    /// If the matrix is not square and finite, or a setting is out of range. A lack of convergence is
    /// no error: see [`Clustering::converged`].
    pub fn fit<T: Real>(&self, similarity: ArrayView2<'_, T>) -> Result<Clustering, Error> {
        self.schedule.check()?;
        let similarity = Matrix::new(similarity)?;
        match &self.target {
            Target::Preference(preference) => {
                Ok(self.schedule.run(&similarity, &preference.per_point(&similarity)?))
            }
            Target::Clusters(wanted) => count::search(&similarity, self.schedule, *wanted),
        }
    }
}

/// How the messages are iterated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Schedule {
    pub damping: f64,
    pub max_iterations: usize,
    pub stable_iterations: usize,
}

impl Schedule {
    fn check(self) -> Result<(), Error> {
        let Self { damping, max_iterations, stable_iterations } = self;
        Error::unless((0.0..1.0).contains(&damping), "damping", "at least 0 and below 1", damping)?;
        Error::unless(max_iterations > 0, "max_iterations", "at least 1", 0)?;
        Error::unless(stable_iterations > 0, "stable_iterations", "at least 1", 0)
    }

    pub(crate) fn run<T: Real>(
        self,
        similarity: &Matrix<'_, T>,
        preferences: &[f64],
    ) -> Clustering {
        let (exemplars, converged, iterations) = if similarity.highest() <= similarity.lowest {
            (among_equals(similarity.highest(), preferences), true, 0)
        } else {
            self.propagate(Messages::new(similarity, preferences))
        };
        let (exemplars, labels) = refine(similarity, preferences, &exemplars);
        let preference =
            Some(preferences[0]).filter(|first| preferences.iter().all(|p| p == first));
        Clustering { exemplars, labels, converged, iterations, preference }
    }

    /// The exemplars, whether they settled, and after how many iterations.
    fn propagate<T: Real>(self, mut messages: Messages<'_, T>) -> (Vec<usize>, bool, usize) {
        let mut streak = Streak::default();
        for iteration in 1..=self.max_iterations {
            messages.iterate(self.damping);
            streak.observe(&messages);
            if streak.length >= self.stable_iterations && iteration > self.stable_iterations {
                return (streak.exemplars, true, iteration);
            }
        }
        if streak.exemplars.is_empty() {
            streak.exemplars.push(best(messages.evidence()));
        }
        (streak.exemplars, false, self.max_iterations)
    }
}

/// When every pair has the same similarity, the preferences alone decide.
fn among_equals(similarity: f64, preferences: &[f64]) -> Vec<usize> {
    let keenest = best(preferences.iter().copied());
    (0..preferences.len()).filter(|&k| k == keenest || preferences[k] > similarity).collect()
}
