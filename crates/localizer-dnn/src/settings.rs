//! How a network is trained.

use binaural_core::{Error, check_range};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// The most steps in one training.
pub(crate) const MAX_STEPS: usize = 1_000_000_000;

/// How the learning rate changes after any warm-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// It does not.
    Constant,
    /// It falls to zero in a straight line.
    Linear,
    /// It falls to zero along half a cosine.
    #[default]
    Cosine,
}

/// The settings of a [`Trainer`](crate::Trainer).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    /// The number of batches. Default 1,000.
    pub steps: usize,
    /// The examples in a batch, at most 65,536. Default 200.
    pub batch: usize,
    /// The parts of a batch, at most 64, which threads work on at once. The result depends on this
    /// number and not on the threads. A shard of under 100 examples wastes time. Default 1.
    pub shards: usize,
    /// Adam's highest learning rate. Default 0.001.
    pub learning_rate: f32,
    /// How the learning rate falls. Default [`Schedule::Cosine`].
    pub schedule: Schedule,
    /// The first steps, over which the learning rate rises in a straight line. Default 0.
    pub warmup: usize,
    /// AdamW's weight decay, which spares the biases. Default 0.
    pub weight_decay: f32,
    /// The share of hidden units that each example drops, at most 0.95. Default 0.
    pub dropout: f32,
    /// The Euclidean length to which a longer gradient is shortened. Default none.
    pub clip_norm: Option<f32>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            steps: 1000,
            batch: 200,
            shards: 1,
            learning_rate: 1e-3,
            schedule: Schedule::Cosine,
            warmup: 0,
            weight_decay: 0.0,
            dropout: 0.0,
            clip_norm: None,
        }
    }
}

impl Training {
    /// Checks every setting.
    ///
    /// # Errors
    /// For the first that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        check_range("steps", self.steps, 1..=MAX_STEPS)?;
        check_range("batch", self.batch, 1..=1 << 16)?;
        check_range("shards", self.shards, 1..=self.batch.min(64))?;
        check_range("learning_rate", self.learning_rate, 1e-9..=1.0)?;
        check_range("warmup", self.warmup, 0..=self.steps)?;
        check_range("weight_decay", self.weight_decay, 0.0..=1.0)?;
        check_range("dropout", self.dropout, 0.0..=0.95)?;
        self.clip_norm.map_or(Ok(()), |norm| check_range("clip_norm", norm, 1e-6..=1e6))
    }

    /// The learning rate of step number `step`, from 0.
    pub(crate) fn rate_at(&self, step: usize) -> f32 {
        if step < self.warmup {
            return self.learning_rate * (step + 1) as f32 / self.warmup as f32;
        }
        let elapsed = (step - self.warmup) as f64 / (self.steps - self.warmup) as f64;
        let share = match self.schedule {
            Schedule::Constant => 1.0,
            Schedule::Linear => 1.0 - elapsed,
            Schedule::Cosine => 0.5 + 0.5 * (PI * elapsed).cos(),
        };
        self.learning_rate * share as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_warms_up_and_then_follows_the_schedule() {
        let rates = |schedule| {
            let (steps, warmup, learning_rate) = (5, 2, 1.0);
            let training =
                Training { steps, warmup, learning_rate, schedule, ..Default::default() };
            [0, 1, 2, 3, 4].map(|step| training.rate_at(step))
        };
        assert_eq!(rates(Schedule::Constant), [0.5, 1.0, 1.0, 1.0, 1.0]);
        assert_eq!(rates(Schedule::Linear), [0.5, 1.0, 1.0, 2.0 / 3.0, 1.0 / 3.0]);
        assert_eq!(rates(Schedule::Cosine), [0.5, 1.0, 1.0, 0.75, 0.25]);
    }
}
