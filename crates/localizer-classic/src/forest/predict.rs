//! Taking rows down the trees.
//!
//! A block of rows takes each step together. No branch then depends on the data, and many reads of
//! memory are under way at once.

use super::{Forest, LEAF, Split};
use binaural_core::{Classifier, Error};
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use std::hint::{black_box, select_unpredictable};

/// The rows that go down a tree together. Their features stay in the second-level cache.
const BLOCK_ROWS: usize = 512;
/// The most splits per row of a tree that is worth reading whole.
const READ_AHEAD: usize = 64;

/// A row on its way down a tree.
#[derive(Clone, Copy)]
struct Walker {
    row: u32,
    node: u32,
}

impl Walker {
    fn has_arrived(self) -> bool {
        self.node & LEAF != 0
    }
}

impl Classifier for Forest {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>, Error> {
        if features.ncols() != self.dimension {
            let expected = format!("rows of {} values", self.dimension);
            return Err(Error::invalid("features", expected, features.ncols()));
        }
        let mut values = vec![0.0; features.nrows() * self.classes];
        let blocks: Vec<_> = features.axis_chunks_iter(Axis(0), BLOCK_ROWS).collect();
        let outputs = values.par_chunks_mut(BLOCK_ROWS * self.classes);
        outputs.zip(blocks).try_for_each(|(output, rows)| self.predict(rows, output))?;
        Array2::from_shape_vec((features.nrows(), self.classes), values).map_err(Error::other)
    }
}

impl Forest {
    /// Writes the probabilities of a block of rows over zeros.
    fn predict(&self, rows: ArrayView2<'_, f32>, probabilities: &mut [f32]) -> Result<(), Error> {
        let rows = rows.as_standard_layout();
        let features = rows.as_slice().expect("standard layout");
        if !features.iter().fold(true, |finite, value| finite & value.is_finite()) {
            return Err(Error::invalid("features", "finite numbers", "NaN or infinity"));
        }
        let (mut walkers, mut leaves) = (Vec::new(), vec![0; rows.nrows()]);
        for (tree, &root) in self.roots.iter().enumerate() {
            self.read_ahead(tree, leaves.len());
            walkers.extend((0..leaves.len() as u32).map(|row| Walker { row, node: root }));
            while !walkers.is_empty() {
                // Those that have arrived idle along until it pays to take them out.
                while root & LEAF == 0
                    && self.step(features, &mut walkers) < walkers.len().div_ceil(2)
                {
                }
                retire(&mut walkers, &mut leaves);
            }
            for (votes, &leaf) in probabilities.chunks_exact_mut(self.classes).zip(&leaves) {
                self.vote((leaf & !LEAF) as usize, votes);
            }
        }
        probabilities.iter_mut().for_each(|votes| *votes /= self.trees() as f32);
        Ok(())
    }

    /// Brings a tree into the cache if this many rows will visit much of it. Memory is read several
    /// times as fast in order as by descents.
    fn read_ahead(&self, tree: usize, rows: usize) {
        const SPLITS_PER_LINE: usize = 64 / size_of::<Split>();
        let end = self.roots.get(tree + 1).map_or(self.splits.len(), |&next| next as usize);
        let splits = self.splits.get(self.roots[tree] as usize..end).unwrap_or_default();
        if splits.len() <= READ_AHEAD * rows {
            let lines = splits.iter().step_by(SPLITS_PER_LINE);
            black_box(lines.fold(0, |any, split| any | split.feature));
        }
    }

    /// Takes each walker past one split, and returns how many are at a leaf.
    #[inline(never)]
    fn step(&self, features: &[f32], walkers: &mut [Walker]) -> usize {
        let mut arrived = 0;
        for walker in walkers {
            let split =
                &self.splits[select_unpredictable(walker.has_arrived(), 0, walker.node) as usize];
            let value = features[walker.row as usize * self.dimension + split.feature as usize];
            let child = split.children[usize::from(value > split.threshold)];
            walker.node = select_unpredictable(walker.has_arrived(), walker.node, child);
            arrived += usize::from(walker.has_arrived());
        }
        arrived
    }

    fn vote(&self, leaf: usize, votes: &mut [f32]) {
        if let Some(vote) = votes.get_mut(leaf) {
            *vote += 1.0;
        } else {
            for &(class, share) in &self.mixed[leaf - self.classes] {
                votes[class as usize] += share;
            }
        }
    }
}

/// Notes each walker's node by its row, and keeps only those that have yet to arrive.
#[inline(never)]
fn retire(walkers: &mut Vec<Walker>, nodes: &mut [u32]) {
    let mut kept = 0;
    for position in 0..walkers.len() {
        let walker = walkers[position];
        nodes[walker.row as usize] = walker.node;
        walkers[kept] = walker;
        kept += usize::from(!walker.has_arrived());
    }
    walkers.truncate(kept);
}
