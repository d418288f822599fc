//! Keeping test data out of training.

use crate::Error;
use binaural_core::{Clip, Head, Seed};
use rand::seq::SliceRandom;
use std::collections::BTreeMap;

/// Indices divided in two, each side ascending. Which names are held out depends on the names and
/// the seed, not on their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// What training may use.
    pub kept: Vec<usize>,
    /// What it may not.
    pub held_out: Vec<usize>,
}

impl Split {
    /// Holds out whole speakers, with about `fraction` of the clips.
    ///
    /// # Errors
    /// If `fraction` is not in [0, 1), or is above 0 and there are not two speakers.
    pub fn by_speaker(clips: &[Clip], fraction: f64, seed: Seed) -> Result<Self, Error> {
        let speakers: Vec<&str> = clips.iter().map(|clip| clip.speaker.as_str()).collect();
        Self::by_group(&speakers, "speakers", fraction, seed)
    }

    /// Holds out about `fraction` of the heads. `groups` has a number for each head, and heads with
    /// equal numbers, such as two measurements of one person, share a side.
    ///
    /// # Errors
    /// If `fraction` is not in [0, 1), or is above 0 and there are not two groups, or if the counts
    /// differ.
    pub fn by_head<'a>(
        heads: impl IntoIterator<Item = &'a Head>,
        groups: &[usize],
        fraction: f64,
        seed: Seed,
    ) -> Result<Self, Error> {
        let heads: Vec<&Head> = heads.into_iter().collect();
        if groups.len() != heads.len() {
            let expected = format!("{}, one per head", heads.len());
            return Err(Error::invalid("groups", expected, groups.len()));
        }
        // A group goes by the lowest of its heads' names.
        let mut lowest = BTreeMap::new();
        for (head, group) in heads.iter().zip(groups) {
            let name = lowest.entry(group).or_insert(head.name());
            *name = head.name().min(name);
        }
        let names: Vec<&str> = groups.iter().map(|group| lowest[group]).collect();
        Self::by_group(&names, "different heads", fraction, seed)
    }

    fn by_group(names: &[&str], what: &str, fraction: f64, seed: Seed) -> Result<Self, Error> {
        if !(0.0..1.0).contains(&fraction) {
            return Err(Error::invalid("held-out share", "at least 0 and below 1", fraction));
        }
        if fraction == 0.0 {
            return Ok(Self { kept: (0..names.len()).collect(), held_out: Vec::new() });
        }
        let mut groups = BTreeMap::<&str, Vec<usize>>::new();
        for (index, name) in names.iter().enumerate() {
            groups.entry(name).or_default().push(index);
        }
        if groups.len() < 2 {
            return Err(Error::invalid(what, "at least 2, to hold some out", groups.len()));
        }
        let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
        groups.shuffle(&mut seed.rng());

        let wanted = fraction * names.len() as f64;
        let mut kept = groups.pop().unwrap_or_default();
        let mut held_out = Vec::new();
        for group in groups {
            let comes_closer = held_out.len() as f64 + group.len() as f64 / 2.0 <= wanted;
            if held_out.is_empty() || comes_closer { &mut held_out } else { &mut kept }
                .extend(group);
        }
        kept.sort_unstable();
        held_out.sort_unstable();
        Ok(Self { kept, held_out })
    }
}
