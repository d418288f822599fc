//! A checked square matrix, and its statistics.

use crate::{Error, Real};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use ndarray::ArrayView2;
use std::borrow::Cow;

/// The largest magnitude of an entry or a preference: a sum of millions still fits in an `f32`.
pub(crate) const LARGEST: f64 = 1e30;

/// Finite entries, row by row. They are borrowed if the caller's are in that order.
pub(crate) struct Matrix<'a, T: Real> {
    entries: Cow<'a, [T]>,
    points: usize,
    /// The largest entry of each row, the diagonal aside; negative infinity for a single point.
    pub nearest: Vec<f64>,
    /// The smallest entry off the diagonal.
    pub lowest: f64,
}

impl<'a, T: Real> Matrix<'a, T> {
    pub(crate) fn new(view: ArrayView2<'a, T>) -> Result<Self, Error> {
        let (rows, columns) = view.dim();
        if rows != columns || rows == 0 {
            return Err(Error::Shape { rows, columns });
        }
        let entries = view.to_slice().map_or_else(|| view.iter().copied().collect(), Cow::Borrowed);
        let (mut nearest, mut lowest) = (Vec::with_capacity(rows), f64::INFINITY);
        for (row, entries) in entries.chunks(columns).enumerate() {
            let parts = [&entries[..row], &entries[row..=row], &entries[row + 1..]];
            let ranges = parts.map(|part| dispatch!(Level::new(), simd => extremes(simd, part)));
            let [Some(before), Some(_), Some(after)] = ranges else {
                let magnitudes = entries.iter().map(|&entry| entry.into().abs());
                let column =
                    best(magnitudes.map(|size| if size.is_nan() { f64::INFINITY } else { size }));
                return Err(Error::Entry { row, column, value: entries[column].into() });
            };
            lowest = lowest.min(before.0).min(after.0);
            nearest.push(before.1.max(after.1));
        }
        Ok(Self { entries, points: rows, nearest, lowest })
    }

    pub(crate) fn points(&self) -> usize {
        self.points
    }

    pub(crate) fn row(&self, i: usize) -> &[T] {
        &self.entries[i * self.points..][..self.points]
    }

    pub(crate) fn get(&self, i: usize, k: usize) -> f64 {
        self.entries[i * self.points + k].into()
    }

    /// The largest entry off the diagonal.
    pub(crate) fn highest(&self) -> f64 {
        self.nearest.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    /// The largest entry of all, which stands for a distance of 0.
    pub(crate) fn identical(&self) -> f64 {
        (0..self.points).map(|i| self.get(i, i)).fold(self.highest(), f64::max)
    }
}

/// The smallest and the largest of `entries`, or `None` if one is out of range.
#[simd]
fn extremes<S: Simd, T: Real>(simd: S, entries: &[T]) -> Option<(f64, f64)> {
    let mut lows = T::Native::<S>::splat(simd, -T::LOWEST);
    let (mut highs, mut valid) = (-lows, true);
    for chunk in entries.chunks(T::Native::<S>::LEN) {
        let values = if chunk.len() == T::Native::<S>::LEN {
            T::Native::<S>::from_slice(simd, chunk)
        } else {
            T::Native::<S>::from_fn(simd, |lane| chunk[lane % chunk.len()])
        };
        (lows, highs) = (lows.min(values), highs.max(values));
        valid &= values.abs().simd_le(T::Native::<S>::splat(simd, T::from_f64(LARGEST))).all_true();
    }
    valid.then(|| (lows.reduce_min().into(), highs.reduce_max().into()))
}

/// The index of the last of the largest values.
pub(crate) fn best(values: impl IntoIterator<Item = f64>) -> usize {
    let (mut index, mut highest) = (0, f64::NEG_INFINITY);
    for (i, value) in values.into_iter().enumerate() {
        if value >= highest {
            (index, highest) = (i, value);
        }
    }
    index
}
