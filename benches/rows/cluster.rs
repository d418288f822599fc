//! Affinity propagation, to convergence.

use crate::harness::{Binloc, Case, Inputs, Work};
use anyhow::{Result, ensure};
use binloc::{Seed, cluster::AffinityPropagation, eval::Similarity, synth::white_noise};
use ndarray::{Array2, Zip};
use serde_json::Value;

const DAMPING: f64 = 0.7;
const DIMENSIONS: usize = 16;

pub(crate) fn cases() -> Vec<Case> {
    let label = |what: &str| format!("Affinity propagation, {what}");
    let cases = [
        Case::new("cluster/45", label("45 points"), |inputs| fit(inputs, 45)),
        Case::new("cluster/5000", label("5,000 points"), |inputs| fit(inputs, 5000)).with_memory(),
        Case::new("cluster/command", "`binloc cluster`, 1,000 points from CSV", command),
    ];
    cases.map(|case| case.against("scikit-learn", 0.0).target(5.0)).into()
}

/// The negated squared distances of points in √`points` Gaussian clouds.
fn clouds(points: usize) -> Result<Array2<f64>> {
    let normal = |rows: usize, seed| {
        let values = white_noise(rows * DIMENSIONS, 1, Seed(seed)).samples;
        Array2::from_shape_vec((rows, DIMENSIONS), values.into_iter().map(f64::from).collect())
    };
    let (mut places, centres) = (normal(points, 1)?, normal(points.isqrt(), 2)?);
    for (mut place, centre) in places.outer_iter_mut().zip(centres.outer_iter().cycle()) {
        place.scaled_add(3.0, &centre);
    }
    let similarity = |(i, k)| {
        Zip::from(places.row(i)).and(places.row(k)).fold(0.0, |sum, a, b| sum - (a - b).powi(2))
    };
    Ok(Array2::from_shape_fn((points, points), similarity))
}

/// The exemplars, then the labels.
fn numbers(exemplars: Vec<usize>, labels: Vec<usize>) -> Vec<f32> {
    exemplars.into_iter().chain(labels).map(|index| index as f32).collect()
}

fn fit(inputs: &mut Inputs, points: usize) -> Result<Work> {
    let similarity = clouds(points)?;
    inputs.array("similarity", &similarity)?;
    inputs.value("damping", DAMPING);
    let run = move || Ok(AffinityPropagation::new().damping(DAMPING).fit(similarity.view())?);
    Ok(Work::new(run, |found| {
        ensure!(found.converged, "no convergence");
        Ok(numbers(found.exemplars, found.labels))
    }))
}

fn command(inputs: &mut Inputs) -> Result<Work> {
    let (binloc, path, similarity) =
        (Binloc::find()?, inputs.path("similarity.csv"), clouds(1000)?);
    let names = (0..similarity.nrows()).map(|point| format!("point {point}")).collect();
    Similarity::new(names, similarity)?.write(&path)?;
    inputs.value("damping", DAMPING);
    let run =
        move || binloc.run(&[&"cluster", &path, &"--json", &"--damping", &DAMPING.to_string()]);
    Ok(Work::new(run, |json| {
        let mut found: Value = serde_json::from_str(&json)?;
        let [exemplars, labels] =
            ["exemplars", "labels"].map(|key| serde_json::from_value(found[key].take()));
        Ok(numbers(exemplars?, labels?))
    }))
}
