//! Random forests (Breiman 2001).

mod flat;
mod grow;
mod learner;
mod predict;
mod ranks;
mod search;

pub use flat::FlatForest;
pub use learner::ForestLearner;

use std::fmt;

/// The most classes, and the most features.
const MAX_WIDTH: usize = 1 << 16;
const MAX_TREES: usize = 100_000;
/// Marks a reference to a node as a leaf's number. Without it, it is a split's.
const LEAF: u32 = 1 << 31;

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
}

impl fmt::Debug for Forest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Forest");
        fields.field("dimension", &self.dimension).field("classes", &self.classes);
        fields.field("trees", &self.trees()).field("splits", &self.splits.len());
        fields.finish_non_exhaustive()
    }
}
