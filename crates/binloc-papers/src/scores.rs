//! How each model did on each head.

use crate::lab::Job;
use binloc::eval::Trial;
use serde::{Deserialize, Serialize};

/// Whether a test head is one that the model was trained on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    Matched,
    Mismatched,
}

impl Condition {
    pub(crate) const BOTH: [Self; 2] = [Self::Matched, Self::Mismatched];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Matched => "matched",
            Self::Mismatched => "mismatched",
        }
    }
}

/// A score for each head and model. Models with names such as `single.1` and `single.2` form the
/// family `single`.
pub(crate) struct Scores<T> {
    jobs: Vec<Job>,
    /// By head, then by job.
    rows: Vec<Vec<T>>,
}

impl<T> Scores<T> {
    pub(crate) fn new(jobs: Vec<Job>, rows: Vec<Vec<T>>) -> Self {
        Self { jobs, rows }
    }

    /// The jobs of the model or family `name`, each with its score on every head.
    pub(crate) fn family(&self, name: &str) -> impl Iterator<Item = (&Job, Vec<&T>)> {
        let belongs = move |job: &Job| job.name.split('.').next() == Some(name);
        let members = self.jobs.iter().enumerate().filter(move |(_, job)| belongs(job));
        members.map(|(i, job)| (job, self.rows.iter().map(|row| &row[i]).collect()))
    }

    /// The scores of the model `name` on `heads`.
    pub(crate) fn on(&self, name: &str, heads: &[usize]) -> Vec<&T> {
        let column = self.jobs.iter().position(|job| job.name == name);
        column
            .into_iter()
            .flat_map(|i| heads.iter().map(move |&head| &self.rows[head][i]))
            .collect()
    }

    /// For each head that has any, the mean `value` of the family's models that meet it in
    /// `condition`.
    pub(crate) fn per_head(
        &self,
        family: &str,
        condition: Condition,
        value: impl Fn(&T) -> f64,
    ) -> Vec<f64> {
        let models: Vec<_> = self.family(family).collect();
        let mean = |head: usize| {
            let meets = |job: &Job| job.heads.contains(&head) == (condition == Condition::Matched);
            let met = models.iter().filter(|(job, _)| meets(job));
            let values: Vec<f64> = met.map(|(_, scores)| value(scores[head])).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        (0..self.rows.len()).filter_map(mean).collect()
    }
}

/// Trials with their repeats counted, which keeps a checkpoint small.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tally(Vec<(Trial, usize)>);

impl Tally {
    pub(crate) fn new(trials: &[Trial]) -> Self {
        let mut counts = Vec::<(Trial, usize)>::new();
        for trial in trials {
            match counts.iter_mut().find(|(counted, _)| counted == trial) {
                Some((_, count)) => *count += 1,
                None => counts.push((*trial, 1)),
            }
        }
        Self(counts)
    }

    pub(crate) fn trials(&self) -> Vec<Trial> {
        self.0.iter().flat_map(|&(trial, count)| std::iter::repeat_n(trial, count)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use binloc::Recipe;

    #[test]
    fn a_training_head_never_counts_as_mismatched() {
        let job = |name, head| Job::new(name, Recipe::wang2020(), vec![head]);
        let jobs = vec![job("single.1", 0), job("single.2", 1), job("singles", 2)];
        let rows = vec![vec![100.0, 10.0, 0.0], vec![20.0, 90.0, 0.0], vec![30.0, 50.0, 0.0]];
        let scores = Scores::new(jobs, rows);
        assert_eq!(scores.per_head("single", Condition::Matched, |&v| v), [100.0, 90.0]);
        assert_eq!(scores.per_head("single", Condition::Mismatched, |&v| v), [10.0, 20.0, 40.0]);
        assert_eq!(scores.on("single.2", &[2, 0]), [&50.0, &10.0]);
    }
}
