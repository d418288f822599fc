//! Growing one tree.

use super::{
    Forest, ForestLearner, LEAF, Split,
    ranks::Ranks,
    search::{Cut, EntropyTable, Sample, Search},
};
use binaural_core::{Examples, Rng, Seed};
use rand::RngExt;
use std::ops::Range;

/// What all trees of a forest are grown from.
pub(super) struct Nursery<'a> {
    examples: Examples<'a>,
    settings: ForestLearner,
    features_per_split: usize,
    ranks: Ranks,
    table: EntropyTable,
}

/// A node that is yet to be made.
struct Bud {
    samples: Range<usize>,
    depth: usize,
    /// The split above it, and which of its children it is.
    parent: Option<(usize, usize)>,
}

impl<'a> Nursery<'a> {
    pub(super) fn new(
        examples: Examples<'a>,
        settings: ForestLearner,
        features_per_split: usize,
    ) -> Self {
        let ranks = Ranks::new(examples.features());
        let table = EntropyTable::new(examples.labels().len());
        Self { examples, settings, features_per_split, ranks, table }
    }

    /// A forest of one tree.
    pub(super) fn grow(&self, seed: Seed) -> Forest {
        let (dimension, classes) = (self.examples.features().ncols(), self.examples.classes());
        let mut tree = Forest { dimension, classes, roots: vec![], splits: vec![], mixed: vec![] };
        let mut rng = seed.rng();
        let mut all_samples = self.bootstrap(&mut rng);
        let mut search = Search::new(&self.table, classes, self.settings.min_leaf);
        let mut features: Vec<usize> = (0..dimension).collect();
        let mut spare = all_samples.clone();

        let mut buds = vec![Bud { samples: 0..all_samples.len(), depth: 0, parent: None }];
        while let Some(Bud { samples: range, depth, parent }) = buds.pop() {
            let samples = &mut all_samples[range.clone()];
            search.enter(samples);
            let may_split = search.shares().len() > 1
                && depth < self.settings.max_depth
                && samples.len() >= 2 * self.settings.min_leaf;
            let best =
                may_split.then(|| self.choose(&mut search, samples, &mut features, &mut rng));
            let node = if let Some((feature, cut)) = best.flatten() {
                let (below, threshold) = self.partition(samples, feature, cut, &mut spare);
                let (index, middle) = (tree.splits.len(), range.start + below);
                for (side, samples) in [(1, middle..range.end), (0, range.start..middle)] {
                    buds.push(Bud { samples, depth: depth + 1, parent: Some((index, side)) });
                }
                tree.splits.push(Split { feature: feature as u32, threshold, children: [0; 2] });
                index as u32
            } else {
                tree.add_leaf(search.shares())
            };
            match parent {
                Some((split, side)) => tree.splits[split].children[side] = node,
                None => tree.roots.push(node),
            }
        }
        tree
    }

    /// Draws as many rows as there are, with replacement, and lists them in order.
    fn bootstrap(&self, rng: &mut Rng) -> Vec<Sample> {
        let labels = self.examples.labels();
        let mut weights = vec![0; labels.len()];
        for _ in labels {
            weights[rng.random_range(0..labels.len())] += 1;
        }
        let drawn = (0..).zip(labels).zip(weights).filter(|&(_, weight)| weight > 0);
        drawn.map(|((row, &class), weight)| Sample { row, class: class as u16, weight }).collect()
    }

    /// The best cut among features drawn without replacement. One that cannot be cut does not count.
    fn choose(
        &self,
        search: &mut Search<'_>,
        samples: &[Sample],
        features: &mut [usize],
        rng: &mut Rng,
    ) -> Option<(usize, Cut)> {
        let cuts = (0..features.len()).filter_map(|drawn| {
            features.swap(drawn, rng.random_range(drawn..features.len()));
            let feature = features[drawn];
            Some((feature, search.best_cut(samples, self.ranks.of(feature))?))
        });
        cuts.take(self.features_per_split).min_by_key(|(_, cut)| cut.cost)
    }

    /// Moves the samples below the cut to the front, keeping both sides in order for the cache's
    /// sake. Returns their number, and the value half way across the gap.
    fn partition(
        &self,
        samples: &mut [Sample],
        feature: usize,
        cut: Cut,
        spare: &mut [Sample],
    ) -> (usize, f32) {
        let ranks = self.ranks.of(feature);
        let (mut below, mut above) = (0, 0);
        // Counted from the cut and wrapping round, the ranks next to it are the least and greatest.
        let (mut least, mut greatest) = (u64::MAX, 0);
        for position in 0..samples.len() {
            let sample = samples[position];
            let rank = ranks[sample.row as usize];
            (samples[below], spare[above]) = (sample, sample);
            below += usize::from(rank < cut.rank);
            above += usize::from(rank >= cut.rank);
            let key = u64::from(rank.wrapping_sub(cut.rank)) << 32 | u64::from(sample.row);
            (least, greatest) = (least.min(key), greatest.max(key));
        }
        samples[below..].copy_from_slice(&spare[..above]);
        let value = |key: u64| self.examples.features()[[key as u32 as usize, feature]];
        let (low, high) = (value(greatest), value(least));
        // Between neighbouring floats the middle may round up, and would send `high` the wrong way.
        (below, low.midpoint(high).min(high.next_down()))
    }
}

impl Forest {
    fn add_leaf(&mut self, shares: impl ExactSizeIterator<Item = (u32, f32)>) -> u32 {
        if shares.len() == 1 {
            return shares.fold(LEAF, |leaf, (class, _)| leaf | class);
        }
        self.mixed.push(shares.collect());
        LEAF | (self.classes + self.mixed.len() - 1) as u32
    }
}
