//! Networks as named tensors, for model files and checkpoints.

use crate::{
    Network,
    kernels::pack::{Factor::Transposed, Target},
    matrix::{LANES, Matrix},
    network::{check_sizes, weight_and_bias},
};
use binaural_core::Error;
use fearless_simd::{Level, dispatch};
use ndarray::{ArrayD, ArrayView, ArrayView1, ArrayView2, Axis, Dimension, arr1};
use std::collections::{BTreeMap, BTreeSet};

/// Arrays by name.
pub type Tensors = BTreeMap<String, ArrayD<f32>>;

const LAYERS: &str = "layers";
const MEAN: &str = "input.mean";
const SCALE: &str = "input.scale";

impl Network {
    /// The whole network, laid out as in candle and PyTorch: `input.mean`, `input.scale`, and for
    /// each layer from 0, `layers.N.weight` (outputs by inputs) and `layers.N.bias`.
    pub fn tensors(&self) -> Tensors {
        let mut tensors = Tensors::new();
        tensors.insert(MEAN.into(), arr1(&self.mean).into_dyn());
        tensors.insert(SCALE.into(), arr1(&self.scale).into_dyn());
        write_layers(&mut tensors, LAYERS, &self.layers);
        tensors
    }

    /// The inverse of [`tensors`](Self::tensors).
    ///
    /// # Errors
    /// If a tensor is missing, left over, of a shape that does not fit the others, or not finite.
    pub fn from_tensors(tensors: &Tensors) -> Result<Self, Error> {
        let mut reader = Reader::new(tensors);
        let network = reader.network()?;
        reader.finish().map(|()| network)
    }
}

fn layer_names(group: &str, index: usize) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("{group}.{index}.{part}"))
}

pub(crate) fn write_layers<'a>(
    tensors: &mut Tensors,
    group: &str,
    layers: impl IntoIterator<Item = &'a Matrix>,
) {
    for (index, layer) in layers.into_iter().enumerate() {
        let (weight, bias) = weight_and_bias(layer);
        let values = [weight.into_dyn(), bias.into_dyn()];
        tensors.extend(layer_names(group, index).into_iter().zip(values));
    }
}

/// The inverse of [`weight_and_bias`].
pub(crate) fn layer_from(weight: ArrayView2<'_, f32>, bias: ArrayView1<'_, f32>) -> Matrix {
    let (outputs, inputs) = weight.dim();
    let mut layer = Matrix::zeros(inputs + 1, outputs);
    let stride = layer.width() * LANES;
    let values = layer.vectors_mut().as_flattened_mut();
    for (band, rows) in weight.axis_chunks_iter(Axis(0), LANES).enumerate() {
        let (rows, to) =
            (Matrix::from_array(rows), Target { values: &mut values[band * LANES..], stride });
        dispatch!(Level::new(), simd => Transposed(rows.view()).copy(simd, 0..inputs, 0..LANES, to));
    }
    bias.assign_to(&mut values[inputs * stride..][..outputs]);
    layer
}

/// Checks tensors as they are read, and that none is left.
pub(crate) struct Reader<'a> {
    tensors: &'a Tensors,
    unread: BTreeSet<&'a str>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(tensors: &'a Tensors) -> Self {
        Self { tensors, unread: tensors.keys().map(String::as_str).collect() }
    }

    pub(crate) fn network(&mut self) -> Result<Network, Error> {
        let mut sizes = vec![self.find(MEAN)?.len()];
        // The biases give the sizes. The first one has to be there.
        sizes.push(self.find(&layer_names(LAYERS, 0)[1])?.len());
        while let Some(bias) = self.tensors.get(&layer_names(LAYERS, sizes.len() - 1)[1]) {
            sizes.push(bias.len());
        }
        check_sizes(&sizes)?;
        let mean = self.read(MEAN, ndarray::Ix1(sizes[0]))?.to_vec();
        let scale = self.read(SCALE, ndarray::Ix1(sizes[0]))?.to_vec();
        Ok(Network { mean, scale, layers: self.layers(LAYERS, &sizes)? })
    }

    pub(crate) fn layers(&mut self, group: &str, sizes: &[usize]) -> Result<Vec<Matrix>, Error> {
        let layer = |(index, &[inputs, outputs]): (usize, &[usize; 2])| {
            let [weight, bias] = layer_names(group, index);
            let weight = self.read(&weight, ndarray::Ix2(outputs, inputs))?;
            Ok(layer_from(weight, self.read(&bias, ndarray::Ix1(outputs))?))
        };
        sizes.array_windows().enumerate().map(layer).collect()
    }

    pub(crate) fn read<D: Dimension>(
        &mut self,
        name: &str,
        shape: D,
    ) -> Result<ArrayView<'a, f32, D>, Error> {
        let tensor = self.find(name)?;
        self.unread.remove(name);
        if tensor.fold(0u32, |faults, value| faults | u32::from(!value.is_finite())) != 0 {
            return Err(Error::invalid(
                format!("tensor {name}"),
                "finite numbers",
                "NaN or infinity",
            ));
        }
        let view = tensor.view().into_dimensionality::<D>().ok();
        view.filter(|view| view.raw_dim() == shape).ok_or_else(|| {
            let (expected, found) = (format!("shape {shape:?}"), format!("{:?}", tensor.shape()));
            Error::invalid(format!("tensor {name}"), expected, found)
        })
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        let stray = |name| Err(Error::invalid("tensors", "only those of the network", name));
        self.unread.first().map_or(Ok(()), stray)
    }

    fn find(&self, name: &str) -> Result<&'a ArrayD<f32>, Error> {
        let missing = || Error::invalid("tensors", format!("one named {name}"), "none");
        self.tensors.get(name).ok_or_else(missing)
    }
}
