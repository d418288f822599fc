//! Which heads to train on, and how many: figures 11, 14 and 15.

use super::{Plan, per_head, published, test};
use crate::{
    findings::{Findings, labelled, list},
    lab::{Job, Lab, Trained},
    scores::{Scores, Tally},
};
use binloc::{
    Error, Head,
    cluster::AffinityPropagation,
    eval::{BarChart, Chart, Metric, Similarity, Table},
};

/// The step between numbers of centres.
const STEP: usize = 5;

/// The networks on non-central heads, and on 1, 5, 10, ... centres of our own clustering.
pub(super) fn jobs(lab: &Lab<'_>, plan: &Plan, similarity: &Similarity) -> Result<Vec<Job>, Error> {
    let job = |name: String, heads: Vec<usize>| Job::new(name, plan.proposed(heads.len()), heads);
    let groups = published::NON_CENTRAL.iter().zip(1..);
    let mut jobs: Vec<Job> =
        groups.map(|(heads, i)| job(format!("non_central.{i}"), lab.numbered(heads))).collect();
    for count in [1].into_iter().chain((STEP..=lab.heads.len()).step_by(STEP)) {
        let clustering = AffinityPropagation::new().clusters(count).fit(similarity.values())?;
        jobs.push(job(format!("centres.{count}"), clustering.exemplars));
    }
    Ok(jobs)
}

pub(super) fn present(lab: &Lab<'_>, scores: &Scores<Tally>, findings: &mut Findings) {
    findings.report.heading("Choice of training heads");
    figure_11(lab, scores, findings);
    let title = "Figure 14. All heads, the training heads included (partly matched)";
    by_count("figure14", title, lab, scores, &[("pang", "Pang"), ("ma", "Ma")], findings);
}

pub(super) fn present_other_database(
    lab: &Lab<'_>,
    plan: &Plan,
    heads: &[Head],
    trained: &[Trained],
    findings: &mut Findings,
) -> Result<(), Error> {
    findings.report.heading("Another database");
    let Some(first) = heads.first() else {
        findings.note("Figure 15 is left out: it needs another database's heads (--test-hrtf).");
        return Ok(());
    };
    let lab = Lab { heads: heads.iter().collect(), ..lab.section("other-database") };
    let is_shown =
        |name: &str| name.starts_with("centres.") || ["pang", "proposed"].contains(&name);
    let shown: Vec<_> = trained.iter().filter(|model| is_shown(&model.job.name)).cloned().collect();
    let scores = test(&lab, "Testing on the other database", &shown, &plan.data)?;
    findings.report.paragraph(format!(
        "{} heads, from {} on. The paper has the first 50 of the RIEC database.",
        heads.len(),
        first.name(),
    ));
    let others = [("pang", "Pang"), ("proposed", "The paper's seven centres")];
    by_count("figure15", "Figure 15. Another database's heads", &lab, &scores, &others, findings);
    Ok(())
}

fn figure_11(lab: &Lab<'_>, scores: &Scores<Tally>, findings: &mut Findings) {
    let mut table = Table::new(
        "Exact answers (%) on the heads that neither network was trained on",
        ["Non-central heads", "The paper's centres", "Non-central", "Difference"],
    );
    let mut bars = [Vec::new(), Vec::new()];
    for (group, i) in published::NON_CENTRAL.iter().zip(1..) {
        let unseen = lab.heads_except(&lab.numbered(&[*group, published::centres()].concat()));
        let central = per_head(scores, "proposed", &unseen, Metric::EXACT);
        let other = per_head(scores, &format!("non_central.{i}"), &unseen, Metric::EXACT);
        let difference = central.iter().zip(&other).map(|(a, b)| a - b).collect();
        let estimates = [("central", central), ("non_central", other), ("difference", difference)]
            .map(|(key, values)| {
                findings.record(&format!("figure11.group{i}.{key}"), &values, None)
            });
        bars.iter_mut().zip(estimates).for_each(|(bars, estimate)| bars.push(estimate));
        table.row(labelled(list(group), estimates.map(|estimate| estimate.to_string()).into()));
    }
    let [central, other] = bars;
    let groups = ["One from each cluster", "All from cluster 2", "All from cluster 3"];
    let title = "Figure 11. Central against non-central heads";
    let chart = BarChart::new(title, "Non-central heads", Metric::EXACT.to_string(), groups)
        .series("The paper's centres", central)
        .series("Non-central heads", other);
    findings.report.plot(&chart).table(&table);
}

/// Accuracy on all of the lab's heads over the number of centres, with `others` as level lines.
fn by_count(
    figure: &str,
    title: &str,
    lab: &Lab<'_>,
    scores: &Scores<Tally>,
    others: &[(&str, &str)],
    findings: &mut Findings,
) {
    let heads = lab.heads_except(&[]);
    let mut table = Table::new(title, ["Model", "Exact answers (%)"]);
    let mut accuracy = |model: &str, label: &str| {
        let values = per_head(scores, model, &heads, Metric::EXACT);
        let estimate =
            findings.record(&format!("{figure}.{}", model.replace('.', "")), &values, None);
        table.row([label.to_owned(), estimate.to_string()]);
        estimate.value
    };
    let point = |(job, _): (&Job, _)| {
        let count = job.heads.len();
        (count as f64, accuracy(&job.name, &format!("Our centres: {count}")))
    };
    let points: Vec<(f64, f64)> = scores.family("centres").map(point).collect();
    let mut chart = Chart::new(title, "Centres", Metric::EXACT.to_string());
    chart = chart.line("Proposed, on our centres", points.iter().copied());
    for &(model, label) in others {
        let level = accuracy(model, label);
        chart = chart.line(label, points.iter().map(|&(count, _)| (count, level)));
    }
    findings.report.plot(&chart).table(&table);
}
