//! The results as Markdown.

use crate::{
    harness::{Case, Rival},
    measure::{Clock, Measurement},
};
use anyhow::{Context, Result};
use std::{fs, io::Write, path::Path};

const START: &str = "<!-- tables -->\n";
const END: &str = "<!-- end of tables -->";

pub(crate) struct Line<'a> {
    pub(crate) case: &'a Case,
    pub(crate) ours: Measurement,
    pub(crate) rival: Measurement,
}

impl Line<'_> {
    fn markdown(&self) -> String {
        let ratio = self.rival.seconds / self.ours.seconds;
        let target = match self.case.target {
            Some(target) if ratio < target => format!("{}x, **missed**", digits(target)),
            Some(target) => format!("{}x", digits(target)),
            None => String::new(),
        };
        let peer = match self.case.rival {
            Rival::Peer(peer) => format!(" {peer} |"),
            Rival::OneThread => String::new(),
        };
        let (label, ratio, rival, ours) =
            (&self.case.label, digits(ratio), cost(self.rival), cost(self.ours));
        format!("| {label} |{peer} {rival} | {ours} | **{ratio}x** | {target} |\n")
    }
}

/// One table for the peers and one for the second thread, each if it has lines.
pub(crate) fn render(lines: &[Line<'_>], clock: Clock, versions: &str) -> String {
    let time = if clock == Clock::Cpu { "CPU time" } else { "elapsed time" };
    let against_peers = format!(
        "One thread, {time}; {versions}.\n\n\
         | Work | Peer | Peer's time | Ours | Ratio | Target |\n|---|---|--:|--:|--:|---|\n"
    );
    let scaling = "| Work | One thread | Two | Ratio | Target |\n|---|--:|--:|--:|---|\n";
    let table = |header: &str, scaling: bool| {
        let lines = lines.iter().filter(|line| (line.case.rival == Rival::OneThread) == scaling);
        let body: String = lines.map(Line::markdown).collect();
        if body.is_empty() { body } else { format!("{header}{body}\n") }
    };
    table(&against_peers, false) + &table(scaling, true)
}

/// Replaces what stands between the markers of `page`.
pub(crate) fn update(page: &Path, tables: &str) -> Result<()> {
    let text =
        fs::read_to_string(page).with_context(|| format!("cannot read {}", page.display()))?;
    let parts =
        text.split_once(START).and_then(|(head, rest)| Some((head, rest.split_once(END)?.1)));
    let (head, tail) = parts.with_context(|| format!("{} lacks the markers", page.display()))?;
    Ok(binloc::write_atomically(page, |file| write!(file, "{head}{START}\n{tables}{END}{tail}"))?)
}

fn cost(measurement: Measurement) -> String {
    let time = match measurement.seconds {
        seconds @ 1.0.. => format!("{} s", digits(seconds)),
        seconds @ 1e-3.. => format!("{} ms", digits(seconds * 1e3)),
        seconds => format!("{} µs", digits(seconds * 1e6)),
    };
    match measurement.bytes {
        Some(bytes) => format!("{time}, {} MB", digits(bytes / 1e6)),
        None => time,
    }
}

/// Up to three significant digits.
fn digits(value: f64) -> String {
    let scale = match value {
        100.0.. => 1.0,
        10.0.. => 10.0,
        _ => 100.0,
    };
    ((value * scale).round() / scale).to_string()
}
