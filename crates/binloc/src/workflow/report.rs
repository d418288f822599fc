//! The results in words: as text, and as a page.

use super::{Comparison, Outcome, Results, Role, TrainingHeads};
use crate::eval::{BarChart, Report, Table};
use std::fmt;

impl Results {
    /// Whether clustering paid off, in one sentence; `None` if nothing was compared.
    pub fn verdict(&self) -> Option<String> {
        let judgement = match self.better_than_chance? {
            true => "better than chance",
            false => "no better than chance",
        };
        Some(format!(
            "The centres are {judgement}. They lead as many random heads by {:.1} points of accuracy.",
            self.advantage?
        ))
    }

    /// What a reader must know to judge the figures.
    fn caveats(&self) -> impl Iterator<Item = &'static str> {
        let caveats = [
            (self.simulated, "These results are on simulated data."),
            (
                self.held_out.is_empty(),
                "No head was held out, so the test heads helped to choose the centres.",
            ),
            (
                !self.speakers_unseen,
                "The speech has one speaker, so the test clips are unseen but their speaker is not.",
            ),
        ];
        caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat))
    }

    fn summary(&self) -> String {
        format!(
            "Recipe {}, seed {}. Models of one head score {:.1} % on that head (matched). Retrained on {}.",
            self.recipe,
            self.seed.0,
            self.matched_accuracy.value,
            self.centres.join(", ")
        )
    }

    fn columns(&self) -> [String; 4] {
        let [accuracy, error] = [self.accuracy_metric, self.error_metric].map(|m| m.to_string());
        ["Trained on".into(), "Tested on".into(), accuracy, error]
    }

    /// Unseen heads first, then matched ones.
    fn rows(&self) -> Vec<[String; 4]> {
        let unseen = self.comparisons.iter().map(|c| (c, Role::Unseen, c.unseen));
        let matched = self.comparisons.iter().map(|c| (c, Role::Matched, c.matched));
        let rows = unseen.chain(matched).filter_map(|(comparison, role, figures)| {
            let figures = figures?;
            Some([
                comparison.label(),
                format!("{} {role}", figures.heads),
                format!("{:.1}", figures.accuracy),
                format!("{:.2}", figures.mean_error),
            ])
        });
        rows.collect()
    }
}

impl Comparison {
    fn label(&self) -> String {
        let (heads, draws) = (self.draws.first().map_or(0, Vec::len), self.draws.len());
        match self.trained_on {
            TrainingHeads::Centres => format!("centres ({heads})"),
            TrainingHeads::One => format!("one head, mean of {draws}"),
            TrainingHeads::Random => format!("random heads ({heads}), mean of {draws}"),
            TrainingHeads::All => format!("all heads ({heads})"),
        }
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.summary())?;
        for [trained_on, tested_on, accuracy, error] in
            [self.columns()].into_iter().chain(self.rows())
        {
            writeln!(f, "{trained_on:30}{tested_on:13}{accuracy:30}{error}")?;
        }
        write!(f, "\nBrackets hold 95 % intervals, resampled over heads.")?;
        self.verdict().iter().try_for_each(|verdict| write!(f, "\n{verdict}"))?;
        self.caveats().try_for_each(|caveat| write!(f, "\n{caveat}"))
    }
}

impl Outcome {
    /// The comparison, the similarity matrix ordered by cluster, the clusters, the result on each
    /// head and the confusions, as one page.
    pub fn report(&self) -> Report {
        let results = &self.results;
        let simulated = if results.simulated { " (simulated)" } else { "" };
        let mut report =
            Report::new(format!("Clustering and retraining: {}{simulated}", results.recipe));
        report.paragraph(results.summary());
        for note in results.verdict().into_iter().chain(results.caveats().map(String::from)) {
            report.note(note);
        }
        self.add_comparison(&mut report);
        self.add_clusters(&mut report);
        self.add_heads(&mut report);
        report
    }

    fn add_comparison(&self, report: &mut Report) {
        let results = &self.results;
        let caption = "Means over heads, with 95 % intervals resampled over heads";
        let mut table = Table::new(caption, results.columns());
        for row in results.rows() {
            table.row(row);
        }
        report.heading("Comparison").table(&table);
        let unseen =
            results.comparisons.iter().filter_map(|c| Some((c.label(), c.unseen?.accuracy)));
        let (labels, accuracies): (Vec<_>, Vec<_>) = unseen.unzip();
        if labels.len() > 1 {
            let metric = results.accuracy_metric.to_string();
            let chart = BarChart::new("On unseen heads", "Trained on", metric, labels);
            report.plot(&chart.series("", accuracies));
        }
    }

    fn add_clusters(&self, report: &mut Report) {
        let (names, clusters) = (self.similarity.names(), &self.clusters);
        let caption = match clusters.silhouette {
            Some(silhouette) => format!("Clusters, with a mean silhouette of {silhouette:.3}"),
            None => "The only cluster".to_owned(),
        };
        let mut table = Table::new(caption, ["Centre", "Heads", "Members"]);
        for (cluster, &exemplar) in clusters.exemplars.iter().enumerate() {
            let members =
                names.iter().zip(&clusters.labels).filter(|(_, label)| **label == cluster);
            let members: Vec<&str> = members.map(|(name, _)| name.as_str()).collect();
            table.row([names[exemplar].clone(), members.len().to_string(), members.join(", ")]);
        }
        let map =
            self.similarity.heat_map("Similarity, ordered by cluster", Some(&clusters.labels));
        report.heading("Clusters").plot(&map).table(&table);
        if !clusters.converged {
            report.note("Affinity propagation did not converge. These are its last clusters.");
        }
    }

    fn add_heads(&self, report: &mut Report) {
        let [_, _, accuracy, error] = self.results.columns();
        let columns = ["Head".to_owned(), "Role".to_owned(), accuracy, error];
        let mut table = Table::new("The retrained model on each head", columns);
        for result in &self.results.heads {
            let figures = [format!("{:.1}", result.accuracy), format!("{:.2}", result.mean_error)];
            table.row([result.head.clone(), result.role.to_string()].into_iter().chain(figures));
        }
        report.heading("The retrained model");
        for (angle, confusion) in &self.confusions {
            report.plot(
                &confusion.heat_map(format!("Confusion of the {angle} angle on unseen heads")),
            );
        }
        report.table(&table);
    }
}
