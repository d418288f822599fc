//! Times binloc beside its Python peers, checks that their outputs agree, and prints the ratios.

#[path = "../harness/mod.rs"]
mod harness;
mod measure;
mod peer;
#[path = "../rows/mod.rs"]
mod rows;
mod table;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use harness::{Case, Inputs, Rival};
use measure::{Clock, Contender, Measurement, Ours};
use peer::Python;
use std::path::PathBuf;

/// Times binloc beside its Python peers, checks that their outputs agree, and prints the ratios.
#[derive(Parser)]
struct Arguments {
    /// Run only the cases whose names contain one of these
    names: Vec<String>,
    /// List the cases instead of running them
    #[arg(long)]
    list: bool,
    /// Compare CPU time instead of elapsed time, for a machine under load; leaves out the
    /// two-thread cases
    #[arg(long)]
    cpu_time: bool,
    /// A Python with the packages of benches/peers/requirements.txt
    #[arg(long, env = "PYTHON", default_value = "python3")]
    python: PathBuf,
    /// Also replace the tables that were measured in this Markdown file, between their markers
    #[arg(long, value_name = "FILE")]
    update: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    fn selects(&self, case: &Case) -> bool {
        let named = self.names.is_empty() || self.names.iter().any(|name| case.name.contains(name));
        named && !(self.cpu_time && case.rival == Rival::OneThread)
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let cases: Vec<Case> = rows::all().into_iter().filter(|case| arguments.selects(case)).collect();
    ensure!(!cases.is_empty(), "no case matches {:?}; --list shows them", arguments.names);
    if arguments.list {
        cases.iter().for_each(|case| println!("{:32}{}", case.name, case.label));
        return Ok(());
    }
    let clock = if arguments.cpu_time { Clock::Cpu } else { Clock::Elapsed };
    let mut python = Python::start(&arguments.python)?;
    let (mut results, mut failures) = (Vec::new(), 0);
    for case in &cases {
        match compare(case, &mut python, clock) {
            Ok([ours, rival]) => {
                let line = table::Line { case, ours, rival };
                eprintln!("{:32}{:.2}x", case.name, line.ratio());
                results.push(line);
            }
            Err(error) => {
                eprintln!("{:32}failed: {error:#}", case.name);
                failures += 1;
            }
        }
    }
    let tables = table::render(&results, clock, &python.versions()?);
    tables.iter().for_each(|table| println!("{}", table.markdown));
    ensure!(failures == 0, "{failures} of {} cases failed", cases.len());
    arguments.update.map_or(Ok(()), |page| table::update(&page, &tables))
}

/// Measures ours and its rival.
fn compare(case: &Case, python: &mut Python, clock: Clock) -> Result<[Measurement; 2]> {
    let mut inputs = Inputs::new()?;
    match case.rival {
        Rival::Peer(_) => {
            let mut ours = Ours::prepare(case, &mut inputs, 1, clock)?;
            let row = case.name.split('/').next().context("a case has no name")?;
            let mut peer = python.prepare(row, &inputs, clock)?;
            measure::race([&mut ours as &mut dyn Contender, &mut peer], case)
        }
        Rival::OneThread => {
            let mut other_inputs = Inputs::new()?;
            let mut two = Ours::prepare(case, &mut inputs, 2, clock)?;
            let mut one = Ours::prepare(case, &mut other_inputs, 1, clock)?;
            measure::race([&mut two, &mut one], case)
        }
        Rival::UsualSize => {
            let mut more_inputs = Inputs { scale: 10, ..Inputs::new()? };
            let mut tenfold = Ours::prepare(case, &mut more_inputs, 1, clock)?;
            let mut usual = Ours::prepare(case, &mut inputs, 1, clock)?;
            measure::race([&mut tenfold, &mut usual], case)
        }
    }
}
