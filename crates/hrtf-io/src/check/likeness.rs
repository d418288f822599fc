//! Which heads are the same head.
//!
//! A copy has the same levels and delays. A second measurement has the same *detail*: the steps in
//! level from band to band, less their mean over directions, which removes the equipment's response.

use super::profile::{BANDS, Probe, Profile};
use rayon::prelude::*;
use std::ops::Range;

/// A copy's mean differences are under these, in decibels and seconds.
const COPY_LEVEL: f32 = 0.05;
const COPY_DELAY: f64 = 1e-6;

/// The probes that two heads must share for their detail to be compared.
const LEAST_PROBES: usize = 75;

/// The steps that are compared, and the mean difference in decibels under which heads are the same.
/// Both lie between the repeats and the closest strangers among 230 heads of five databases.
const TESTS: [(Range<usize>, f32); 2] = [
    // 0.8 to 12.8 kHz: the same person.
    (0..BANDS - 1, 1.1),
    // 1.6 to 4 kHz: the same head and torso, perhaps with other pinnae.
    (6..13, 0.7),
];

/// The least detail, in decibels, that is a fingerprint. Simple models of a head all look alike.
const LEAST_DETAIL: f32 = 0.8;

/// In a set of at least this many heads, a pair must also be under this share of the median
/// difference, since heads from one model are close without being the same.
const CROWD: (usize, f32) = (4, 0.6);

type Steps = [[f32; BANDS]; 2];

/// For each head, the first that is the same.
pub(super) fn groups(profiles: &[Profile]) -> Vec<usize> {
    let pairs: Vec<_> = (0..profiles.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    let compare = |&(a, b): &(usize, usize)| Comparison::of(&profiles[a], &profiles[b]);
    let comparisons: Vec<_> = pairs.par_iter().map(compare).collect();
    let limits = [0, 1].map(|test| limit(test, &comparisons));
    let mut groups: Vec<usize> = (0..profiles.len()).collect();
    for (&(a, b), comparison) in pairs.iter().zip(&comparisons) {
        let is_close = |test: usize| comparison.differences[test].is_some_and(|d| d < limits[test]);
        if comparison.is_copy || (0..TESTS.len()).any(is_close) {
            let (first, second) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
            groups.iter_mut().filter(|group| **group == second).for_each(|group| *group = first);
        }
    }
    groups
}

fn limit(test: usize, comparisons: &[Comparison]) -> f32 {
    let mut all: Vec<f32> = comparisons.iter().filter_map(|c| c.differences[test]).collect();
    let ((crowd, share), middle) = (CROWD, all.len() / 2);
    if all.len() < crowd * (crowd - 1) / 2 {
        return TESTS[test].1;
    }
    TESTS[test].1.min(share * *all.select_nth_unstable_by(middle, f32::total_cmp).1)
}

struct Comparison {
    is_copy: bool,
    /// For each of the tests that can be made.
    differences: [Option<f32>; 2],
}

impl Comparison {
    fn of(a: &Profile, b: &Profile) -> Self {
        let shared = a.probes.iter().zip(&b.probes).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
        let (shared, bands): (Vec<_>, _) = (shared.collect(), a.bands.min(b.bands));
        let is_copy = is_copy(&shared, bands);
        if shared.len() < LEAST_PROBES {
            return Self { is_copy, differences: [None; 2] };
        }
        let own = detail(shared.iter().map(|(a, _)| a.levels));
        let difference =
            detail(shared.iter().map(|(a, b)| combine(a.levels, b.levels, |a, b| a - b)));
        let differences = TESTS.map(|(steps, _)| {
            let mean = |detail: &Steps| {
                detail.iter().flat_map(|ear| &ear[steps.clone()]).sum::<f32>()
                    / (2 * steps.len()) as f32
            };
            (steps.end < bands && mean(&own) >= LEAST_DETAIL).then(|| mean(&difference))
        });
        Self { is_copy, differences }
    }
}

/// Whether delays and levels are equal, but for one overall gain.
fn is_copy(shared: &[(&Probe, &Probe)], bands: usize) -> bool {
    let delay_difference: f64 = shared.iter().map(|(a, b)| (a.delay - b.delay).abs()).sum();
    if delay_difference >= COPY_DELAY * shared.len() as f64 {
        return false;
    }
    let differences = shared.iter().map(|(a, b)| combine(a.levels, b.levels, |a, b| a - b));
    let differences: Vec<f32> =
        differences.flatten().flat_map(|ear| ear.into_iter().take(bands)).collect();
    let count = differences.len() as f32;
    let gain = differences.iter().sum::<f32>() / count;
    differences.iter().map(|difference| (difference - gain).abs()).sum::<f32>() < COPY_LEVEL * count
}

/// The mean absolute deviation, over probes, of each step from a band to the next.
fn detail(levels: impl ExactSizeIterator<Item = Steps> + Clone) -> Steps {
    let share = (levels.len() as f32).recip();
    let step = |ear: [f32; BANDS]| std::array::from_fn(|i| ear[(i + 1).min(BANDS - 1)] - ear[i]);
    let steps = levels.map(|levels| levels.map(step));
    let add = |sum, steps| combine(sum, steps, |sum, step| sum + share * step);
    let mean = steps.clone().fold([[0.0; BANDS]; 2], add);
    steps
        .map(|steps| combine(steps, mean, |step, mean| (step - mean).abs()))
        .fold([[0.0; BANDS]; 2], add)
}

fn combine(mut a: Steps, b: Steps, operation: impl Fn(f32, f32) -> f32) -> Steps {
    a.as_flattened_mut().iter_mut().zip(b.as_flattened()).for_each(|(a, b)| *a = operation(*a, *b));
    a
}
