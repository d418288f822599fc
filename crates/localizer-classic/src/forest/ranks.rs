//! Features as ranks, which take half the memory and spread evenly over a histogram.

use ndarray::ArrayView2;
use rayon::prelude::*;

/// The number of different ranks. With more rows than this, neighbours in value share one.
const LEVELS: usize = 1 << 16;
/// The features that are read together: a cache line of each row.
const GROUP: usize = 16;

/// For each feature, the rank of each row. Equal values have equal ranks.
pub(super) struct Ranks {
    ranks: Vec<u16>,
    rows: usize,
}

impl Ranks {
    /// `features` has at least one row.
    pub(super) fn new(features: ArrayView2<'_, f32>) -> Self {
        let rows = features.nrows();
        let mut ranks = vec![0; features.len()];
        ranks.par_chunks_mut(GROUP * rows).enumerate().for_each(|(group, ranks)| {
            let mut keys = Vec::with_capacity(rows);
            for (feature, ranks) in (group * GROUP..).zip(ranks.chunks_exact_mut(rows)) {
                let values = features.column(feature).into_iter().zip(0..);
                keys.clear();
                keys.extend(values.map(|(&value, row)| u64::from(ordered(value)) << 32 | row));
                rank(&mut keys, ranks);
            }
        });
        Self { ranks, rows }
    }

    pub(super) fn of(&self, feature: usize) -> &[u16] {
        &self.ranks[feature * self.rows..][..self.rows]
    }
}

/// `keys` hold a value in their upper half and its row in their lower.
fn rank(keys: &mut [u64], ranks: &mut [u16]) {
    keys.sort_unstable();
    let mut below = 0;
    for equals in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        let rank = if keys.len() > LEVELS { below * LEVELS / keys.len() } else { below };
        equals.iter().for_each(|&key| ranks[key as u32 as usize] = rank as u16);
        below += equals.len();
    }
}

/// A whole number that sorts as `value` does. Adding zero turns -0 into 0.
fn ordered(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::{Array2, array};

    #[test]
    fn a_rank_counts_the_smaller_values() {
        let features = array![[2.5], [-0.0], [-7.0], [0.0], [-1e-40], [2.5]];
        assert_eq!(Ranks::new(features.view()).of(0), [4, 2, 0, 2, 1, 4]);
    }

    #[test]
    fn many_rows_share_ranks_in_order() {
        let features = Array2::from_shape_fn((2 * LEVELS, 1), |(row, _)| row as f32);
        let ranks = Ranks::new(features.view());
        assert!(ranks.of(0).iter().enumerate().all(|(row, &rank)| usize::from(rank) == row / 2));
    }
}
