//! Finding the cut of one feature that leaves the least entropy.

/// Up to this many samples are sorted exactly. More are sorted into buckets.
const FEW_SAMPLES: usize = 32;
/// The buckets cover a node's own range of ranks, so a cut that falls inside one is made exactly
/// further down the tree.
const MAX_BUCKETS: usize = 256;

/// A row that the bootstrap drew.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) row: u32,
    pub(super) class: u16,
    /// How often it was drawn.
    pub(super) weight: u16,
}

/// A way to split a node on one feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cut {
    /// The entropy of each side times its weight, summed, less a constant of the node.
    pub(super) cost: i64,
    /// The lowest rank that goes to the second child.
    pub(super) rank: u16,
}

/// `n ln n` for each weight `n`, in fixed point, so that running sums of it are exact.
pub(super) struct EntropyTable(Vec<i64>);

impl EntropyTable {
    pub(super) fn new(total_weight: usize) -> Self {
        const ONE: f64 = (1 << 24) as f64;
        let entry = |n: usize| (n as f64 * (n.max(1) as f64).ln() * ONE) as i64;
        Self((0..=total_weight).map(entry).collect())
    }
}

/// A sample with its rank, packed so that it sorts by rank.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn new(rank: u16, sample: Sample) -> Self {
        Self(u64::from(rank) << 32 | u64::from(sample.weight) << 16 | u64::from(sample.class))
    }

    fn rank(self) -> u16 {
        (self.0 >> 32) as u16
    }

    fn weight(self) -> u32 {
        u32::from((self.0 >> 16) as u16)
    }

    fn class(self) -> usize {
        usize::from(self.0 as u16)
    }
}

/// The weight of one class in a node.
#[derive(Clone, Copy, Default)]
struct Tally {
    total: u32,
    /// The part below the cut at hand.
    below: u32,
    /// `n ln n` of the parts below and above, summed.
    term: i64,
}

/// The search in one node at a time.
pub(super) struct Search<'a> {
    table: &'a [i64],
    min_leaf: usize,
    tallies: Vec<Tally>,
    /// The classes in the node.
    present: Vec<u16>,
    weight: u32,
    ranks: Vec<u16>,
    entries: Vec<Entry>,
}

impl<'a> Search<'a> {
    pub(super) fn new(table: &'a EntropyTable, classes: usize, min_leaf: usize) -> Self {
        let (table, tallies) = (&table.0, vec![Tally::default(); classes]);
        Self {
            table,
            min_leaf,
            tallies,
            present: vec![],
            weight: 0,
            ranks: vec![],
            entries: vec![],
        }
    }

    /// Turns to the node that holds `samples`.
    pub(super) fn enter(&mut self, samples: &[Sample]) {
        self.present.drain(..).for_each(|class| self.tallies[usize::from(class)].total = 0);
        self.weight = 0;
        for sample in samples {
            let tally = &mut self.tallies[usize::from(sample.class)];
            if tally.total == 0 {
                self.present.push(sample.class);
            }
            tally.total += u32::from(sample.weight);
            self.weight += u32::from(sample.weight);
        }
    }

    /// Each class in the node, with its share of the weight.
    pub(super) fn shares(&self) -> impl ExactSizeIterator<Item = (u32, f32)> {
        let share = |class: u16| self.tallies[usize::from(class)].total as f32 / self.weight as f32;
        self.present.iter().map(move |&class| (class.into(), share(class)))
    }

    /// The best cut of the node's `samples` by the feature with these `ranks`, the lowest of equals.
    pub(super) fn best_cut(&mut self, samples: &[Sample], ranks: &[u16]) -> Option<Cut> {
        if samples.len() <= FEW_SAMPLES {
            self.entries.clear();
            self.entries.extend(samples.iter().map(|&s| Entry::new(ranks[s.row as usize], s)));
            self.entries.sort_unstable();
        } else {
            self.sort_into_buckets(samples, ranks);
        }
        self.scan()
    }

