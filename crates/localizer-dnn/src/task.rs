//! What a network is trained on.

use binaural_core::Seed;
use std::ops::Range;

/// One thread's part of a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shard {
    /// The number of the batch, from 0.
    pub step: usize,
    /// The number of the shard in its batch, from 0.
    pub index: usize,
    /// Its rows of the batch.
    pub rows: Range<usize>,
    /// A seed that no other step or shard has.
    pub seed: Seed,
}

/// A source of examples, and the loss to minimise on them.
///
/// Both run on the worker threads. Every slice holds the rows of one shard, one after the other,
/// and those to be written start as zeros.
pub trait Task: Sync {
    /// The length of a row of targets, which only [`loss`](Self::loss) reads.
    fn target_len(&self) -> usize;

    /// Writes the examples of `shard`, not standardised. For training to be repeatable they must
    /// depend on nothing else.
    fn fill(&self, shard: &Shard, inputs: &mut [f32], targets: &mut [f32]);

    /// Returns the sum of the rows' losses, and writes its gradient by the network's raw `outputs`.
    fn loss(&self, outputs: &[f32], targets: &[f32], gradients: &mut [f32]) -> f32;
}

/// The examples of one shard, and what the loss makes of them.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) inputs: Vec<f32>,
    pub(crate) outputs: Vec<f32>,
    pub(crate) gradients: Vec<f32>,
    targets: Vec<f32>,
}

impl Batch {
    pub(crate) fn fill(&mut self, task: &dyn Task, shard: &Shard, inputs: usize, outputs: usize) {
        let rows = shard.rows.len();
        self.outputs.resize(rows * outputs, 0.0);
        for (values, length) in [
            (&mut self.inputs, inputs),
            (&mut self.targets, task.target_len()),
            (&mut self.gradients, outputs),
        ] {
            values.clear();
            values.resize(rows * length, 0.0);
        }
        task.fill(shard, &mut self.inputs, &mut self.targets);
    }

    /// The loss of the outputs. Sets the gradients.
    pub(crate) fn score(&mut self, task: &dyn Task) -> f32 {
        task.loss(&self.outputs, &self.targets, &mut self.gradients)
    }
}
