//! The features of many signals in one matrix.

use crate::{Error, rendering::Rendering};
use binaural_core::{Error as CoreError, FeatureExtractor, Stereo};
use localizer_runtime::parts::Cues;
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

/// The rows of one signal after another.
#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) rows: Array2<f32>,
    /// How many rows each signal has.
    pub(crate) lengths: Vec<usize>,
    /// The index of each signal's direction.
    pub(crate) labels: Vec<u32>,
}

impl Table {
    pub(crate) fn new(cues: &Cues) -> Self {
        Self { rows: Array2::zeros((0, cues.dimension())), lengths: Vec::new(), labels: Vec::new() }
    }

    /// Adds the features of `signal`.
    pub(crate) fn hear(&mut self, cues: &Cues, label: usize, signal: &Stereo) -> Result<(), Error> {
        let rows = cues.extract(signal)?;
        if rows.is_empty() {
            let found = format!("{:.3} s", signal.seconds());
            return Err(CoreError::invalid("source sound", "at least one frame", found).into());
        }
        self.push(rows.view(), label as u32);
        Ok(())
    }

    pub(crate) fn push(&mut self, rows: ArrayView2<'_, f32>, label: u32) {
        self.rows.append(Axis(0), rows).expect("rows of one kind are equally long");
        self.lengths.push(rows.nrows());
        self.labels.push(label);
    }

    pub(crate) fn append(&mut self, other: &Self) {
        other.signals().for_each(|(rows, label)| self.push(rows, label));
    }

    /// Each signal's rows and label.
    pub(crate) fn signals(&self) -> impl Iterator<Item = (ArrayView2<'_, f32>, u32)> {
        let mut rest = self.rows.view();
        self.lengths.iter().zip(&self.labels).map(move |(&length, &label)| {
            let rows;
            (rows, rest) = rest.split_at(Axis(0), length);
            (rows, label)
        })
    }
}

/// Renders each signal once, and adds its features of each kind to that kind's table.
pub(crate) fn fill(
    tables: &mut [Table],
    cues: &[&Cues],
    rendering: &Rendering<'_>,
) -> Result<(), Error> {
    let of_piece = |piece: &Vec<_>| {
        let mut tables: Vec<Table> = cues.iter().map(|cues| Table::new(cues)).collect();
        rendering.play(piece, |label, signal| {
            tables
                .iter_mut()
                .zip(cues)
                .try_for_each(|(table, cues)| table.hear(cues, label, signal))
        })?;
        Ok(tables)
    };
    // In rounds, so that only a few pieces at a time are held twice.
    for round in rendering.pieces.chunks(4 * rayon::current_num_threads()) {
        for parts in round.par_iter().map(of_piece).collect::<Result<Vec<_>, Error>>()? {
            tables.iter_mut().zip(&parts).for_each(|(table, part)| table.append(part));
        }
    }
    Ok(())
}

/// The index of `item` in `distinct`, to which it is added if it is new.
pub(crate) fn intern<T: PartialEq>(distinct: &mut Vec<T>, item: T) -> usize {
    distinct.iter().position(|known| *known == item).unwrap_or_else(|| {
        distinct.push(item);
        distinct.len() - 1
    })
}
