//! What a reproduction found.

use crate::{Paper, Scale};
use binloc::{Seed, eval::Estimate};
use serde::Serialize;
use std::{collections::BTreeMap, fmt};

/// One of our figures. Accuracies are in percent and errors in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// What we measured.
    pub value: f64,
    /// What the paper prints, if it prints a number.
    pub paper: Option<f64>,
    /// Our 95 % confidence interval, resampled over the test heads, if there are several.
    pub ci95: Option<[f64; 2]>,
}

/// What a reproduction found: the content of `results.json`. It displays as a table of the paper's
/// main figures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The paper.
    pub paper: Paper,
    /// The scale.
    pub scale: Scale,
    /// The seed.
    pub seed: Seed,
    /// What was reduced or left out.
    pub notes: Vec<String>,
    /// The names of the heads that the paper took as centres.
    pub paper_centres: Vec<String>,
    /// The names of those that we found.
    pub found_centres: Vec<String>,
    /// By names such as `table5.proposed.accuracy`.
    pub figures: BTreeMap<String, Figure>,
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_main = |name: &str| match self.paper {
            Paper::Wang2020 => name.starts_with("table5."),
            Paper::Odwyer2022 => name.ends_with(".mismatched.clean"),
        };
        writeln!(f, "{:36}{:26}Paper", "On unseen heads", "Ours (95 % interval)")?;
        for (name, figure) in self.figures.iter().filter(|(name, _)| is_main(name)) {
            let ours = format!("{:.2}", Estimate { value: figure.value, ci95: figure.ci95 });
            let paper = figure.paper.map_or("-".into(), |value| format!("{value:.2}"));
            writeln!(f, "{name:36}{ours:26}{paper}")?;
        }
        write!(f, "\nThe paper's centres: {}", self.paper_centres.join(", "))?;
        write!(f, "\nOur centres: {}", self.found_centres.join(", "))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
