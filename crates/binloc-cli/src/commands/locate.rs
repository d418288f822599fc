//! `binloc locate`: the sources in each of some recordings.

use crate::{
    arguments::{Compute, Ears, Listening},
    print,
};
use anyhow::{Result, ensure};
use binloc::Source;
use rayon::prelude::*;
use serde::Serialize;
use std::{
    borrow::Cow,
    collections::BTreeMap,
    io,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Recordings of two ears, the left one first
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    listening: Listening,
    #[command(flatten)]
    ears: Ears,
    /// Print a line of JSON per file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: Compute,
}

#[derive(Serialize)]
struct Answer<'a> {
    file: Cow<'a, str>,
    sources: Vec<Source>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.compute.start()?;
    let localizer = args.listening.localizer()?;
    let queue = Mutex::new(Queue { json: args.json, ..Queue::default() });
    // A bridge hands the files out in order, so that answers appear as they are found.
    args.files.iter().enumerate().par_bridge().try_for_each(|(index, file)| {
        let sources = localizer.locate_file(file, args.ears.options());
        let answer = sources.map(|sources| Answer { file: file.to_string_lossy(), sources });
        queue
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .deliver(index, answer.map_err(Into::into))
    })?;
    let failures = queue.into_inner().unwrap_or_else(PoisonError::into_inner).failures;
    ensure!(failures == 0, "{failures} of {} files failed", args.files.len());
    Ok(())
}

/// Prints answers in the order of their files.
#[derive(Default)]
struct Queue<'a> {
    json: bool,
    next: usize,
    waiting: BTreeMap<usize, Result<Answer<'a>>>,
    failures: usize,
}

impl<'a> Queue<'a> {
    fn deliver(&mut self, index: usize, answer: Result<Answer<'a>>) -> io::Result<()> {
        self.waiting.insert(index, answer);
        while let Some(answer) = self.waiting.remove(&self.next) {
            match answer {
                Ok(answer) if self.json => print::json(&answer)?,
                Ok(answer) => {
                    print::line(format_args!("{}: {}", answer.file, describe(&answer.sources)))?
                }
                Err(error) => {
                    print::error(&error);
                    self.failures += 1;
                }
            }
            self.next += 1;
        }
        Ok(())
    }
}

fn describe(sources: &[Source]) -> String {
    let place = |source: &Source| format!("{}, within {:.1}°", source.direction, source.radius90);
    let with_share =
        |source| format!("{}, {:.0} % of the sound", place(source), 100.0 * source.strength);
    match sources {
        [] => "no source".to_owned(),
        [source] => place(source),
        several => several.iter().map(with_share).collect::<Vec<_>>().join("; "),
    }
}
