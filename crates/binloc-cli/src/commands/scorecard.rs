//! `binloc scorecard`: a model's figures beside the targets of the pretrained one.

use crate::{
    arguments::{Compute, load_model},
    print, progress,
};
use anyhow::{Context, Result, ensure};
use binloc_papers::scorecard::{Row, Score, Scorecard, TestData};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use std::{io, num::NonZeroUsize, path::PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder with hrtf/cipic, hrtf/ari, rooms/surrey, speech/tsp and sounds/esc10
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A model file [default: the pretrained model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Run only these rows
    #[arg(long, value_name = "ROW,...", value_delimiter = ',', value_parser = row())]
    only: Vec<&'static Row>,
    /// Run only one trial in N, for a rough look
    #[arg(long, value_name = "N", default_value = "1")]
    thin: NonZeroUsize,
    /// How many of CIPIC's nine test heads adapt-hrtf and adapt-withheld adapt to
    #[arg(long, value_name = "N", default_value = "1")]
    adapted_heads: NonZeroUsize,
    /// Print a line of JSON per row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: Compute,
}

fn row() -> impl TypedValueParser<Value = &'static Row> {
    let names = PossibleValuesParser::new(Row::ALL.iter().map(|row| row.name));
    names.map(|name| Row::named(&name).expect("only the rows' names are possible"))
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    let model = load_model(args.model.as_deref())?;
    let data = TestData::read(&args.data)?;
    let card = Scorecard::new(model, &data)?.seed(seed).progress(progress::bars());
    let card = card.thinning(args.thin).adapted_heads(args.adapted_heads);
    let matched = Vec::from_iter(card.matched());
    if !matched.is_empty() {
        print::note(format_args!("Matched: the model was trained on {}.", matched.join(", ")));
    }

    let rows = if args.only.is_empty() { Row::ALL.iter().collect() } else { args.only };
    let mut failures = 0;
    for row in &rows {
        let Row { name, method, .. } = row;
        match card.measure(row).context(*name) {
            Ok(scores) if args.json => print::json(
                &json!({"row": name, "method": method, "matched": matched, "figures": scores}),
            )?,
            Ok(scores) => {
                let label = if matched.is_empty() { "" } else { " (matched)" };
                print::line(format_args!("{name}{label}: {method}"))?;
                scores.iter().try_for_each(show)?;
                print::line("")?;
            }
            Err(error) => {
                print::error(&error);
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} of {} rows could not be measured", rows.len());
    Ok(())
}

fn show(score: &Score) -> io::Result<()> {
    let Score { condition, quantity, estimate, trials, .. } = score;
    let label = match condition.is_empty() {
        true => (*quantity).to_owned(),
        false => format!("{quantity}, {condition}"),
    };
    let interval = estimate.ci95.map(|[low, high]| format!("({low:.2} to {high:.2})"));
    let verdict = if score.met == Some(true) { "met" } else { "MISSED" };
    let target = score.target.map(|target| format!("{target}: {verdict}"));
    let [interval, target] = [interval, target].map(Option::unwrap_or_default);
    let line = format!("  {label:49}{:7.2} {interval:19}n={trials:<6}{target}", estimate.value);
    print::line(line.trim_end())
}
