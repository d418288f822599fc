//! The gradient of a dense network on the CPU, without allocating.

use crate::{
    Network, Task,
    kernels::{
        elementwise::{self, Dropout},
        pack::{
            Factor::{Plain, Transposed},
            Target,
        },
    },
    matrix::{LANES, Matrix},
    network::ForwardPass,
    task::Batch,
};
use binaural_core::Error;
use fearless_simd::{Level, dispatch};

/// What a step needs to find the gradient of one shard.
pub(crate) struct Step<'a> {
    pub(crate) network: &'a Network,
    pub(crate) task: &'a dyn Task,
    pub(crate) dropout: Dropout,
    /// The factor on the shard's loss: one over the rows of the whole batch.
    pub(crate) weight: f32,
}

/// The memory of the fused step.
#[derive(Default)]
pub(crate) struct Fused {
    pass: ForwardPass,
    /// The gradient by the outputs of the layer at hand, before its ReLU.
    errors: Matrix,
    spare: Matrix,
}

impl Fused {
    /// Writes the gradient of each layer, and returns the sum of the rows' losses.
    pub(crate) fn gradients(
        &mut self,
        step: &Step<'_>,
        batch: &mut Batch,
        gradients: &mut [Matrix],
    ) -> Result<f32, Error> {
        let outputs = self.pass.run(step.network, &batch.inputs, step.dropout)?;
        outputs.copy_to(&mut batch.outputs);
        let loss = batch.score(step.task);
        self.errors.reshape(outputs.rows(), outputs.columns());
        let (from, to) = (&batch.gradients, &mut self.errors);
        dispatch!(Level::new(), s => elementwise::scale_gradients(s, from, step.weight, to));
        for (index, gradient) in gradients.iter_mut().enumerate().rev() {
            self.layer_gradient(index, gradient);
            if index > 0 {
                self.propagate(index, &step.network.layers[index], step.dropout.gain());
            }
        }
        Ok(loss)
    }

    fn layer_gradient(&mut self, index: usize, gradient: &mut Matrix) {
        let (input, errors) = (self.pass.activations[index].view(), self.errors.view());
        let width = gradient.width();
        let (weights, bias) = gradient.vectors_mut().split_at_mut(input.columns * width);
        bias.fill([0.0; LANES]);
        dispatch!(Level::new(), simd => elementwise::add_rows(simd, errors.vectors, bias));
        if index > 0 {
            self.pass.multiplier.multiply(Transposed(input), Plain(errors), None, weights);
        } else {
            // The network's inputs have no zeros to skip, so the errors go on the left.
            self.spare.reshape(errors.columns, input.columns);
            let transposed = self.spare.vectors_mut();
            self.pass.multiplier.multiply(Transposed(errors), Plain(input), None, transposed);
            let (spare, stride) = (Transposed(self.spare.view()), width * LANES);
            let to = Target { values: weights.as_flattened_mut(), stride };
            dispatch!(Level::new(), simd => spare.copy(simd, 0..input.columns, 0..stride, to));
        }
    }

    /// Takes the errors back to the layer before.
    fn propagate(&mut self, index: usize, layer: &Matrix, gain: f32) {
        let input = self.pass.activations[index].view();
        self.spare.reshape(input.rows, input.columns);
        let (weights, earlier) = (layer.top(input.columns), self.spare.vectors_mut());
        let errors = Plain(self.errors.view());
        self.pass.multiplier.multiply(errors, Transposed(weights), None, earlier);
        dispatch!(Level::new(), simd => elementwise::gate(simd, earlier, input.vectors, gain));
        std::mem::swap(&mut self.errors, &mut self.spare);
    }
}