    /// A counting sort, which gives each sample the lowest rank of its bucket.
    fn sort_into_buckets(&mut self, samples: &[Sample], ranks: &[u16]) {
        self.ranks.clear();
        self.ranks.extend(samples.iter().map(|sample| ranks[sample.row as usize]));
        let range = |(low, high): (u16, u16), &rank: &u16| (low.min(rank), high.max(rank));
        let (low, high) = self.ranks.iter().fold((u16::MAX, 0), range);
        let buckets = (2 * samples.len()).next_power_of_two().min(MAX_BUCKETS);
        let shift = (u16::BITS - (high - low).leading_zeros()).saturating_sub(buckets.ilog2());
        let bucket = |rank: u16| (rank - low) >> shift;

        let mut next = [0u32; MAX_BUCKETS];
        self.ranks.iter().for_each(|&rank| next[usize::from(bucket(rank)) % MAX_BUCKETS] += 1);
        let mut start = 0;
        for next in &mut next[..=usize::from(bucket(high))] {
            (*next, start) = (start, start + *next);
        }
        self.entries.resize(samples.len(), Entry::default());
        for (&rank, &sample) in self.ranks.iter().zip(samples) {
            let next = &mut next[usize::from(bucket(rank)) % MAX_BUCKETS];
            self.entries[*next as usize] = Entry::new(low + (bucket(rank) << shift), sample);
            *next += 1;
        }
    }

    /// Moves the sorted samples below the cut one by one. A side of weight `n` with `n_c` of class
    /// `c` costs `n ln n - Σ n_c ln n_c`, and each move changes one term of each side's sum.
    fn scan(&mut self) -> Option<Cut> {
        let (table, tallies) = (self.table, self.tallies.as_mut_slice());
        let sides =
            |below: u32, total: u32| table[below as usize] + table[(total - below) as usize];
        for &class in &self.present {
            let tally = &mut tallies[usize::from(class)];
            (tally.below, tally.term) = (0, sides(0, tally.total));
        }
        let mut best = Cut { cost: i64::MAX, rank: 0 };
        let (mut below, mut terms) = (0, 0);
        let movable = (self.entries.len() + 1).saturating_sub(self.min_leaf);
        for (moved, [entry, next]) in (1..).zip(self.entries[..movable].array_windows()) {
            let tally = &mut tallies[entry.class()];
            tally.below += entry.weight();
            below += entry.weight();
            let term = sides(tally.below, tally.total);
            terms += term - std::mem::replace(&mut tally.term, term);
            let cost = sides(below, self.weight) - terms;
            let better =
                (cost < best.cost) & (entry.rank() != next.rank()) & (moved >= self.min_leaf);
            best = std::hint::select_unpredictable(better, Cut { cost, rank: next.rank() }, best);
        }
        (best.cost < i64::MAX).then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    /// The entropy of `samples` times their weight.
    fn entropy(samples: &[Sample]) -> f64 {
        let weight = |keep: &dyn Fn(&&Sample) -> bool| -> f64 {
            samples.iter().filter(keep).map(|sample| f64::from(sample.weight)).sum()
        };
        let surprise = |class| (weight(&|_| true) / weight(&|other| other.class == class)).ln();
        samples.iter().map(|sample| f64::from(sample.weight) * surprise(sample.class)).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_cut_leaves_less_entropy(
            rows in vec((900..930u16, 0..4u16, 1..4u16), 1..70),
            min_leaf in 1..5usize,
        ) {
            let ranks: Vec<u16> = rows.iter().map(|row| row.0).collect();
            let sample = |(row, &(_, class, weight))| Sample { row, class, weight };
            let samples: Vec<Sample> = (0..).zip(&rows).map(sample).collect();
            let cost = |cut: u16| {
                let (below, above): (Vec<_>, Vec<_>) =
                    samples.iter().partition(|sample| ranks[sample.row as usize] < cut);
                (below.len().min(above.len()) >= min_leaf).then(|| entropy(&below) + entropy(&above))
            };
            let least = (900..930).filter_map(cost).min_by(f64::total_cmp);

            let table = EntropyTable::new(3 * rows.len());
            let mut search = Search::new(&table, 4, min_leaf);
            search.enter(&samples);
            let found = search.best_cut(&samples, &ranks).map(|cut| cost(cut.rank).unwrap());
            prop_assert_eq!(found.is_some(), least.is_some());
            prop_assert!(found.zip(least).is_none_or(|(found, least)| found < least + 1e-5));
        }
    }
}
