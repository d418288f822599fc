//! Features of a signal that arrives in blocks.

use crate::{
    Error,
    analysis::{Analysis, Frame},
};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use gammatone::Framer;
use std::fmt;

/// Above 32-bit integers that were left unscaled, and low enough that no spectrum overflows.
const MAX_SAMPLE: f32 = 1e10;

/// Extracts features from blocks of any size, without allocating. The rows are exactly those of
/// the whole signal. [`Extractor::stream`](crate::Extractor::stream) makes one.
pub struct Stream {
    framer: Framer<2>,
    rows: Rows,
}

impl Stream {
    pub(crate) fn new(framer: Framer<2>, analysis: Box<dyn Analysis>, average: bool) -> Self {
        let summary = vec![0.0; analysis.summary_len()];
        let rows = Rows {
            overlap: framer.frame_len() - framer.hop(),
            started: false,
            total: average.then(|| vec![0.0; summary.len()]),
            counted: 0,
            summary,
            row: vec![0.0; analysis.dimension()],
            analysis,
        };
        Self { framer, rows }
    }

    /// Takes the next block of each ear, and calls `on_row` for each frame that it completes: with
    /// that frame's row or, if the features [average](crate::Features::averages), the mean so far.
    ///
    /// # Errors
    /// If the blocks' lengths differ, or a sample is not finite or beyond ±10¹⁰. The stream is then
    /// as it was before.
    pub fn push(
        &mut self,
        left: &[f32],
        right: &[f32],
        mut on_row: impl FnMut(&[f32]),
    ) -> Result<(), Error> {
        self.advance([left, right], &mut |rows| on_row(rows.finish()))
    }

    /// [`push`](Self::push) without its rows, which is much cheaper where only the mean is wanted.
    ///
    /// # Errors
    /// As `push`.
    pub fn feed(&mut self, left: &[f32], right: &[f32]) -> Result<(), Error> {
        self.advance([left, right], &mut |_| {})
    }

    /// The latest row, or `None` before the first frame is complete.
    pub fn row(&mut self) -> Option<&[f32]> {
        self.rows.started.then(|| self.rows.finish())
    }

    /// Starts a new signal.
    pub fn reset(&mut self) {
        self.framer.reset();
        self.rows.reset();
    }

    fn advance(
        &mut self,
        ears: [&[f32]; 2],
        after_frame: &mut dyn FnMut(&mut Rows),
    ) -> Result<(), Error> {
        check_samples("left ear", ears[0])?;
        check_samples("right ear", ears[1])?;
        let on_frame = |frame: [&[f32]; 2]| {
            self.rows.add(frame);
            after_frame(&mut self.rows);
        };
        self.framer.push(ears, on_frame).map_err(Error::other)
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("dimension", &self.rows.row.len()).finish_non_exhaustive()
    }
}

/// All of a stream that comes after the framing.
struct Rows {
    analysis: Box<dyn Analysis>,
    overlap: usize,
    started: bool,
    /// If averaging, the sum of `counted` summaries; in `f64`, since a stream may run for days.
    total: Option<Vec<f64>>,
    counted: u64,
    summary: Vec<f32>,
    row: Vec<f32>,
}

impl Rows {
    fn add(&mut self, ears: [&[f32]; 2]) {
        let overlap = if self.started { self.overlap } else { 0 };
        self.started = true;
        let frame = Frame { ears, overlap };
        self.analysis.summarise(frame, &mut self.summary);
        if let Some(total) = &mut self.total
            && !frame.is_silent()
        {
            dispatch!(Level::new(), simd => accumulate(simd, total, &self.summary));
            self.counted += 1;
        }
    }

    fn finish(&mut self) -> &[f32] {
        if let Some(total) = &self.total
            && self.counted > 0
        {
            let share = (self.counted as f64).recip();
            self.summary.iter_mut().zip(total).for_each(|(mean, sum)| *mean = (sum * share) as f32);
        }
        self.analysis.finish(&self.summary, &mut self.row);
        &self.row
    }

    fn reset(&mut self) {
        self.analysis.reset();
        self.total.iter_mut().for_each(|total| total.fill(0.0));
        (self.started, self.counted) = (false, 0);
    }
}

#[simd]
fn accumulate<S: Simd>(_: S, total: &mut [f64], summary: &[f32]) {
    for (sum, &value) in total.iter_mut().zip(summary) {
        *sum += f64::from(value);
    }
}

fn check_samples(ear: &str, samples: &[f32]) -> Result<(), Error> {
    let peak = dispatch!(Level::new(), simd => peak(simd, samples));
    if peak <= MAX_SAMPLE {
        return Ok(());
    }
    Err(Error::invalid(ear, format!("finite samples within ±{MAX_SAMPLE:e}"), peak))
}

/// The largest magnitude. Compared as integers, NaN is the largest of all.
#[simd]
fn peak<S: Simd>(_: S, samples: &[f32]) -> f32 {
    let mut largest = 0;
    for sample in samples {
        largest = largest.max(sample.abs().to_bits());
    }
    f32::from_bits(largest)
}
