//! A forest as two lists of numbers, for model files.

use super::{Forest, LEAF, MAX_TREES, MAX_WIDTH, MixedLeaf, Split};
use binaural_core::{Error, check_range};

/// A [`Forest`] as two one-dimensional tensors.
///
/// | Part | `integers` | `floats` |
/// |---|---|---|
/// | Header | the numbers of features, classes, trees, splits and mixed leaves | |
/// | Each tree | its top node | |
/// | Each split | its feature, the node for values up to the threshold, the node for the rest | its threshold |
/// | Each mixed leaf | its number of classes, then those classes | their shares |
///
/// A node is a split's number, or 2³¹ plus a class for a leaf of that class alone, or 2³¹ plus the
/// number of classes plus a mixed leaf's number. A split comes after its parent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlatForest {
    /// The structure.
    pub integers: Vec<u32>,
    /// The thresholds and shares.
    pub floats: Vec<f32>,
}

impl Forest {
    /// The whole forest as plain numbers.
    pub fn to_flat(&self) -> FlatForest {
        let header =
            [self.dimension, self.classes, self.trees(), self.splits.len(), self.mixed.len()];
        let (mut integers, mut floats) = (header.map(|count| count as u32).to_vec(), Vec::new());
        integers.extend(&self.roots);
        for split in &self.splits {
            integers.extend([split.feature, split.children[0], split.children[1]]);
            floats.push(split.threshold);
        }
        for leaf in &self.mixed {
            integers.push(leaf.len() as u32);
            integers.extend(leaf.iter().map(|&(class, _)| class));
            floats.extend(leaf.iter().map(|&(_, share)| share));
        }
        FlatForest { integers, floats }
    }

    /// The inverse of [`to_flat`](Self::to_flat).
    ///
    /// # Errors
    /// Unless the numbers describe proper trees, with finite thresholds and shares that sum to 1.
    pub fn from_flat(flat: FlatForest) -> Result<Self, Error> {
        let (mut integers, mut floats) = (flat.integers.as_slice(), flat.floats.as_slice());
        let header = take(&mut integers, 5)?;
        let [dimension, classes, trees, splits, mixed] =
            [0, 1, 2, 3, 4].map(|i| header[i] as usize);
        check_range("a forest's number of features", dimension, 1..=MAX_WIDTH)?;
        check_range("a forest's number of classes", classes, 1..=MAX_WIDTH)?;
        check_range("a forest's number of trees", trees, 1..=MAX_TREES)?;

        let roots = take(&mut integers, trees)?.to_vec();
        let links = take(&mut integers, splits.saturating_mul(3))?.as_chunks().0;
        let split = |(&[feature, low, high], &threshold): (&[u32; 3], &f32)| Split {
            feature,
            threshold,
            children: [low, high],
        };
        let splits = links.iter().zip(take(&mut floats, splits)?).map(split).collect();
        let mixed = (0..mixed).map(|_| read_leaf(&mut integers, &mut floats, classes));
        let forest =
            Self { dimension, classes, roots, splits, mixed: mixed.collect::<Result<_, _>>()? };
        if !(integers.is_empty() && floats.is_empty()) {
            let found = format!("{} more", integers.len() + floats.len());
            return Err(Error::invalid("forest", "no numbers after its last leaf", found));
        }
        forest.check_structure().map(|()| forest)
    }

    /// Checks that each split has one parent, which comes before it, so that every descent ends.
    fn check_structure(&self) -> Result<(), Error> {
        let mut reached = vec![false; self.splits.len()];
        self.roots.iter().try_for_each(|&root| self.reach(root, &mut reached))?;
        for (index, split) in self.splits.iter().enumerate() {
            let name = || format!("split {index} of the forest");
            if !reached[index] {
                return Err(Error::invalid(name(), "a parent before it", "none"));
            }
            if !split.threshold.is_finite() {
                return Err(Error::invalid(name(), "a finite threshold", split.threshold));
            }
            check_range("a split's feature", split.feature as usize, 0..=self.dimension - 1)?;
            split.children.iter().try_for_each(|&child| self.reach(child, &mut reached))?;
        }
        Ok(())
    }

    fn reach(&self, node: u32, reached: &mut [bool]) -> Result<(), Error> {
        if let Some(leaf) = node.checked_sub(LEAF) {
            let last = self.classes + self.mixed.len() - 1;
            return check_range("a forest's leaf", leaf as usize, 0..=last);
        }
        if reached.get_mut(node as usize).is_none_or(|reached| std::mem::replace(reached, true)) {
            return Err(Error::invalid("a forest's node", "a split with no other parent", node));
        }
        Ok(())
    }
}

fn read_leaf(
    integers: &mut &[u32],
    floats: &mut &[f32],
    classes: usize,
) -> Result<MixedLeaf, Error> {
    let count = take(integers, 1)?[0] as usize;
    check_range("a leaf's number of classes", count, 2..=classes)?;
    let (members, shares) = (take(integers, count)?, take(floats, count)?);
    for (&class, &share) in members.iter().zip(shares) {
        check_range("a leaf's class", class as usize, 0..=classes - 1)?;
        check_range("a leaf's share", share, 0.0..=1.0)?;
    }
    let total: f64 = shares.iter().copied().map(f64::from).sum();
    check_range("the sum of a leaf's shares", total, 0.999..=1.001)?;
    Ok(members.iter().copied().zip(shares.iter().copied()).collect())
}

/// Removes the first `count` values.
fn take<'a, T>(values: &mut &'a [T], count: usize) -> Result<&'a [T], Error> {
    let found = values.len();
    let short = || Error::invalid("forest", format!("{count} more numbers"), found);
    values.split_off(..count).ok_or_else(short)
}
