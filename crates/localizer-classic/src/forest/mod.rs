//! Random forests (Breiman 2001), and prediction with them.

mod flat;
mod grow;
mod learner;
mod ranks;
mod search;

pub use flat::FlatForest;
pub use learner::ForestLearner;

use binaural_core::{Classifier, Error};
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use std::fmt;

/// The most classes, and the most features.
const MAX_WIDTH: usize = 1 << 16;
const MAX_TREES: usize = 100_000;
/// Marks a reference to a node as a leaf's number. Without it, it is a split's.
const LEAF: u32 = 1 << 31;
/// The rows that go down a tree together. Their features stay in the second-level cache.
const BLOCK_ROWS: usize = 512;

/// Decision trees whose class probabilities are averaged.
#[derive(Clone, PartialEq)]
pub struct Forest {
    dimension: usize,
    classes: usize,
    /// The top node of each tree.
    roots: Vec<u32>,
    splits: Vec<Split>,
    /// The leaves that hold several classes. Leaf number `n` holds only class `n` if there is such
    /// a class, and is otherwise `mixed[n - classes]`.
    mixed: Vec<MixedLeaf>,
}

/// Each class in a leaf, with its share.
type MixedLeaf = Box<[(u32, f32)]>;

/// Sends a row to its second child if the feature is above the threshold, else to its first.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Split {
    feature: u32,
    threshold: f32,
    children: [u32; 2],
}

impl Forest {
    /// The length of a row of features.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// The number of trees.
    pub fn trees(&self) -> usize {
        self.roots.len()
    }

    /// Writes the probabilities of at most [`BLOCK_ROWS`] rows over zeros.
    fn predict(&self, rows: ArrayView2<'_, f32>, probabilities: &mut [f32]) -> Result<(), Error> {
        let rows = rows.as_standard_layout();
        let features = rows.as_slice().expect("standard layout");
        if !features.iter().fold(true, |finite, value| finite & value.is_finite()) {
            return Err(Error::invalid("features", "finite numbers", "NaN or infinity"));
        }
        let mut nodes = [0; BLOCK_ROWS];
        for &root in &self.roots {
            self.descend(root, features, rows.nrows(), &mut nodes);
            for (votes, node) in probabilities.chunks_exact_mut(self.classes).zip(&nodes) {
                let leaf = (node & !LEAF) as usize;
                match votes.get_mut(leaf) {
                    Some(vote) => *vote += 1.0,
                    None => {
                        for &(class, share) in &self.mixed[leaf - self.classes] {
                            votes[class as usize] += share;
                        }
                    }
                }
            }
        }
        probabilities.iter_mut().for_each(|votes| *votes /= self.trees() as f32);
        Ok(())
    }

    /// Finds the leaf of each row. All rows take one step, then those not yet at a leaf the next,
    /// so that no branch depends on the data and many memory reads are under way at once.
    fn descend(&self, root: u32, features: &[f32], rows: usize, nodes: &mut [u32; BLOCK_ROWS]) {
        nodes[..rows].fill(root);
        let mut moving = ALL_ROWS;
        let mut count = if root & LEAF == 0 { rows } else { 0 };
        while count > 0 {
            let mut left = 0;
            for position in 0..count {
                // The remainders change nothing, and save the bounds checks.
                let row = usize::from(moving[position % BLOCK_ROWS]) % BLOCK_ROWS;
                let split = &self.splits[nodes[row] as usize];
                let value = features[row * self.dimension + split.feature as usize];
                nodes[row] = split.children[usize::from(value > split.threshold)];
                moving[left % BLOCK_ROWS] = row as u16;
                left += usize::from(nodes[row] & LEAF == 0);
            }
            count = left;
        }
    }
}

/// 0, 1, 2 and so on.
const ALL_ROWS: [u16; BLOCK_ROWS] = {
    let (mut rows, mut row) = ([0; BLOCK_ROWS], 0);
    while row < BLOCK_ROWS {
        rows[row] = row as u16;
        row += 1;
    }
    rows
};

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

impl fmt::Debug for Forest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Forest");
        fields.field("dimension", &self.dimension).field("classes", &self.classes);
        fields.field("trees", &self.trees()).field("splits", &self.splits.len());
        fields.finish_non_exhaustive()
    }
}
