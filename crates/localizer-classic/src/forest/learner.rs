//! Fitting a forest.

use super::{Forest, LEAF, MAX_TREES, MAX_WIDTH, Split, grow::Nursery};
use binaural_core::{Error, Examples, Learner, Progress, Seed, check_range};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most examples, and the most splits or leaves in a forest.
const MAX_COUNT: usize = 1 << 30;

/// Fits a [`Forest`]: each tree on a bootstrap sample, split by information gain, trees in parallel.
///
/// It takes up to 65,536 features and as many classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForestLearner {
    /// The number of trees, at most 100,000. Default 100.
    pub trees: usize,
    /// The most splits from the top of a tree to a leaf. Default 64.
    pub max_depth: usize,
    /// The features drawn afresh for each split. Default: the square root of their number.
    pub features_per_split: Option<usize>,
    /// The fewest different examples in a leaf. Default 1.
    pub min_leaf: usize,
}

impl Default for ForestLearner {
    fn default() -> Self {
        Self { trees: 100, max_depth: 64, features_per_split: None, min_leaf: 1 }
    }
}

impl ForestLearner {
    /// Checks every setting.
    ///
    /// # Errors
    /// For the first that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        check_range("trees", self.trees, 1..=MAX_TREES)?;
        check_range("max_depth", self.max_depth, 1..=MAX_COUNT)?;
        check_range("features_per_split", self.features_per_split.unwrap_or(1), 1..=MAX_WIDTH)?;
        check_range("min_leaf", self.min_leaf, 1..=MAX_COUNT)
    }
}

impl Learner for ForestLearner {
    type Classifier = Forest;

    /// A forest has nothing to stop early, and does not read the validation examples.
    fn fit(
        &self,
        training: Examples<'_>,
        _validation: Option<Examples<'_>>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Forest, Error> {
        self.check()?;
        let ((rows, dimension), classes) = (training.features().dim(), training.classes());
        check_range("number of examples", rows, 1..=MAX_COUNT)?;
        check_range("number of features", dimension, 1..=MAX_WIDTH)?;
        check_range("number of classes", classes, 1..=MAX_WIDTH)?;
        let features_per_split = self.features_per_split.unwrap_or(dimension.isqrt());
        check_range("features_per_split", features_per_split, 1..=dimension)?;

        let nursery = Nursery::new(training, *self, features_per_split);
        let done = AtomicUsize::new(0);
        let grow = |index| {
            let tree = nursery.grow(seed.nth(index));
            progress.report("Growing trees", done.fetch_add(1, Relaxed) + 1, self.trees)?;
            Ok(tree)
        };
        let trees = (0..self.trees).into_par_iter().with_max_len(1).map(grow);
        let trees: Vec<Forest> = trees.collect::<Result<_, Error>>()?;
        let splits = trees.iter().map(|tree| tree.splits.len()).sum();
        check_range("number of splits", splits, 0..=MAX_COUNT)?;
        let splits = Vec::with_capacity(splits);
        let mut forest = Forest { dimension, classes, roots: vec![], splits, mixed: vec![] };
        trees.into_iter().for_each(|tree| forest.append(tree));
        Ok(forest)
    }
}

impl Forest {
    fn append(&mut self, other: Self) {
        let (splits, mixed) = (self.splits.len() as u32, self.mixed.len() as u32);
        let renumber = |node: u32| match node.checked_sub(LEAF) {
            None => node + splits,
            Some(leaf) if (leaf as usize) < other.classes => node,
            Some(_) => node + mixed,
        };
        self.roots.extend(other.roots.iter().copied().map(renumber));
        let moved = |&split: &Split| Split { children: split.children.map(renumber), ..split };
        self.splits.extend(other.splits.iter().map(moved));
        self.mixed.extend(other.mixed);
    }
}
