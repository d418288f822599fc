//! The spherical localizer on 625 frontal directions, in noise: tables 2 to 4.

use super::{
    CHOICES, Centres, LATERAL, POLAR, Plan, SAMPLE_RATE,
    published::{self, SphereTable},
};
use crate::{
    findings::{Findings, labelled, list, numbers},
    lab::{Job, Lab},
    scores::{Condition, Scores},
};
use binloc::{
    Error, Grid, Model,
    eval::{Angle, Metric, Table},
};

/// The key, the label and the signal-to-noise ratio of each column.
const NOISES: [(&str, &str, Option<f64>); 4] = [
    ("10db", "10 dB", Some(10.0)),
    ("20db", "20 dB", Some(20.0)),
    ("30db", "30 dB", Some(30.0)),
    ("clean", "No noise", None),
];
const CLEAN: usize = 3;

/// The number, the metric and the paper's values of each table.
const TABLES: [(usize, Metric, SphereTable); 3] = [
    (2, Metric::MeanError(Angle::GreatCircle), published::TABLE_2),
    (3, LATERAL, published::TABLE_3),
    (4, POLAR, published::TABLE_4),
];

/// The index of a noise, and the figures of the three tables in it.
type Column = (usize, Scores<[f64; 3]>);

/// Adds the tables, and gives the model of the paper's centres without noise.
pub(super) fn present(
    lab: &Lab<'_>,
    plan: &Plan,
    centres: &Centres,
    findings: &mut Findings,
) -> Result<Model, Error> {
    let (model, clean) = measure(lab, plan, centres, CLEAN)?;
    let mut columns = Vec::new();
    for noise in (0..CLEAN).filter(|_| !plan.stages_only) {
        columns.push((noise, measure(lab, plan, centres, noise)?.1));
    }
    columns.push((CLEAN, clean));

    let [theirs, ours] = centres.each_ref().map(|(_, heads)| list(&numbers(heads.iter().copied())));
    findings.report.heading("The frontal hemisphere").paragraph(format!(
        "A forest gives the lateral angle and a network the polar angle. Each column has models of \
         its own, trained in the noise that they are tested in. The paper's centres are heads \
         {theirs}; ours are heads {ours}.",
    ));
    (0..TABLES.len()).for_each(|index| table(index, &columns, findings));
    Ok(model)
}

fn measure(
    lab: &Lab<'_>,
    plan: &Plan,
    centres: &Centres,
    noise: usize,
) -> Result<(Model, Scores<[f64; 3]>), Error> {
    let (key, label, snr) = NOISES[noise];
    let lab = lab.section(&format!("sphere-{key}"));
    let job =
        |name: &str, heads: Vec<usize>| Job::new(name, plan.spherical(snr, heads.len()), heads);
    let mut jobs: Vec<_> = centres.iter().map(|(key, heads)| job(key, heads.clone())).collect();
    if !plan.stages_only {
        let singles = (plan.single_step / 2..lab.heads.len()).step_by(plan.single_step);
        jobs.extend(singles.map(|head| job(&format!("single.{}", head + 1), vec![head])));
    }
    let trained = lab.train(&format!("{label}: training on the sphere"), &jobs)?;
    let stimuli = lab.test_stimuli(&plan.sphere_data(snr).test, SAMPLE_RATE)?;
    let task = format!("{label}: testing on the sphere");
    let scores = lab.test(&task, &trained, (&Grid::cipic_frontal(), &stimuli), |trials| {
        TABLES.map(|(_, metric, _)| metric.of(trials))
    })?;
    Ok((trained[0].model.clone(), scores))
}

fn table(index: usize, columns: &[Column], findings: &mut Findings) {
    let (number, metric, paper) = TABLES[index];
    let header = columns.iter().flat_map(|&(noise, _)| [NOISES[noise].1, "Paper"]);
    let mut table = Table::new(format!("Table {number}. {metric}"), [""].into_iter().chain(header));
    let was_trained = |family: &str| columns[0].1.family(family).next().is_some();
    for (c, condition) in Condition::BOTH.into_iter().enumerate().rev() {
        for (row, (key, label)) in CHOICES.into_iter().enumerate().filter(|(_, c)| was_trained(c.0))
        {
            let cells = columns.iter().flat_map(|(noise, scores)| {
                let name = format!("table{number}.{key}.{}.{}", condition.name(), NOISES[*noise].0);
                let per_head = scores.per_head(key, condition, |figures| figures[index]);
                findings.cells(&name, &per_head, paper.get(row).map(|paper| paper[c][*noise]))
            });
            table.row(labelled(format!("{label}, {}", condition.name()), cells.collect()));
        }
    }
    findings.report.table(&table);
}
