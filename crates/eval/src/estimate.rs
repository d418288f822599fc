//! Figures with confidence intervals.

use binaural_core::Seed;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Enough that the ends of an interval move by about 1 % of its width from seed to seed.
const RESAMPLES: usize = 4000;

/// A measured figure. It displays as `61.7 (57.0 to 66.1)`, to the precision asked for or else 2.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The ends of its 95 % confidence interval, if it has one.
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    /// The mean of one figure per head, with a percentile bootstrap interval if there are at least
    /// two. Heads are resampled, not trials, because the trials of one head share its errors.
    ///
    /// To compare two models on the same heads, pass the differences.
    pub fn over_heads(per_head: &[f64], seed: Seed) -> Self {
        let count = per_head.len();
        let value = per_head.iter().sum::<f64>() / count as f64;
        if count < 2 {
            return value.into();
        }
        let mut rng = seed.rng();
        let mut resampled_mean = |_| {
            (0..count).map(|_| per_head[rng.random_range(0..count)]).sum::<f64>() / count as f64
        };
        let mut means: Vec<f64> = (0..RESAMPLES).map(&mut resampled_mean).collect();
        means.sort_unstable_by(f64::total_cmp);
        let tail = RESAMPLES / 40;
        Self { value, ci95: Some([means[tail], means[RESAMPLES - 1 - tail]]) }
    }
}

impl From<f64> for Estimate {
    fn from(value: f64) -> Self {
        Self { value, ci95: None }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(2);
        write!(f, "{:.digits$}", self.value)?;
        match self.ci95 {
            Some([low, high]) => write!(f, " ({low:.digits$} to {high:.digits$})"),
            None => Ok(()),
        }
    }
}
