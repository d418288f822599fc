//! The similarity of heads and their clusters: figures 7 and 8, and tables 3 and 4.

use super::published;
use crate::{
    findings::{Findings, Stages, by_head, fact, labelled, numbered_heat_map},
    lab::Lab,
};
use binloc::eval::{Chart, Table};
use ndarray::{Array2, ArrayView2};

/// A centre's index, and those of its cluster's members.
type Cluster = (usize, Vec<usize>);

pub(super) fn present(lab: &Lab<'_>, stages: &Stages, findings: &mut Findings) {
    let accuracy: Array2<f64> = &stages.similarity.values() * 100.0;
    let column = |number| by_head(accuracy.column(lab.head(number)).to_vec());
    let figure_7 = Chart::new("Figure 7. Two similar heads", "Test head", "Exact answers (%)")
        .line("Trained on head 1", column(1))
        .line("Trained on head 10", column(10))
        .y_range(0.0, 100.0);
    let figure_8 = numbered_heat_map("Figure 8. The similarity of heads", &stages.similarity);
    findings.report.heading("Similarity").plot(&figure_7).plot(&figure_8);

    let cell = |trained, tested| [accuracy[[lab.head(tested), lab.head(trained)]]];
    let lowest = [accuracy.fold(100.0, |lowest, &cell| cell.min(lowest))];
    findings.facts(
        "Cells of figure 8 (%)",
        &[
            fact("figure8.matched", "Matched", &accuracy.diag().to_vec(), 100.0),
            fact("figure8.head21_on_head12", "Trained on 21, tested on 12", &cell(21, 12), 100.0),
            fact("figure8.head6_on_head27", "Trained on 6, tested on 27", &cell(6, 27), 2.64),
            fact("figure8.lowest", "The lowest", &lowest, 2.64),
        ],
    );
    clusters(lab, stages, accuracy.view(), findings);
}

fn clusters(
    lab: &Lab<'_>,
    stages: &Stages,
    accuracy: ArrayView2<'_, f64>,
    findings: &mut Findings,
) {
    let clustering = &stages.clustering;
    findings.report.heading("Clusters");
    if !clustering.converged {
        findings.note("Affinity propagation did not converge: our clusters are its last ones.");
    }
    findings.record("table3.clusters", &[clustering.exemplars.len() as f64], Some(7.0));
    findings.clusters("Table 3. Clusters at the median preference", stages, &published::CLUSTERS);

    let theirs = published::CLUSTERS.map(|(centre, all)| (lab.head(centre), lab.numbered(all)));
    let ours = clustering.exemplars.iter().enumerate();
    let ours: Vec<_> = ours.map(|(i, &centre)| (centre, clustering.members(i).collect())).collect();
    let measured = |clusters: &[Cluster], row: usize, column: usize| -> Vec<f64> {
        clusters[row].1.iter().map(|&head| accuracy[[head, clusters[column].0]]).collect()
    };
    let caption = "Table 4. Exact answers (%) of each centre's network on each of the paper's \
                   clusters, whose centres are matched";
    let remeasured = table_4(caption, &theirs, |row, column| {
        let name = format!("table4.cluster{}.head{}", row + 1, published::centres()[column]);
        let paper = Some(published::TABLE_4[row][column]);
        format!("{:.0}", findings.record(&name, &measured(&theirs, row, column), paper))
    });
    let printed = table_4("Table 4 as the paper prints it", &theirs, |row, column| {
        format!("{:.2}", published::TABLE_4[row][column])
    });
    let found = table_4("Table 4 for our clusters", &ours, |row, column| {
        format!("{:.0}", findings.estimate(&measured(&ours, row, column)))
    });
    findings.report.table(&remeasured).table(&printed).table(&found);
}

fn table_4(
    caption: &str,
    clusters: &[Cluster],
    mut cell: impl FnMut(usize, usize) -> String,
) -> Table {
    let centres = clusters.iter().map(|(centre, _)| format!("Head {}", centre + 1));
    let mut table = Table::new(caption, labelled("Cluster", centres.collect()));
    for row in 0..clusters.len() {
        table.row(labelled(row + 1, (0..clusters.len()).map(|column| cell(row, column)).collect()));
    }
    table
}
