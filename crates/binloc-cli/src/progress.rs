//! Progress on standard error: a bar on a terminal, a line per task in a log.

use crate::print;
use binloc::{Progress, ProgressReport};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::{
    ops::ControlFlow,
    sync::{Mutex, PoisonError},
};

const TEMPLATE: &str = "{msg:32} {wide_bar} {pos}/{len} {elapsed:>4}, {eta:>4} left";

/// Shows each task that is reported to it.
pub(crate) fn bars() -> Progress {
    let current = Mutex::new(None::<ProgressBar>);
    Progress::new(move |report| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|bar| bar.message() != report.task);
        let bar = current.get_or_insert_with(|| start(report));
        bar.set_length(report.total as u64);
        bar.set_position(report.done as u64);
        if report.done >= report.total {
            bar.finish_and_clear();
        } else if bar.is_finished() {
            bar.reset();
        }
        ControlFlow::Continue(())
    })
}

fn start(report: ProgressReport<'_>) -> ProgressBar {
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    let bar = ProgressBar::new(report.total as u64)
        .with_style(style)
        .with_message(report.task.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        print::note(report.task);
    }
    bar
}
