//! The exact median of a matrix, without a copy of it.

use crate::{Real, matrix::Matrix};
use std::{cmp::Ordering, f64::consts::GOLDEN_RATIO};

/// The entries from which the median's place is guessed.
const SAMPLE: usize = 1 << 16;
/// The guess spans this many of them each way: five standard deviations of the median's rank.
const MARGIN: usize = 640;

/// Whether the diagonal counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Diagonal {
    With,
    Without,
}

/// Of an even number of entries, the mean of the middle two. A single point has only its diagonal.
pub(crate) fn median<T: Real>(matrix: &Matrix<'_, T>, diagonal: Diagonal) -> f64 {
    let n = matrix.points();
    let skipped = usize::from(diagonal == Diagonal::Without && n > 1);
    let parts: Vec<_> =
        (0..n).flat_map(|i| [&matrix.row(i)[..i], &matrix.row(i)[i + skipped..]]).collect();
    let guessed = (n * n > 4 * SAMPLE).then(|| median_between(&parts, guess(matrix))).flatten();
    let anywhere = || median_between(&parts, [T::LOWEST, -T::LOWEST]);
    guessed.or_else(anywhere).expect("every entry is finite")
}

/// Two values that almost surely have the median between them.
fn guess<T: Real>(matrix: &Matrix<'_, T>) -> [T; 2] {
    let n = matrix.points();
    let column = |j: usize| ((j as f64 * GOLDEN_RATIO).fract() * n as f64) as usize;
    let mut sample: Vec<T> = (0..SAMPLE).map(|j| matrix.row(j * n / SAMPLE)[column(j)]).collect();
    [SAMPLE / 2 - MARGIN, SAMPLE / 2 + MARGIN].map(|rank| select(&mut sample, rank))
}

/// Keeps only the values from `low` to `high`, and fails if the middle ones are not among them.
fn median_between<T: Real>(parts: &[&[T]], [low, high]: [T; 2]) -> Option<f64> {
    let (mut count, mut below, mut kept) = (0, 0, Vec::new());
    for part in parts {
        // Without branches, which would go wrong for every second value.
        let mut end = kept.len();
        kept.resize(end + part.len(), T::ZERO);
        for &value in *part {
            below += usize::from(value < low);
            kept[end] = value;
            end += usize::from((value >= low) & (value <= high));
        }
        kept.truncate(end);
        count += part.len();
    }
    let [lower, upper] = [(count - 1) / 2, count / 2].map(|rank| {
        let rank = rank.checked_sub(below).filter(|&rank| rank < kept.len())?;
        Some(select(&mut kept, rank).into())
    });
    Some(f64::midpoint(lower?, upper?))
}

fn select<T: Real>(values: &mut [T], rank: usize) -> T {
    let order = |a: &T, b: &T| if a < b { Ordering::Less } else { (a > b).cmp(&false) };
    *values.select_nth_unstable_by(rank, order).1
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::Array2;

    #[test]
    fn a_large_matrix_has_the_median_that_sorting_gives() {
        for n in [600, 601] {
            let entries =
                Array2::from_shape_fn((n, n), |(i, k)| ((i * i + 7 * k * k) as f64).sin());
            let mut sorted: Vec<f64> = entries.iter().copied().collect();
            sorted.sort_by(f64::total_cmp);
            let expected = sorted[(n * n - 1) / 2].midpoint(sorted[n * n / 2]);
            let matrix = Matrix::new(entries.view()).unwrap();
            assert_eq!(median(&matrix, Diagonal::With), expected);
            assert_eq!(median_between(&[&sorted], guess(&matrix)), Some(expected));
        }
    }

    #[test]
    fn a_wrong_guess_is_noticed() {
        for range in [[0.0, 2.5], [2.5, 9.0]] {
            assert_eq!(median_between(&[&[4.0, 1.0], &[3.0, 2.0]], range), None);
        }
    }
}
