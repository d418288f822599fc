//! The network and its forward pass.

use crate::{
    kernels::{
        elementwise::{self, Dropout},
        pack::Factor::Plain,
        product::Multiplier,
    },
    matrix::Matrix,
};
use binaural_core::{Error, Seed, check_range};
use fearless_simd::{Level, dispatch};
use ndarray::{Array1, Array2, ArrayView2, Zip, s};
use rand::RngExt;
use std::{fmt, iter::once};

/// The rows that inference takes through the layers together, so that they stay in the cache.
pub(crate) const CHUNK_ROWS: usize = 256;

/// Dense layers with ReLU between them, after a standardisation `(input - mean) * scale`.
///
/// It has at most 64 layers, 65,536 units in each, and 2²⁸ parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(crate) mean: Vec<f32>,
    pub(crate) scale: Vec<f32>,
    /// For each layer, a row of weights per input, then the bias.
    pub(crate) layers: Vec<Matrix>,
}

impl Network {
    /// A network with the given numbers of inputs, hidden units and outputs. Its weights are
    /// uniform within ±1 / √inputs, as in PyTorch, and its standardisation changes nothing.
    ///
    /// # Errors
    /// If there are fewer than two sizes, one is 0, or the network is over the limits.
    pub fn new(sizes: &[usize], seed: Seed) -> Result<Self, Error> {
        check_sizes(sizes)?;
        let mut rng = seed.rng();
        let layer = |&[inputs, outputs]: &[usize; 2]| {
            let bound = (inputs as f32).sqrt().recip();
            let draw = || bound * (2.0 * rng.random::<f32>() - 1.0);
            Matrix::from_array(Array2::from_shape_simple_fn((inputs + 1, outputs), draw).view())
        };
        let layers = sizes.array_windows().map(layer).collect();
        Ok(Self { mean: vec![0.0; sizes[0]], scale: vec![1.0; sizes[0]], layers })
    }

    /// The numbers of inputs, of units in each hidden layer, and of outputs.
    pub fn sizes(&self) -> Vec<usize> {
        once(self.inputs()).chain(self.layers.iter().map(Matrix::columns)).collect()
    }

    /// The length of a row of inputs.
    pub fn inputs(&self) -> usize {
        self.mean.len()
    }

    /// The length of a row of outputs.
    pub fn outputs(&self) -> usize {
        self.layers.last().map_or(0, Matrix::columns)
    }

    /// Sets the standardisation that gives each column of `examples` mean 0 and variance 1. A
    /// column that is constant but for rounding is only centred.
    ///
    /// # Errors
    /// If there are no rows, or they have the wrong length or are not finite.
    pub fn standardise(&mut self, examples: ArrayView2<'_, f32>) -> Result<(), Error> {
        self.check_columns(examples.ncols())?;
        if examples.is_empty() {
            return Err(Error::invalid("examples", "at least one", "none"));
        }
        let share = (examples.nrows() as f64).recip();
        let mut mean = Array1::<f64>::zeros(self.inputs());
        let mut variance = mean.clone();
        for row in examples.rows() {
            mean.zip_mut_with(&row, |mean, &value| *mean += share * f64::from(value));
        }
        for row in examples.rows() {
            Zip::from(&mut variance).and(&mean).and(row).for_each(|variance, mean, &value| {
                *variance += share * (f64::from(value) - mean).powi(2);
            });
        }
        let scale = Zip::from(&variance).and(&mean).map_collect(|variance, mean| {
            let rounding = 4.0 * f64::from(f32::EPSILON) * mean.abs() + 1e-30;
            if variance.sqrt() > rounding { variance.sqrt().recip() as f32 } else { 1.0 }
        });
        self.set_standardisation(&mean.mapv(|mean| mean as f32).to_vec(), &scale.to_vec())
    }

