//! The size of the network and of its training set: tables 1 and 2, and figures 5 and 6.

use super::{Plan, SAMPLE_RATE, per_head, published, test};
use crate::{
    findings::{Findings, by_head, labelled},
    lab::{Job, Lab},
};
use binloc::{
    Error, Recipe,
    eval::{Chart, Metric, Table},
    recipe::{Data, Signals},
};

/// Table 1's larger training set has this many times the sounds.
const LARGER: usize = 10;
const SETS: [&str; 2] = ["small", "large"];

fn in_table_1(set: &str, nodes: usize) -> String {
    format!("table1.{set}.nodes{nodes}")
}

fn in_table_2(layers: usize, nodes: usize) -> String {
    format!("table2.layers{layers}.nodes{nodes}")
}

pub(super) fn present(lab: &Lab<'_>, plan: &Plan, findings: &mut Findings) -> Result<(), Error> {
    let lab = lab.section("sizes");
    let small = Data { test: plan.size_test, ..plan.data };
    let per_direction = LARGER * small.training.per_direction;
    let large = Data { training: Signals { per_direction, ..small.training }, ..small };
    let (mut all, mut sounds) = (Vec::new(), Vec::new());
    for (set, data) in SETS.into_iter().zip([small, large]) {
        sounds.push(format!("{} sounds", 25 * lab.training_sounds(&data, SAMPLE_RATE)?));
        all.extend(jobs(plan, set, data));
    }
    let trained = lab.train("Training networks of each size", &all)?;
    let scores = test(&lab, "Testing networks of each size", &trained, &small)?;
    let accuracy = |name: &str| per_head(&scores, name, &lab.heads_except(&[]), Metric::EXACT);

    findings.report.heading("Size of network and training set").paragraph(
        "Every network here is trained on head 1. As in the paper, the means are over all heads, so \
         one of them is matched.",
    );
    lab.state_shortage(&large, SAMPLE_RATE, findings)?;
    tables(&sounds, &accuracy, findings);
    figures(&sounds, &accuracy, findings);
    Ok(())
}

fn jobs(plan: &Plan, set: &str, data: Data) -> Vec<Job> {
    let job =
        |name, nodes, layers| Job::new(name, Recipe { data, ..plan.sized(nodes, layers) }, vec![0]);
    let mut jobs =
        published::TABLE_1.map(|(nodes, _)| job(in_table_1(set, nodes), nodes, 3)).to_vec();
    if set == SETS[0] {
        for (nodes, _) in published::TABLE_2 {
            jobs.extend((1..=3).map(|layers| job(in_table_2(layers, nodes), nodes, layers)));
        }
    }
    jobs
}

fn tables(sounds: &[String], accuracy: &dyn Fn(&str) -> Vec<f64>, findings: &mut Findings) {
    let mut cells = |name: String, paper: f64| findings.cells(&name, &accuracy(&name), Some(paper));
    let mut table_1 = Table::new(
        "Table 1. Exact answers (%) by training set, with three hidden layers",
        ["Nodes", &sounds[0], "Paper: 2500", &sounds[1], "Paper: 25000"],
    );
    for (nodes, paper) in published::TABLE_1 {
        let row =
            SETS.iter().zip(paper).flat_map(|(set, paper)| cells(in_table_1(set, nodes), paper));
        table_1.row(labelled(nodes, row.collect()));
    }
    let mut table_2 = Table::new(
        "Table 2. Exact answers (%) by hidden layers",
        ["Nodes", "1 layer", "Paper", "2 layers", "Paper", "3 layers", "Paper"],
    );
    for (nodes, paper) in published::TABLE_2 {
        let row =
            (1..).zip(paper).flat_map(|(layers, paper)| cells(in_table_2(layers, nodes), paper));
        table_2.row(labelled(nodes, row.collect()));
    }
    findings.report.table(&table_1).table(&table_2);
}

fn figures(sounds: &[String], accuracy: &dyn Fn(&str) -> Vec<f64>, findings: &mut Findings) {
    let chart =
        |title| Chart::new(title, "Test head", Metric::EXACT.to_string()).y_range(0.0, 100.0);
    let line = |set, nodes| by_head(accuracy(&in_table_1(set, nodes)));
    let mut figure_5 = chart("Figure 5. Size of the training set, with 200 nodes");
    for (set, label) in SETS.into_iter().zip(sounds) {
        figure_5 = figure_5.line(label, line(set, 200));
    }
    let mut figure_6 = chart("Figure 6. Nodes in each hidden layer, with the smaller training set");
    for (nodes, _) in published::TABLE_1 {
        figure_6 = figure_6.line(format!("{nodes} nodes"), line(SETS[0], nodes));
    }
    findings.report.plot(&figure_5).plot(&figure_6);
}
