//! The proposed method against the baselines: table 5, and figures 1, 12 and 13.

use super::{Plan, per_head, published, training_heads};
use crate::{
    findings::{Findings, Stages, by_head, fact, labelled, list, numbers},
    lab::Lab,
    scores::{Scores, Tally},
};
use binloc::{
    Error, Grid,
    eval::{Angle, Chart, Confusion, Metric, Table},
};

const ERROR: Metric = Metric::MeanError(Angle::Azimuth);

type Method = (&'static str, &'static str, [f64; 2]);

pub(super) fn present(
    lab: &Lab<'_>,
    plan: &Plan,
    stages: &Stages,
    scores: &Scores<Tally>,
    findings: &mut Findings,
) -> Result<(), Error> {
    let methods = if plan.stages_only { &published::TABLE_5[..1] } else { &published::TABLE_5 };
    let unseen = lab.heads_except(&training_heads(lab));
    findings.report.heading("Unseen heads");
    table_5(lab, methods, &stages.clustering.exemplars, scores, findings);
    for (metric, name) in [(Metric::EXACT, "accuracy"), (ERROR, "error")] {
        let title = format!("Figure 12. The {name} on each test head");
        let line = |chart: Chart, &(key, label, _): &Method| {
            let numbers = unseen.iter().map(|&head| (head + 1) as f64);
            chart.line(label, numbers.zip(per_head(scores, key, &unseen, metric)))
        };
        let chart = Chart::new(title, "Test head", metric.to_string());
        findings.report.plot(&methods.iter().fold(chart, line));
    }
    let confusion = |&(key, label, _): &Method| {
        let trials: Vec<_> = scores.on(key, &unseen).into_iter().flat_map(Tally::trials).collect();
        let confusion = Confusion::new(&trials, Angle::Azimuth, &Grid::cipic_horizon())?;
        Ok(confusion.heat_map(format!("Figure 13. {label}")))
    };
    findings.report.plots(&methods.iter().map(confusion).collect::<Result<Vec<_>, Error>>()?);
    if !plan.stages_only {
        figure_1(lab, scores, findings);
    }
    Ok(())
}

fn table_5(
    lab: &Lab<'_>,
    methods: &[Method],
    found: &[usize],
    scores: &Scores<Tally>,
    findings: &mut Findings,
) {
    let header = ["Method", "Test heads", "Accuracy (%)", "Paper", "Mean error (°)", "Paper"];
    let mut table = Table::new("Table 5. Exact answers and mean error on unseen heads", header);
    let mut row = |key: &str, label: &str, excluded: &[usize], paper: Option<[f64; 2]>| {
        let heads = lab.heads_except(excluded);
        let mut cells = vec![heads.len().to_string()];
        for (i, (metric, name)) in
            [(Metric::EXACT, "accuracy"), (ERROR, "error")].iter().enumerate()
        {
            let values = per_head(scores, key, &heads, *metric);
            let name = format!("table5.{key}.{name}");
            cells.extend(findings.cells(&name, &values, paper.map(|paper| paper[i])));
        }
        table.row(labelled(label, cells));
    };
    for &(key, label, paper) in methods {
        row(key, label, &training_heads(lab), Some(paper));
    }
    row("found", "Proposed, on our centres", found, None);
    findings.report.table(&table).paragraph(format!(
        "The proposed method is trained on the paper's centres, heads {}. Ours are heads {}.",
        list(&published::centres()),
        list(&numbers(found.iter().copied())),
    ));
    if methods.len() > 1 {
        findings.report.paragraph(
            "Ma's 32 networks are trained on head 45, a KEMAR; test head 12 is the same KEMAR with \
             other ears. Raspaud and Pang are reconstructions from the paper's description, fitted \
             to the eight heads that are not tested on. Their fits coincide where all heads share \
             one grid, as CIPIC's do, so one line of figure 12 hides the other.",
        );
    }
}

fn figure_1(lab: &Lab<'_>, scores: &Scores<Tally>, findings: &mut Findings) {
    let (own, twin) = (lab.head(published::MA_HEAD), lab.head(12));
    let accuracy = |heads: &[usize], tolerance| {
        per_head(scores, "ma", heads, Metric::Accuracy { angle: Angle::Azimuth, tolerance })
    };
    let title = "Figure 1. Ma's method, trained on head 45";
    let mut chart = Chart::new(title, "Test head", "Accuracy (%)").y_range(0.0, 100.0);
    let mut table = Table::new(
        "Accuracy of Ma's method (%)",
        ["Tolerance", "Head 45 (matched)", "Paper", "All other heads"],
    );
    for tolerance in [0.0, 5.0, 10.0] {
        let label = format!("Within {tolerance}°");
        chart = chart.line(&label, by_head(accuracy(&lab.heads_except(&[]), tolerance)));
        let name = |condition| format!("figure1.within{tolerance}.{condition}");
        let mut cells = findings.cells(&name("matched"), &accuracy(&[own], tolerance), Some(100.0));
        let others = accuracy(&lab.heads_except(&[own]), tolerance);
        cells.push(findings.record(&name("mismatched"), &others, None).to_string());
        table.row(labelled(label, cells));
    }
    findings.report.heading("One training head").plot(&chart).table(&table);
    let on_twin = accuracy(&[twin], 0.0);
    let label = "Exact answers on head 12 (%)";
    let facts = [fact("figure1.within0.head12", label, &on_twin, 100.0)];
    findings.facts("The same KEMAR with other ears", &facts);
}
