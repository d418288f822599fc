//! The results as Markdown.

use crate::{
    harness::{Case, Rival},
    measure::{Clock, Measurement},
};
use anyhow::{Context, Result};
use std::{fs, io::Write, path::Path};

const END: &str = "<!-- end -->";

pub(crate) struct Line<'a> {
    pub(crate) case: &'a Case,
    pub(crate) ours: Measurement,
    pub(crate) rival: Measurement,
}

impl Line<'_> {
    /// How many times as fast ours is or, for growth, how many times as long it takes.
    pub(crate) fn ratio(&self) -> f64 {
        let speed_up = self.rival.seconds / self.ours.seconds;
        if self.case.rival == Rival::UsualSize { speed_up.recip() } else { speed_up }
    }

    fn markdown(&self) -> String {
        let (ratio, is_growth) = (self.ratio(), self.case.rival == Rival::UsualSize);
        let misses = |target| if is_growth { ratio > target } else { ratio < target };
        let target = match self.case.target {
            Some(target) if misses(target) => format!("{}x, **missed**", digits(target)),
            Some(target) => format!("{}x", digits(target)),
            None => String::new(),
        };
        let peer = match self.case.rival {
            Rival::Peer(peer) => format!(" {peer} |"),
            Rival::OneThread | Rival::UsualSize => String::new(),
        };
        let (label, ratio, rival, ours) =
            (&self.case.label, digits(ratio), cost(self.rival), cost(self.ours));
        format!("| {label} |{peer} {rival} | {ours} | **{ratio}x** | {target} |\n")
    }
}

pub(crate) struct Table {
    /// In a page, the table stands between `<!-- NAME -->` and [`END`].
    name: &'static str,
    pub(crate) markdown: String,
}

/// A table for each kind of rival that has lines.
pub(crate) fn render(lines: &[Line<'_>], clock: Clock, versions: &str) -> Vec<Table> {
    let time = if clock == Clock::Cpu { "CPU time" } else { "Elapsed time" };
    let heading = |rival: Rival| match rival {
        Rival::Peer(_) => {
            let columns = "| Work | Peer | Peer's time | Ours | Ratio | Target |";
            ("peers", format!("{time}; {versions}.\n\n{columns}\n|---|---|--:|--:|--:|---|\n"))
        }
        Rival::OneThread => ("threads", five_columns(time, "One thread | Two | Ratio | Target")),
        Rival::UsualSize => ("growth", five_columns(time, "Usual | Tenfold | Ratio | At most")),
    };
    let mut tables: Vec<Table> = Vec::new();
    for line in lines {
        let (name, markdown) = heading(line.case.rival);
        let index = tables.iter().position(|table| table.name == name).unwrap_or_else(|| {
            tables.push(Table { name, markdown });
            tables.len() - 1
        });
        tables[index].markdown += &line.markdown();
    }
    tables
}

fn five_columns(time: &str, last_four: &str) -> String {
    format!("{time}.\n\n| Work | {last_four} |\n|---|--:|--:|--:|---|\n")
}

/// Replaces what stands between each table's markers in `page`.
pub(crate) fn update(page: &Path, tables: &[Table]) -> Result<()> {
    let mut text =
        fs::read_to_string(page).with_context(|| format!("cannot read {}", page.display()))?;
    for Table { name, markdown } in tables {
        let start = format!("<!-- {name} -->");
        let parts =
            text.split_once(&start).and_then(|(head, rest)| Some((head, rest.split_once(END)?.1)));
        let (head, tail) = parts.with_context(|| format!("{} lacks {start}", page.display()))?;
        text = format!("{head}{start}\n\n{markdown}\n{END}{tail}");
    }
    Ok(binloc::write_atomically(page, |file| file.write_all(text.as_bytes()))?)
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
