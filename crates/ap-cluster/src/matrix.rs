//! A checked square matrix, and its statistics.

use crate::{Error, Real};
use ndarray::ArrayView2;
use std::{borrow::Cow, cmp::Ordering};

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
            let mut highest = f64::NEG_INFINITY;
            for (column, &entry) in entries.iter().enumerate() {
                let value: f64 = entry.into();
                if !(-LARGEST..=LARGEST).contains(&value) {
                    return Err(Error::Entry { row, column, value });
                }
                if column != row && value > highest {
                    highest = value;
                }
                if column != row && value < lowest {
                    lowest = value;
                }
            }
            nearest.push(highest);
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

    pub(crate) fn median(&self) -> f64 {
        median(self.entries.to_vec())
    }

    /// A single point has only its diagonal.
    pub(crate) fn off_diagonal_median(&self) -> f64 {
        if self.points == 1 {
            return self.median();
        }
        let mut values = Vec::with_capacity(self.entries.len());
        for from_diagonal in self.entries.chunks(self.points + 1) {
            values.extend_from_slice(&from_diagonal[1..]);
        }
        median(values)
    }
}

/// Of an even number of values, the mean of the middle two.
fn median<T: Real>(mut values: Vec<T>) -> f64 {
    let count = values.len();
    let order = |a: &T, b: &T| if a < b { Ordering::Less } else { (a > b).cmp(&false) };
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, order);
    let lower = match count % 2 {
        0 => below.iter().fold(T::LOWEST, |highest, &value| value.at_least(highest)),
        _ => upper,
    };
    f64::midpoint(lower.into(), upper.into())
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
