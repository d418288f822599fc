//! Four methods on three planes, each trained on one head at a time: figures 2 to 5.

use super::{LATERAL, Method, POLAR, Plan, SAMPLE_RATE, published};
use crate::{
    findings::{Findings, fact, labelled, numbered_heat_map},
    lab::{Lab, Trained},
    scores::{Condition, Scores},
};
use binloc::{
    Error,
    eval::{BarChart, Metric, Similarity, Table},
    recipe::Directions,
};
use ndarray::Array2;

pub(super) struct Plane {
    name: &'static str,
    figure: usize,
    pub(super) directions: Directions,
    metric: Metric,
}

/// The planes that only compare methods.
pub(super) const PLANES: [Plane; 2] = [
    Plane { name: "horizontal", figure: 2, directions: Directions::Horizon, metric: LATERAL },
    Plane { name: "median", figure: 3, directions: Directions::Sagittal(0.0), metric: POLAR },
];

/// The plane on which heads are compared as well. CIPIC's +45° is on the right.
pub(super) const SAGITTAL: Plane =
    Plane { name: "sagittal", figure: 4, directions: Directions::Sagittal(-45.0), metric: POLAR };

impl Plane {
    /// The accuracy of every method, trained on every head, on every head.
    pub(super) fn measure(&self, lab: &Lab<'_>, plan: &Plan) -> Result<Scores<f64>, Error> {
        let lab = lab.section(self.name);
        let recipe =
            |&method: &Method| Ok((method.key(), plan.on_plane(method, &self.directions, 1)?));
        let recipes = plan.methods().iter().map(recipe).collect::<Result<Vec<_>, Error>>()?;
        let task = format!("Training on the {} plane", self.name);
        self.test(&lab, plan, &lab.train_on_each_head(&task, &recipes)?)
    }

    pub(super) fn test(
        &self,
        lab: &Lab<'_>,
        plan: &Plan,
        trained: &[Trained],
    ) -> Result<Scores<f64>, Error> {
        let stimuli = lab.test_stimuli(&plan.planes.data.test, SAMPLE_RATE)?;
        let task = format!("Testing on the {} plane", self.name);
        lab.test(&task, trained, (&self.directions.grid()?, &stimuli), |t| self.metric.of(t))
    }

    pub(super) fn present(&self, plan: &Plan, scores: &Scores<f64>, findings: &mut Findings) {
        let is_printed = |method| self.figure == SAGITTAL.figure && method == Method::Network;
        let row = |&method: &Method| Row {
            key: method.key(),
            label: method.label(),
            per_head: Condition::BOTH.map(|c| scores.per_head(method.key(), c, |&value| value)),
            paper: is_printed(method).then_some(published::SAGITTAL_SINGLE),
        };
        let rows: Vec<Row> = plan.methods().iter().map(row).collect();
        compare(self.figure, &format!("The {} plane", self.name), self.metric, &rows, findings);
    }
}

/// A model's figures, matched and mismatched.
pub(super) struct Row {
    pub(super) key: &'static str,
    pub(super) label: &'static str,
    pub(super) per_head: [Vec<f64>; 2],
    pub(super) paper: Option<[f64; 2]>,
}

/// Adds the bars and the table of a figure that sets matched against mismatched.
pub(super) fn compare(
    figure: usize,
    title: &str,
    metric: Metric,
    rows: &[Row],
    findings: &mut Findings,
) {
    let title = format!("Figure {figure}. {title}");
    let conditions = Condition::BOTH.map(Condition::name);
    let mut chart = BarChart::new(title, "Test heads", metric.to_string(), conditions);
    let mut table = Table::new(metric.to_string(), ["", "Matched", "Paper", "Mismatched", "Paper"]);
    for Row { key, label, per_head, paper } in rows {
        chart = chart.series(*label, per_head.iter().map(|values| findings.estimate(values)));
        let cells = (0..2).flat_map(|i| {
            let name = format!("figure{figure}.{key}.{}", conditions[i]);
            findings.cells(&name, &per_head[i], paper.map(|paper| paper[i]))
        });
        table.row(labelled(label, cells.collect()));
    }
    findings.report.plot(&chart).table(&table);
}

pub(super) fn similarity(
    lab: &Lab<'_>,
    scores: &Scores<f64>,
    method: Method,
) -> Result<Similarity, Error> {
    let columns: Vec<_> = scores.family(method.key()).map(|(_, column)| column).collect();
    let shape = (lab.heads.len(), columns.len());
    let values = Array2::from_shape_fn(shape, |(tested, trained)| columns[trained][tested] / 100.0);
    Ok(Similarity::new(lab.heads.iter().map(|head| head.name().to_owned()).collect(), values)?)
}

pub(super) fn figure_5(
    lab: &Lab<'_>,
    plan: &Plan,
    sagittal: &Scores<f64>,
    findings: &mut Findings,
) -> Result<(), Error> {
    let heat_map = |&method: &Method| {
        let title = format!("Figure 5. {}", method.label());
        Ok(numbered_heat_map(&title, &similarity(lab, sagittal, method)?))
    };
    let heat_maps = plan.methods().iter().map(heat_map).collect::<Result<Vec<_>, Error>>()?;
    findings.report.heading("Similarity on the sagittal plane").plots(&heat_maps);

    let network = similarity(lab, sagittal, Method::Network)?;
    let cell = |trained, tested| [100.0 * network.values()[[lab.head(tested), lab.head(trained)]]];
    findings.facts(
        "The network on one KEMAR with two pairs of ears (%)",
        &[
            fact("figure5.head45_on_head12", "Trained on 45, tested on 12", &cell(45, 12), 86.3),
            fact("figure5.head12_on_head45", "Trained on 12, tested on 45", &cell(12, 45), 83.6),
        ],
    );
    Ok(())
}
