//! The network as a candle module, and its gradient by candle's autograd.

use crate::{
    Network,
    fused::Step,
    kernels::elementwise::{Dropout, activate},
    matrix::{LANES, Matrix},
    network::weight_and_bias,
    task::Batch,
    tensors::layer_from,
};
use binaural_core::Error;
use candle_core::{Device, Module, Tensor, Var, backprop::GradStore};
use candle_nn::Linear;
use fearless_simd::{Level, dispatch};
use ndarray::{ArrayView2, aview1};

/// A copy of a [`Network`] on a candle device. As a [`Module`] it takes rows of inputs to rows of
/// raw outputs.
#[derive(Clone, Debug)]
pub struct CandleNetwork {
    mean: Tensor,
    scale: Tensor,
    layers: Vec<Linear>,
}

impl Network {
    /// Copies the network to `device`.
    ///
    /// # Errors
    /// If the device fails.
    pub fn to_candle(&self, device: &Device) -> Result<CandleNetwork, Error> {
        CandleNetwork::new(self, device, Ok).map_err(Error::other)
    }
}

impl CandleNetwork {
    /// `parameter` prepares each weight and bias.
    fn new(
        network: &Network,
        device: &Device,
        parameter: fn(Tensor) -> candle_core::Result<Tensor>,
    ) -> candle_core::Result<Self> {
        let linear = |layer| {
            let (weight, bias) = weight_and_bias(layer);
            let shape = weight.dim();
            let weight = parameter(Tensor::from_iter(weight, device)?.reshape(shape)?)?;
            Ok(Linear::new(weight, Some(parameter(Tensor::from_iter(bias, device)?)?)))
        };
        Ok(Self {
            mean: Tensor::new(network.mean.as_slice(), device)?,
            scale: Tensor::new(network.scale.as_slice(), device)?,
            layers: network.layers.iter().map(linear).collect::<candle_core::Result<_>>()?,
        })
    }

    fn forward_dropping(&self, inputs: &Tensor, dropout: Dropout) -> candle_core::Result<Tensor> {
        let mut values = inputs.broadcast_sub(&self.mean)?.broadcast_mul(&self.scale)?;
        for (index, layer) in self.layers.iter().enumerate() {
            values = layer.forward(&values)?;
            if index + 1 < self.layers.len() {
                values = values.relu()?;
                if dropout.rate > 0.0 {
                    values = (&values * mask(&values, dropout, index)?)?;
                }
            }
        }
        Ok(values)
    }
}

impl Module for CandleNetwork {
    fn forward(&self, inputs: &Tensor) -> candle_core::Result<Tensor> {
        self.forward_dropping(inputs, Dropout::NONE)
    }
}

/// The fused step's dropout mask, as candle's own generator cannot be seeded on the CPU.
fn mask(values: &Tensor, dropout: Dropout, layer: usize) -> candle_core::Result<Tensor> {
    let (rows, columns) = values.dims2()?;
    let mut mask = Matrix::zeros(rows, columns);
    mask.vectors_mut().fill([1.0; LANES]);
    dispatch!(Level::new(), simd => activate(simd, mask.vectors_mut(), dropout, layer));
    Tensor::from_iter(mask.as_array().iter().copied(), values.device())?.reshape((rows, columns))
}

/// Writes the gradient of each layer, and returns the sum of the rows' losses.
pub(crate) fn gradients(
    device: &Device,
    step: &Step<'_>,
    batch: &mut Batch,
    gradients: &mut [Matrix],
) -> candle_core::Result<f32> {
    let variable = |tensor| Ok(Var::from_tensor(&tensor)?.into_inner());
    let module = CandleNetwork::new(step.network, device, variable)?;
    let inputs = Tensor::from_slice(&batch.inputs, ((), step.network.inputs()), device)?;
    let outputs = module.forward_dropping(&inputs, step.dropout)?;
    batch.outputs = outputs.flatten_all()?.to_vec1()?;
    let loss = batch.score(step.task);
    // By the chain rule, this sum has the same gradient as the task's loss.
    let errors = Tensor::from_slice(&batch.gradients, outputs.shape(), device)?;
    let store = ((outputs * errors)?.sum_all()? * f64::from(step.weight))?.backward()?;
    for (gradient, layer) in gradients.iter_mut().zip(&module.layers) {
        let (weight, bias) = (fetch(&store, Some(layer.weight()))?, fetch(&store, layer.bias())?);
        let weight = ArrayView2::from_shape(layer.weight().dims2()?, &weight);
        *gradient = layer_from(weight.map_err(candle_core::Error::wrap)?, aview1(&bias));
    }
    Ok(loss)
}

fn fetch(store: &GradStore, parameter: Option<&Tensor>) -> candle_core::Result<Vec<f32>> {
    match parameter.and_then(|parameter| store.get(parameter)) {
        Some(gradient) => gradient.flatten_all()?.to_vec1(),
        None => candle_core::bail!("a parameter has no gradient"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Shard, Task, cross_entropy, fused::Fused};
    use approx::assert_abs_diff_eq;
    use binaural_core::Seed;
    use rand::RngExt;

    /// Random inputs with random soft labels for this many classes.
    struct Noise(usize);

    impl Task for Noise {
        fn target_len(&self) -> usize {
            self.0
        }

        fn fill(&self, shard: &Shard, inputs: &mut [f32], targets: &mut [f32]) {
            let mut rng = shard.seed.rng();
            inputs.fill_with(|| rng.random_range(-3.0..3.0));
            targets.fill_with(|| rng.random::<f32>().powi(8));
        }

        fn loss(&self, outputs: &[f32], targets: &[f32], gradients: &mut [f32]) -> f32 {
            let rows = outputs.chunks(self.0).zip(targets.chunks(self.0));
            rows.zip(gradients.chunks_mut(self.0)).map(|((o, t), g)| cross_entropy(o, t, g)).sum()
        }
    }

    #[test]
    fn the_fused_gradients_equal_candles() {
        let cases: [(&[usize], usize, f32); 4] = [
            (&[34, 200, 200, 200, 25], 200, 0.2),
            (&[158, 91, 7, 130], 67, 0.0),
            (&[5, 9, 3], 1, 0.5),
            (&[3, 2], 5, 0.2),
        ];
        for (sizes, rows, rate) in cases {
            let mut network = Network::new(sizes, Seed(1)).unwrap();
            network.set_standardisation(&vec![0.5; sizes[0]], &vec![2.0; sizes[0]]).unwrap();
            let (task, dropout) = (Noise(network.outputs()), Dropout { rate, seed: Seed(2) });
            let step = Step { network: &network, task: &task, dropout, weight: 1.0 / rows as f32 };
            let mut batch = Batch::default();
            let shard = Shard { step: 0, index: 0, rows: 0..rows, seed: Seed(3) };
            batch.fill(&task, &shard, network.inputs(), network.outputs());

            let (mut ours, mut candles) = (network.layers.clone(), network.layers.clone());
            let loss = Fused::default().gradients(&step, &mut batch, &mut ours).unwrap();
            let expected = gradients(&Device::Cpu, &step, &mut batch, &mut candles).unwrap();
            assert_abs_diff_eq!(loss, expected, epsilon = 1e-5 * expected);
            for (ours, candles) in ours.iter().zip(&candles) {
                let (ours, candles) = (ours.vectors().as_flattened(), candles.vectors());
                let largest = ours.iter().fold(0f32, |largest, value| largest.max(value.abs()));
                assert!(largest > 1e-4);
                assert_abs_diff_eq!(ours, candles.as_flattened(), epsilon = 1e-5 * largest);
            }
        }
    }
}
