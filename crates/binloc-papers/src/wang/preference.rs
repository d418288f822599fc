//! How preference and damping set the number of clusters: figures 9 and 10.

use crate::{
    findings::{Findings, fact},
    lab::Lab,
};
use binloc::{
    Error,
    cluster::AffinityPropagation,
    eval::{Chart, HeatMap, Similarity},
    train::in_turns,
};
use ndarray::Array2;

pub(super) fn present(
    lab: &Lab<'_>,
    similarity: &Similarity,
    findings: &mut Findings,
) -> Result<(), Error> {
    let preferences: Vec<f64> = (-500..=500).map(|step| f64::from(step) / 100.0).collect();
    let dampings: Vec<f64> = (10..20).map(|step| f64::from(step) / 20.0).collect();
    let counts = in_turns(&dampings, "Sweeping the preference", &lab.progress, |&damping| {
        lab.folder.cached(&format!("damping-{damping}"), || {
            let count = |&preference| cluster_count(similarity, preference, damping);
            preferences.iter().map(count).collect::<Result<Vec<f64>, Error>>()
        })
    })?;

    let matrix = Array2::from_shape_fn((dampings.len(), preferences.len()), |(i, j)| counts[i][j]);
    let figure_9 = HeatMap::new("Figure 9. Clusters by preference and damping", matrix)
        .rows("Damping", &dampings)
        .columns("Preference", &preferences)
        .scale("Clusters", 0.0, lab.heads.len() as f64);
    let figure_10 = Chart::new("Figure 10. Clusters at a damping of 0.5", "Preference", "Clusters")
        .line("", preferences.iter().copied().zip(counts[0].iter().copied()));
    findings.report.heading("Preference and damping").plot(&figure_9).plot(&figure_10);

    let [low, high] = [-4.6, 1.1].map(|preference| cluster_count(similarity, preference, 0.5));
    findings.facts(
        "Clusters in figure 10",
        &[
            fact("figure10.low_preference", "At a preference of -4.6", &[low?], 1.0),
            fact("figure10.high_preference", "At a preference of 1.1", &[high?], 45.0),
        ],
    );
    Ok(())
}

fn cluster_count(similarity: &Similarity, preference: f64, damping: f64) -> Result<f64, Error> {
    // Damped messages move slowly, so they need longer before standing still means anything. At 0.5
    // these are the defaults.
    let slowness = 0.5 / (1.0 - damping);
    let clustering = AffinityPropagation::new()
        .preference(preference)
        .damping(damping)
        .stable_iterations((15.0 * slowness) as usize)
        .max_iterations((200.0 * slowness) as usize)
        .fit(similarity.values())?;
    Ok(clustering.exemplars.len() as f64)
}
