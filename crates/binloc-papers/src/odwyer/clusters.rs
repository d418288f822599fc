//! Adaptive clustering and what it gains on the sagittal plane: table 1, and figures 6 and 7.

use super::{
    CHOICES, Centres, Method, POLAR, Plan,
    planes::{Row, SAGITTAL, compare},
    published,
};
use crate::{
    findings::{Findings, Stages, fact},
    lab::{Job, Lab},
    scores::{Condition, Scores},
};
use binloc::{
    Error,
    cluster::{AdaptiveClustering, silhouettes},
    eval::Chart,
};

pub(super) fn present(
    stages: &Stages,
    adaptive: &AdaptiveClustering,
    findings: &mut Findings,
) -> Result<(), Error> {
    // The distance that the adaptive search itself judges by.
    let similarity = stages.similarity.values();
    let distance = similarity.fold(0.0, |a, &b| b.max(a)) - (&similarity + &similarity.t()) / 2.0;
    let (mut means, mut minima) = (Vec::new(), Vec::new());
    for candidate in &adaptive.candidates {
        let count = candidate.clustering.exemplars.len() as f64;
        let each = silhouettes(distance.view(), &candidate.clustering.labels)?;
        findings.record(&format!("figure6.clusters{count}"), &[candidate.silhouette], None);
        means.push((count, candidate.silhouette));
        minima.push((count, each.into_iter().fold(1.0, f64::min)));
    }
    let title = "Figure 6. Silhouettes of the clusterings that the adaptive search visits";
    let chart =
        Chart::new(title, "Clusters", "Silhouette").line("Mean", means).line("Least", minima);
    findings.report.heading("Clusters").plot(&chart).paragraph(
        "The distance between two heads is the highest accuracy, less the mean of their accuracies \
         on each other. The paper does not state its distance, so its silhouette may not compare. \
         A clustering is only chosen if each of its clusters has at least three heads.",
    );
    let (count, best) = ([stages.clustering.exemplars.len() as f64], [adaptive.best.silhouette]);
    findings.facts(
        "The chosen clustering",
        &[
            fact("table1.clusters", "Clusters", &count, 4.0),
            fact("figure6.best", "Mean silhouette", &best, published::SILHOUETTE),
        ],
    );
    findings.clusters("Table 1. Clusters", stages, &published::CLUSTERS);
    Ok(())
}

pub(super) fn figure_7(
    lab: &Lab<'_>,
    plan: &Plan,
    centres: &Centres,
    one_head: &Scores<f64>,
    findings: &mut Findings,
) -> Result<(), Error> {
    let lab = lab.section("sagittal-centres");
    let job = |(key, heads): &(&str, Vec<usize>)| {
        let recipe = plan.on_plane(Method::Network, &SAGITTAL.directions, heads.len())?;
        Ok(Job::new(*key, recipe, heads.clone()))
    };
    let jobs = centres.iter().map(job).collect::<Result<Vec<_>, Error>>()?;
    let trained = lab.train("Retraining on the sagittal plane", &jobs)?;
    let retrained = SAGITTAL.test(&lab, plan, &trained)?;

    let row = |(key, label), scores: &Scores<f64>, family, paper| {
        let per_head = Condition::BOTH.map(|condition| scores.per_head(family, condition, |&v| v));
        Row { key, label, per_head, paper }
    };
    let [single, clustered, found] = CHOICES;
    let rows = [
        row(single, one_head, Method::Network.key(), Some(published::SAGITTAL_SINGLE)),
        row(clustered, &retrained, clustered.0, Some(published::SAGITTAL_CLUSTERED)),
        row(found, &retrained, found.0, None),
    ];
    compare(7, "One head against the centres, on the sagittal plane", POLAR, &rows, findings);
    Ok(())
}
