use crate::wave;
use binaural_core::{Classifier, Error, Examples, Learner, Progress, Seed};
use localizer_dnn::{Length, Network, NetworkLearner, Schedule};
use ndarray::{Array2, Ix2};
use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// Points far from the origin, labelled by whether their two offsets have the same sign.
fn quadrants(phase: f64) -> (Array2<f32>, Vec<u32>) {
    let offsets = wave(phase, &[500, 2]).into_dimensionality::<Ix2>().unwrap();
    let labels = offsets.rows().into_iter().map(|row| u32::from(row[0] * row[1] > 0.0)).collect();
    (offsets * 50.0 + 1000.0, labels)
}

fn learner() -> NetworkLearner {
    let (hidden, batch, learning_rate) = (vec![32, 32], 64, 0.01);
    NetworkLearner { hidden, batch, learning_rate, ..Default::default() }
}

fn fit(learner: &NetworkLearner, seed: u64) -> Result<Network, Error> {
    let (features, labels) = quadrants(0.0);
    learner.fit(Examples::new(features.view(), &labels, 2)?, None, Seed(seed), &Progress::default())
}

#[test]
fn it_learns_what_no_line_separates() {
    let (features, labels) = quadrants(1.0);
    let probabilities = fit(&learner(), 0).unwrap().probabilities(features.view()).unwrap();
    let correct = (0..500).filter(|&row| probabilities[[row, labels[row] as usize]] > 0.5);
    assert!(correct.count() > 480);
}

#[test]
fn the_seed_fixes_the_network() {
    assert_eq!(fit(&learner(), 1).unwrap(), fit(&learner(), 1).unwrap());
    assert_ne!(fit(&learner(), 1).unwrap(), fit(&learner(), 2).unwrap());
}

#[test]
fn early_stopping_keeps_the_best_epoch() {
    // With the labels reversed, validation accuracy falls as the network learns.
    let (features, labels) = quadrants(0.0);
    let reversed: Vec<u32> = labels.iter().map(|label| 1 - label).collect();
    let [training, validation] =
        [&labels, &reversed].map(|labels| Examples::new(features.view(), labels, 2).unwrap());
    let steps = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&steps);
    let progress = Progress::new(move |report| {
        counter.store(report.done, Relaxed);
        ControlFlow::Continue(())
    });
    let constant = NetworkLearner { schedule: Schedule::Constant, ..learner() };
    let patient = NetworkLearner { patience: Some(3), ..constant.clone() };
    let network = patient.fit(training, Some(validation), Seed(0), &progress).unwrap();

    assert_eq!(steps.load(Relaxed), (1 + 3) * 500usize.div_ceil(64));
    assert_eq!(network, fit(&NetworkLearner { length: Length::Epochs(1), ..constant }, 0).unwrap());
}

#[test]
fn a_judge_that_finds_no_fault_ends_training() {
    let (features, labels) = quadrants(0.0);
    let training = Examples::new(features.view(), &labels, 2).unwrap();
    let epochs = AtomicUsize::new(0);
    let judge = |_: &Network| Ok([0.5, 0.4, 1.0, 0.0][epochs.fetch_add(1, Relaxed)]);
    let patient = NetworkLearner { patience: Some(10), ..learner() };
    patient.fit_judged(training, &judge, Seed(0), &Progress::default()).unwrap();
    assert_eq!(epochs.into_inner(), 3);
}

#[test]
fn unusable_settings_are_named() {
    for (name, learner) in [
        ("dropout", NetworkLearner { dropout: 1.0, ..learner() }),
        ("learning_rate", NetworkLearner { learning_rate: f32::NAN, ..learner() }),
        ("batch", NetworkLearner { batch: 0, ..learner() }),
        ("layer size", NetworkLearner { hidden: vec![usize::MAX], ..learner() }),
        ("epochs", NetworkLearner { length: Length::Epochs(usize::MAX), ..learner() }),
        ("validation", NetworkLearner { patience: Some(2), ..learner() }),
    ] {
        assert!(fit(&learner, 0).unwrap_err().to_string().contains(name), "{name}");
    }
}

#[test]
fn settings_are_read_from_toml_without_unknown_keys() {
    let read: NetworkLearner =
        toml::from_str("length = { steps = 6 }\nschedule = 'linear'").unwrap();
    assert_eq!((read.length, read.schedule, read.batch), (Length::Steps(6), Schedule::Linear, 200));
    assert!(toml::from_str::<NetworkLearner>("learningrate = 0.1").is_err());
}
