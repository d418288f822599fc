//! Our figures beside the paper's, as a report and as JSON.

use crate::{Figure, Paper, Results, Scale, lab::Lab};
use binloc::{
    Clusters, Error, Model,
    cluster::Clustering,
    eval::{Estimate, HeatMap, Report, Similarity, Table},
    recipe::Signals,
    train::write_json,
};
use std::{collections::BTreeMap, path::Path};

/// What a paper's three stages make.
pub(crate) struct Stages {
    pub(crate) similarity: Similarity,
    pub(crate) clustering: Clustering,
    /// Trained on the paper's centres.
    pub(crate) model: Model,
}

/// Results and their report, in the making.
pub(crate) struct Findings {
    results: Results,
    pub(crate) report: Report,
}

impl Findings {
    pub(crate) fn new(paper: Paper, scale: Scale, lab: &Lab<'_>) -> Self {
        let mut report = Report::new(match paper {
            Paper::Wang2020 => "Wang et al. 2020, reproduced",
            Paper::Odwyer2022 => "O'Dwyer and Boland 2022, reproduced",
        });
        let (first, last) = (lab.heads[0].name(), lab.heads[lab.heads.len() - 1].name());
        report.paragraph(format!(
            "Tables and figures have the paper's numbers, and so have the heads: 1 is {first} and {} \
             is {last}. Every test signal is rendered from one of {} sentences whose speakers were \
             kept out of training. Brackets and whiskers hold 95 % confidence intervals, resampled \
             over the test heads. As in the paper, the test heads take part in the clustering that \
             chooses the training heads.",
            lab.heads.len(),
            lab.speech.test.len(),
        ));
        let results = Results {
            paper,
            scale,
            seed: lab.seed,
            notes: Vec::new(),
            paper_centres: Vec::new(),
            found_centres: Vec::new(),
            figures: BTreeMap::new(),
        };
        let mut findings = Self { results, report };
        if !(first.contains("003") && last.contains("165")) {
            findings.note(
                "The heads are not named as CIPIC's are. Unless they are CIPIC's, in its order, the \
                 paper's figures and centres do not apply to them.",
            );
        }
        findings
    }

    /// States a reduction or an omission.
    pub(crate) fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.report.note(&text);
        self.results.notes.push(text);
    }

    /// The mean of one value per head, with its interval.
    pub(crate) fn estimate(&self, per_head: &[f64]) -> Estimate {
        Estimate::over_heads(per_head, self.results.seed.named("intervals"))
    }

    /// Keeps the mean of one value per head under `name`, and gives it.
    pub(crate) fn record(&mut self, name: &str, per_head: &[f64], paper: Option<f64>) -> Estimate {
        let estimate = self.estimate(per_head);
        let figure = Figure { value: estimate.value, paper, ci95: estimate.ci95 };
        self.results.figures.insert(name.to_owned(), figure);
        estimate
    }

    /// As [`record`](Self::record), but gives two cells of a table: ours and the paper's.
    pub(crate) fn cells(
        &mut self,
        name: &str,
        per_head: &[f64],
        paper: Option<f64>,
    ) -> Vec<String> {
        let ours = self.record(name, per_head, paper);
        let is_count = ours.ci95.is_none() && ours.value.fract() == 0.0;
        let digits = if is_count {
            0
        } else if ours.value.abs() < 1.0 {
            4
        } else {
            2
        };
        vec![format!("{ours:.digits$}"), paper.map(|value| value.to_string()).unwrap_or_default()]
    }

    /// Adds a table of figures that the paper gives in its text.
    pub(crate) fn facts(&mut self, caption: &str, facts: &[Fact<'_>]) {
        let mut table = Table::new(caption, ["", "Ours", "Paper"]);
        for &Fact { name, label, per_head, paper } in facts {
            table.row(labelled(label, self.cells(name, per_head, paper)));
        }
        self.report.table(&table);
    }

    /// Adds a table of our clusters and of the paper's, given as centres with their members.
    pub(crate) fn clusters(&mut self, title: &str, stages: &Stages, paper: &[(usize, &[usize])]) {
        let Stages { similarity, clustering, .. } = stages;
        let mut table = Table::new(title, ["Whose", "Centre", "Size", "Heads"]);
        let mut row = |whose: &str, centre: usize, members: &[usize]| {
            table.row([whose.into(), centre.to_string(), members.len().to_string(), list(members)]);
        };
        for (cluster, centre) in clustering.exemplars.iter().enumerate() {
            row("Ours", centre + 1, &numbers(clustering.members(cluster)));
        }
        paper.iter().for_each(|&(centre, members)| row("Paper", centre, members));
        let title = "The similarity of heads, ordered by our clusters";
        self.report.table(&table).plot(&similarity.heat_map(title, Some(&clustering.labels)));
    }

    /// Writes every file of the run; the results last, so that they mark it as finished.
    pub(crate) fn write(mut self, stages: &Stages, folder: &Path) -> Result<Results, Error> {
        let Stages { similarity, clustering, model } = stages;
        let name = |&head: &usize| similarity.names()[head].clone();
        self.results.paper_centres = model.heads().to_vec();
        self.results.found_centres = clustering.exemplars.iter().map(name).collect();
        model.save(folder.join("model.safetensors"))?;
        similarity.write(folder.join("similarity.csv"))?;
        write_json(
            &folder.join("clusters.json"),
            &Clusters::new(clustering, similarity.values())?,
        )?;
        self.report.write(folder.join("report.html"))?;
        write_json(&folder.join("results.json"), &self.results)?;
        Ok(self.results)
    }
}

/// A row of [`Findings::facts`].
#[derive(Clone, Copy)]
pub(crate) struct Fact<'a> {
    name: &'a str,
    label: &'a str,
    per_head: &'a [f64],
    paper: Option<f64>,
}

pub(crate) fn fact<'a>(
    name: &'a str,
    label: &'a str,
    per_head: &'a [f64],
    paper: impl Into<Option<f64>>,
) -> Fact<'a> {
    Fact { name, label, per_head, paper: paper.into() }
}

/// The row of a table that starts with `label`.
pub(crate) fn labelled(label: impl ToString, cells: Vec<String>) -> Vec<String> {
    [vec![label.to_string()], cells].concat()
}

/// The numbers that the papers give the heads with these indices.
pub(crate) fn numbers(heads: impl IntoIterator<Item = usize>) -> Vec<usize> {
    heads.into_iter().map(|head| head + 1).collect()
}

pub(crate) fn list(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
}

/// Points of a line over the heads' numbers.
pub(crate) fn by_head(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = (f64, f64)> {
    (1..).map(f64::from).zip(values)
}

/// A similarity matrix in the order, and with the numbers, of the papers.
pub(crate) fn numbered_heat_map(title: &str, similarity: &Similarity) -> HeatMap {
    let numbers = || 1..=similarity.names().len();
    let heat_map = similarity.heat_map(title, None);
    heat_map.rows("Tested on head", numbers()).columns("Trained on head", numbers())
}

/// Signals in words.
pub(crate) fn describe(signals: &Signals) -> String {
    let count = signals.per_direction;
    let plural = if count == 1 { "" } else { "s" };
    match signals.seconds {
        Some(seconds) => format!("{count} excerpt{plural} of {seconds} s"),
        None => format!("{count} whole sentence{plural}"),
    }
}
