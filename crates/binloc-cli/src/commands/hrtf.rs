//! `binloc hrtf`: describe, audit or convert heads.

use crate::{
    arguments::Compute,
    datasets,
    overwriting::{ensure_replaceable, ensure_spared},
    print,
};
use anyhow::{Context, Result, ensure};
use binloc::{
    Direction, Head,
    audio::Resample,
    hrtf::{self, Finding, Pattern, Reader},
};
use serde::Serialize;
use std::{fmt, fs, path::PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Describe heads: measurements, taps, sample rate and coverage
    Info(Listing),
    /// Look for reversed ears, missing delays, bad responses, turned heads and the same head twice
    Check(Listing),
    /// Write heads as SOFA
    Convert(Conversion),
}

#[derive(clap::Args)]
struct Listing {
    /// SOFA files, CIPIC MATLAB files, folders of WAV responses, or trees of these
    #[arg(required = true, value_name = "HEADS")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each head
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
struct Conversion {
    /// A SOFA file, a CIPIC MATLAB file, a folder of WAV responses, or a tree of these
    input: PathBuf,
    /// A .sofa file for one head, or a folder for any number
    output: PathBuf,
    /// Correct heads whose left and right are reversed
    #[arg(long)]
    fix_reversed: bool,
    /// Resample to this rate
    #[arg(long, value_name = "HZ")]
    rate: Option<u32>,
    /// Replace files that exist
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
struct Reading {
    /// How WAV responses are named, such as 'az{azimuth_ccw}_el{elevation}.wav'
    #[arg(long, value_name = "PATTERN")]
    hrtf_pattern: Option<Pattern>,
    #[command(flatten)]
    compute: Compute,
}

pub(crate) fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Info(listing) => info(&listing),
        Action::Check(listing) => check(&listing),
        Action::Convert(conversion) => convert(&conversion),
    }
}

impl Reading {
    /// Reports each file that fails, and gives the other heads to `work` before failing itself.
    fn with_heads(
        &self,
        paths: &[PathBuf],
        work: impl FnOnce(Vec<Head>) -> Result<()>,
    ) -> Result<()> {
        self.compute.start()?;
        let paths: Vec<_> =
            paths.iter().map(|path| datasets::resolve(path)).collect::<Result<_>>()?;
        let mut results = Reader::new().pattern(self.hrtf_pattern.clone()).read_each(&paths);
        let total = results.len();
        if let Some(Err(error)) = results.pop_if(|only| total == 1 && only.is_err()) {
            return Err(error.into());
        }
        let report =
            |result: Result<_, hrtf::Error>| result.map_err(|e| print::error(&e.into())).ok();
        let heads: Vec<_> = results.into_iter().filter_map(report).collect();
        let failed = total - heads.len();
        work(heads)?;
        ensure!(failed == 0, "{failed} of {total} inputs could not be read");
        Ok(())
    }
}

fn info(listing: &Listing) -> Result<()> {
    listing.reading.with_heads(&listing.paths, |heads| {
        for description in heads.iter().map(Description::of) {
            if listing.json { print::json(&description)? } else { print::line(description)? }
        }
        Ok(())
    })
}

fn check(listing: &Listing) -> Result<()> {
    listing.reading.with_heads(&listing.paths, |heads| {
        let all = hrtf::check(&heads);
        for (head, findings) in heads.iter().zip(&all) {
            let (name, findings): (_, Vec<_>) =
                (head.name(), findings.iter().map(Finding::to_string).collect());
            if listing.json {
                print::json(
                    &serde_json::json!({"name": name, "path": path_of(head), "findings": findings}),
                )?;
            } else if findings.is_empty() {
                print::line(format_args!("{name}: ok"))?;
            } else {
                findings
                    .iter()
                    .try_for_each(|finding| print::line(format_args!("{name}: {finding}")))?;
            }
        }
        // Sound databases hold repeats, which splits keep together, and a few bad measurements.
        let is_fault =
            |finding: &Finding| !matches!(finding, Finding::SameAs(_) | Finding::Outliers);
        let faulty = all.iter().filter(|findings| findings.iter().any(is_fault)).count();
        ensure!(faulty == 0, "{faulty} of {} heads failed the check", heads.len());
        Ok(())
    })
}

