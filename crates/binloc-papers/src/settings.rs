//! Settings that both papers' plans are made of.

use binloc::{
    dnn::{Length, NetworkLearner, Schedule},
    recipe::Signals,
};

/// Both papers stop after this many epochs without a better validation accuracy.
const PATIENCE: usize = 10;
/// O'Dwyer and Boland's limit. Wang et al. state none.
const MAX_EPOCHS: usize = 300;

pub(crate) const fn excerpts(per_direction: usize, seconds: f64) -> Signals {
    Signals { per_direction, seconds: Some(seconds), snr: None }
}

pub(crate) const fn sentences(per_direction: usize) -> Signals {
    Signals { per_direction, seconds: None, snr: None }
}

/// How a network is trained. Both papers have Adam, batches of 200 and 20 % dropout.
#[derive(Clone, Copy)]
pub(crate) enum Training {
    /// The papers' way: a constant learning rate, and early stopping.
    Patient { learning_rate: f32 },
    /// A fixed number of steps, while the learning rate falls to zero.
    Brief { learning_rate: f32, steps: usize, batch: usize },
}

impl Training {
    pub(crate) fn of(self, hidden: Vec<usize>) -> NetworkLearner {
        let network = NetworkLearner { hidden, dropout: 0.2, batch: 200, ..Default::default() };
        match self {
            Self::Patient { learning_rate } => NetworkLearner {
                learning_rate,
                schedule: Schedule::Constant,
                length: Length::Epochs(MAX_EPOCHS),
                patience: Some(PATIENCE),
                ..network
            },
            Self::Brief { learning_rate, steps, batch } => NetworkLearner {
                learning_rate,
                schedule: Schedule::Cosine,
                length: Length::Steps(steps),
                batch,
                ..network
            },
        }
    }

    /// The training for a data set of this many heads. More heads get more steps, though not in
    /// proportion, since they have much in common.
    pub(crate) fn for_heads(self, heads: usize) -> Self {
        match self {
            Self::Patient { .. } => self,
            Self::Brief { learning_rate, steps, batch } => {
                let steps = (steps as f64 * (heads as f64).sqrt()) as usize;
                Self::Brief { learning_rate, steps, batch }
            }
        }
    }

    pub(crate) fn describe(self) -> String {
        match self {
            Self::Patient { learning_rate } => {
                format!("a learning rate of {learning_rate} with early stopping")
            }
            Self::Brief { learning_rate, steps, batch } => {
                format!(
                    "{steps} batches of {batch} at a learning rate falling from {learning_rate}"
                )
            }
        }
    }
}
