//! Randomness that does not depend on the order of work.

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

/// The generator behind every random choice.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A seed from which each piece of work derives its own, so that results are the same on any number
/// of threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of the piece of work with this name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.nth(name.len()), |seed, byte| seed.nth(byte.into()))
    }

    /// The seed of the piece of work with this number, by SplitMix64's mixing function.
    #[must_use]
    pub fn nth(self, index: usize) -> Self {
        let mix = |mut z: u64| {
            z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ (z >> 31)
        };
        let step = (index as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mix(mix(self.0).wrapping_add(step)))
    }

    /// A generator at the start of this seed's sequence.
    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }
}

impl From<u64> for Seed {
    fn from(seed: u64) -> Self {
        Self(seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn derived_seeds_do_not_collide() {
        let pairs = (0..40).flat_map(|seed| (0..40).map(move |index| Seed(seed).nth(index)));
        let names = ["", "a", "ab", "ba"].map(|name| Seed(99).named(name));
        assert_eq!(pairs.chain(names).collect::<HashSet<_>>().len(), 1604);
    }
}
