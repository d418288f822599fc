//! Fitting a random forest, and predicting with one.

use super::labelled::Labelled;
use crate::harness::{Case, Inputs, Work};
use anyhow::Result;
use binloc::{
    Classifier, Learner, Progress, Seed,
    classic::{Forest, ForestLearner},
};
use ndarray::aview1;

const DIMENSION: usize = 158;
const CLASSES: usize = 25;
const SMALL: usize = 2000;
const LARGE: usize = 50_000;

pub(crate) fn cases() -> Vec<Case> {
    let fitting = |name: &str, rows: usize, trees: usize| {
        let label = format!("Forest fit, {rows} x {DIMENSION}, {trees} trees");
        Case::new(format!("forest/fit-{name}"), label, move |inputs| fit(inputs, rows, trees))
    };
    let predicting = |name: &str, rows: usize| {
        let label = format!("Forest predict, {rows} x {DIMENSION}, 50 trees");
        Case::new(format!("forest/predict-{name}"), label, move |inputs| predict(inputs, rows, 50))
    };
    vec![
        fitting("small", SMALL, 50).against("scikit-learn", 0.01).target(4.0),
        fitting("large", LARGE, 8).against("scikit-learn", 0.01).target(4.0),
        predicting("small", SMALL).against("scikit-learn", 1e-6).target(4.0),
        predicting("large", LARGE).against("scikit-learn", 1e-6).target(4.0),
        fitting("threads", LARGE, 20).target(1.8),
        predicting("threads", LARGE).target(1.8),
    ]
}

fn data(rows: usize, seed: u64) -> Result<Labelled> {
    Labelled::new(rows, DIMENSION, CLASSES, seed)
}

fn grow(training: &Labelled, trees: usize) -> Result<Forest> {
    let learner = ForestLearner { trees, ..Default::default() };
    Ok(learner.fit(training.examples()?, None, Seed(0), &Progress::default())?)
}

/// The two sides draw different trees, so their accuracies on unseen rows are compared.
fn fit(inputs: &mut Inputs, rows: usize, trees: usize) -> Result<Work> {
    let (training, test) = (data(rows, 1)?, data(LARGE, 2)?);
    training.share(inputs, "training")?;
    test.share(inputs, "test")?;
    inputs.value("trees", trees);
    Ok(Work::new(move || grow(&training, trees), move |forest| Ok(vec![test.accuracy(&forest)?])))
}

/// The peer is handed our trees, so the probabilities have to be equal.
fn predict(inputs: &mut Inputs, rows: usize, trees: usize) -> Result<Work> {
    let (forest, test) = (grow(&data(rows, 1)?, trees)?, data(rows, 2)?);
    let flat = forest.to_flat();
    inputs.array("integers", &aview1(&flat.integers))?;
    inputs.array("floats", &aview1(&flat.floats))?;
    test.share(inputs, "test")?;
    let run = move || Ok(forest.probabilities(test.features.view())?);
    Ok(Work::new(run, |probabilities| Ok(probabilities.into_iter().collect())))
}