    /// Sets the standardisation `(input - mean) * scale`.
    ///
    /// # Errors
    /// Unless each has one finite value per input.
    pub fn set_standardisation(&mut self, mean: &[f32], scale: &[f32]) -> Result<(), Error> {
        for (name, values) in [("input mean", mean), ("input scale", scale)] {
            if values.len() != self.inputs() {
                let expected = format!("{} values", self.inputs());
                return Err(Error::invalid(name, expected, values.len()));
            }
            if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                return Err(Error::invalid(name, "finite numbers", value));
            }
        }
        (self.mean, self.scale) = (mean.to_vec(), scale.to_vec());
        Ok(())
    }

    /// The raw outputs for any number of rows of `inputs`, one row after the other. A row's outputs
    /// do not depend on the batch, and a repeated call of the same size does not allocate.
    ///
    /// # Errors
    /// If `inputs` is not whole rows of finite numbers.
    pub fn forward<'w>(
        &self,
        inputs: &[f32],
        workspace: &'w mut Workspace,
    ) -> Result<&'w mut [f32], Error> {
        if !inputs.len().is_multiple_of(self.inputs()) {
            let expected = format!("rows of {} values", self.inputs());
            return Err(Error::invalid("network inputs", expected, inputs.len()));
        }
        let Workspace { pass, outputs } = workspace;
        outputs.resize(inputs.len() / self.inputs() * self.outputs(), 0.0);
        let chunks = inputs.chunks(CHUNK_ROWS * self.inputs());
        for (inputs, outputs) in chunks.zip(outputs.chunks_mut(CHUNK_ROWS * self.outputs())) {
            pass.run(self, inputs, Dropout::NONE)?.copy_to(outputs);
        }
        Ok(outputs)
    }

    pub(crate) fn check_columns(&self, columns: usize) -> Result<(), Error> {
        if columns == self.inputs() {
            return Ok(());
        }
        Err(Error::invalid("features", format!("rows of {} values", self.inputs()), columns))
    }

    /// Standardises whole rows of `inputs` into `to`.
    pub(crate) fn load_inputs(&self, inputs: &[f32], to: &mut Matrix) -> Result<(), Error> {
        to.reshape(inputs.len() / self.inputs(), self.inputs());
        let (mean, scale) = (&self.mean, &self.scale);
        if dispatch!(Level::new(), s => elementwise::standardise(s, inputs, mean, scale, to)) {
            return Ok(());
        }
        Err(Error::invalid("network inputs", "finite numbers", "NaN or infinity"))
    }
}

/// A layer's weights as outputs by inputs, and its bias.
pub(crate) fn weight_and_bias(layer: &Matrix) -> (Array2<f32>, Array1<f32>) {
    let values = layer.as_array();
    let weight = values.slice(s![..-1, ..]).t().as_standard_layout().into_owned();
    (weight, values.slice(s![-1, ..]).to_owned())
}

pub(crate) fn check_sizes(sizes: &[usize]) -> Result<(), Error> {
    check_range("number of layers", sizes.len().saturating_sub(1), 1..=64)?;
    sizes.iter().try_for_each(|&size| check_range("layer size", size, 1..=1 << 16))?;
    let parameters = sizes.array_windows().map(|&[from, to]| (from as u64 + 1) * to as u64);
    check_range("number of parameters", parameters.sum::<u64>(), 1..=1 << 28)
}

/// The memory that [`Network::forward`] works in. One serves any number of networks in turn.
#[derive(Default)]
pub struct Workspace {
    pass: ForwardPass,
    outputs: Vec<f32>,
}

impl Clone for Workspace {
    /// An empty workspace, since none keeps anything between calls.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}

/// The forward pass that inference and the fused training step share.
#[derive(Default)]
pub(crate) struct ForwardPass {
    /// What goes into each layer, then what comes out of the last.
    pub(crate) activations: Vec<Matrix>,
    pub(crate) multiplier: Multiplier,
}

impl ForwardPass {
    /// The outputs for whole rows of `inputs`.
    pub(crate) fn run(
        &mut self,
        network: &Network,
        inputs: &[f32],
        dropout: Dropout,
    ) -> Result<&Matrix, Error> {
        let depth = network.layers.len();
        self.activations.resize_with(self.activations.len().max(depth + 1), Matrix::default);
        network.load_inputs(inputs, &mut self.activations[0])?;
        for (index, layer) in network.layers.iter().enumerate() {
            let (before, after) = self.activations.split_at_mut(index + 1);
            let (input, output) = (before[index].view(), &mut after[0]);
            output.reshape(input.rows, layer.columns());
            let (output, weights) = (output.vectors_mut(), layer.top(input.columns));
            let bias = &layer.vectors()[weights.vectors.len()..];
            self.multiplier.multiply(Plain(input), Plain(weights), Some(bias), output);
            if index + 1 < depth {
                dispatch!(Level::new(), s => elementwise::activate(s, output, dropout, index));
            }
        }
        Ok(&self.activations[depth])
    }
}