fn convert(conversion: &Conversion) -> Result<()> {
    let Conversion { input, output, .. } = conversion;
    conversion.reading.with_heads(std::slice::from_ref(input), |heads| {
        let is_file =
            output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sofa"));
        let (shown, count) = (output.display(), heads.len());
        ensure!(
            !is_file || count <= 1,
            "{shown}: a SOFA file holds one head; name a folder for {count}"
        );
        let path_for = |head: &Head| match is_file {
            true => output.clone(),
            false => output.join(format!("{}.sofa", head.name())),
        };
        let paths: Vec<_> = heads.iter().map(path_for).collect();
        ensure_spared(heads.iter().filter_map(Head::path), paths.iter().map(PathBuf::as_path))?;
        paths.iter().try_for_each(|path| ensure_replaceable(path, conversion.overwrite))?;
        if !is_file {
            fs::create_dir_all(output).with_context(|| format!("cannot create {shown}"))?;
        }
        for (head, path) in heads.into_iter().zip(paths) {
            hrtf::write_sofa(&path, &conversion.prepare(head)?)?;
            print::line(path.display())?;
        }
        Ok(())
    })
}

impl Conversion {
    fn prepare(&self, mut head: Head) -> Result<Head> {
        if self.fix_reversed {
            head = hrtf::fix_reversed(head);
        }
        if let Err(fault) = hrtf::ensure_usable(std::slice::from_ref(&head)) {
            print::note(format_args!("warning: {fault}"));
        }
        Ok(if let Some(rate) = self.rate { head.resampled(rate)? } else { head })
    }
}

/// What `info` says of a head. Pairs are the least and the greatest value.
#[derive(Serialize)]
struct Description<'a> {
    name: &'a str,
    path: Option<String>,
    measurements: usize,
    taps: usize,
    sample_rate: u32,
    azimuth: [f64; 2],
    elevation: [f64; 2],
    distance: Option<[f64; 2]>,
    /// Among the [`outermost`] measurements.
    interaural_delay_ms: [f64; 2],
}

impl<'a> Description<'a> {
    fn of(head: &'a Head) -> Self {
        let angles =
            |angle: fn(Direction) -> f64| range(head.directions().iter().copied().map(angle));
        let measurements = head.directions().len();
        Self {
            name: head.name(),
            path: path_of(head),
            measurements,
            taps: head.taps(),
            sample_rate: head.sample_rate(),
            azimuth: angles(Direction::azimuth),
            elevation: angles(Direction::elevation),
            distance: head.distances().map(|distances| range(distances.iter().copied())),
            interaural_delay_ms: range(outermost(head).map(|m| 1e3 * head.interaural_delay(m))),
        }
    }
}

impl fmt::Display for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, measurements, taps, sample_rate, .. } = self;
        write!(f, "{name}: {measurements} measurements of {taps} taps at {sample_rate} Hz")?;
        let ranges = [
            ("azimuth", Some(self.azimuth), "°"),
            ("elevation", Some(self.elevation), "°"),
            ("distance", self.distance, " m"),
            ("interaural delay", Some(self.interaural_delay_ms), " ms"),
        ];
        ranges.into_iter().try_for_each(|(what, range, unit)| match range {
            Some([least, most]) if least == most => write!(f, "\n  {what:17} {least}{unit}"),
            Some([least, most]) => write!(f, "\n  {what:17} {least} to {most}{unit}"),
            None => Ok(()),
        })
    }
}

/// The eight measurements that are furthest to each side, where the longest delays are.
fn outermost(head: &Head) -> impl Iterator<Item = usize> {
    let sides = head.directions().iter().map(|direction| direction.vector()[1]);
    let mut order: Vec<(f64, usize)> = sides.zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let count = order.len().div_ceil(2).min(8);
    order.drain(count..count.max(order.len() - count));
    order.into_iter().map(|(_, measurement)| measurement)
}

fn path_of(head: &Head) -> Option<String> {
    head.path().map(|path| path.display().to_string())
}

/// The least and the greatest value, to two decimals.
fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
    let range = values.fold([f64::INFINITY, f64::NEG_INFINITY], widen);
    range.map(|value| (value * 100.0).round() / 100.0 + 0.0)
}
