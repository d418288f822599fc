use crate::{wave, wave_values};
use approx::assert_abs_diff_eq;
use binaural_core::{Classifier, Seed};
use localizer_dnn::{Network, Tensors, Workspace};
use ndarray::{Array2, Axis, Ix2, array};

fn network() -> Network {
    let mut network = Network::new(&[70, 130, 9, 5], Seed(1)).unwrap();
    network.set_standardisation(&wave_values(1.0, 70), &wave_values(2.0, 70)).unwrap();
    network
}

fn rows(count: usize) -> Array2<f32> {
    wave(0.0, &[count, 70]).into_dimensionality::<Ix2>().unwrap()
}

#[test]
fn a_rows_outputs_are_the_same_in_any_batch() {
    let (network, inputs) = (network(), wave_values(0.0, 300 * 70));
    let mut workspace = Workspace::default();
    let whole = network.forward(&inputs, &mut workspace).unwrap().to_vec();
    for batch in [1, 3, 4, 77] {
        for (inputs, expected) in inputs.chunks(batch * 70).zip(whole.chunks(batch * 5)) {
            assert_eq!(network.forward(inputs, &mut workspace).unwrap(), expected);
        }
    }
    assert!(network.forward(&[], &mut workspace).unwrap().is_empty());
}

#[cfg(feature = "candle")]
#[test]
fn the_candle_module_gives_the_same_outputs() {
    use candle_core::{Device, Module, Tensor};
    let (network, inputs) = (network(), wave_values(0.0, 20 * 70));
    let tensor = Tensor::from_slice(&inputs, (20, 70), &Device::Cpu).unwrap();
    let expected = network.to_candle(&Device::Cpu).unwrap().forward(&tensor).unwrap();
    let expected: Vec<f32> = expected.flatten_all().unwrap().to_vec1().unwrap();
    let mut workspace = Workspace::default();
    let outputs = network.forward(&inputs, &mut workspace).unwrap();
    assert_abs_diff_eq!(&outputs[..], &expected[..], epsilon = 1e-6);
}

#[test]
fn the_mean_posterior_is_the_mean_of_the_rows_in_any_layout() {
    let expected = network().probabilities(rows(300).view()).unwrap().mean_axis(Axis(0)).unwrap();
    let column_major = rows(300).t().as_standard_layout().into_owned().reversed_axes();
    let mean = network().mean_probabilities(column_major.view()).unwrap();
    assert_abs_diff_eq!(&mean[..], expected.as_slice().unwrap(), epsilon = 1e-6);
    assert_abs_diff_eq!(mean.iter().sum::<f32>(), 1.0, epsilon = 1e-6);
}

#[test]
fn standardising_only_centres_a_constant_column() {
    let mut network = Network::new(&[2, 1], Seed(0)).unwrap();
    network.standardise(array![[1.0, 0.1], [5.0, 0.1]].view()).unwrap();
    assert_eq!(network.tensors()["input.mean"], array![3.0, 0.1].into_dyn());
    assert_eq!(network.tensors()["input.scale"], array![0.5, 1.0].into_dyn());
}

#[test]
fn bad_inputs_and_sizes_are_refused() {
    let mut workspace = Workspace::default();
    assert!(network().forward(&[0.0; 71], &mut workspace).is_err());
    assert!(network().forward(&[f32::NAN; 70], &mut workspace).is_err());
    assert!(network().probabilities(Array2::zeros((2, 35)).view()).is_err());
    assert!(network().mean_probabilities(rows(0).view()).is_err());
    for sizes in [&[][..], &[3], &[3, 0, 2], &[usize::MAX, 2], &[60_000, 60_000], &[1; 66]] {
        assert!(Network::new(sizes, Seed(0)).is_err(), "{sizes:?}");
    }
}

#[test]
fn tensors_give_the_network_back() {
    let tensors = network().tensors();
    assert_eq!(tensors["layers.0.weight"].shape(), [130, 70]);
    assert_eq!(Network::from_tensors(&tensors).unwrap(), network());
}

#[test]
fn a_damaged_tensor_is_named() {
    let refused = |tensors: &Tensors| Network::from_tensors(tensors).unwrap_err().to_string();
    for name in network().tensors().keys() {
        let mut tensors = network().tensors();
        tensors.get_mut(name).unwrap().fill(f32::NAN);
        assert!(refused(&tensors).contains(name));
        let length = tensors[name].len();
        tensors.insert(name.clone(), wave(0.0, &[1, 1, length]));
        assert!(refused(&tensors).contains(name));
        tensors.remove(name);
        assert!(Network::from_tensors(&tensors).is_err());
    }
    let mut tensors = network().tensors();
    tensors.insert("layers.7.weight".into(), wave(0.0, &[2, 2]));
    assert!(refused(&tensors).contains("layers.7.weight"));
}
