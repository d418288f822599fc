//! Which heads are the same head.
//!
//! A copy has the same levels and delays. A second measurement has the same *detail*: the steps in
//! level from band to band, less their mean over directions, which removes the equipment's response.

use super::profile::{BANDS, Probe, Profile};
use rayon::prelude::*;
use std::ops::Range;

/// A copy's mean differences are under these, in decibels and seconds.
const COPY_LEVEL: f32 = 0.2;
const COPY_DELAY: f64 = 2.5e-6;

/// How far the estimates of one delay at two rates lie apart at most, in samples at the lower.
const RESAMPLED_DELAY: f64 = 0.2;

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

/// The most heads that one can resemble. More than that is a population from one model, whose
/// members are close without being the same.
const MAX_REPEATS: usize = 3;

type Steps = [[f32; BANDS]; 2];

/// For each head, the first that is the same.
pub(super) fn groups(profiles: &[Profile]) -> Vec<usize> {
    let pairs: Vec<_> = (0..profiles.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    let matching = |test: &(dyn Fn(usize, usize) -> bool + Sync)| -> Vec<_> {
        pairs.par_iter().copied().filter(|&(a, b)| test(a, b)).collect()
    };
    let mut groups: Vec<usize> = (0..profiles.len()).collect();
    matching(&|a, b| is_copy(&profiles[a], &profiles[b]))
        .into_iter()
        .for_each(|pair| join(&mut groups, pair));
    let is_original = |index: usize| groups[index] == index;
    let repeats =
        matching(&|a, b| is_original(a) && is_original(b) && is_repeat(&profiles[a], &profiles[b]));
    let mut counts = vec![0; profiles.len()];
    repeats.iter().flat_map(|&(a, b)| [a, b]).for_each(|index| counts[index] += 1);
    let distinct = repeats.into_iter().filter(|&(a, b)| counts[a].max(counts[b]) <= MAX_REPEATS);
    distinct.for_each(|pair| join(&mut groups, pair));
    groups
}

fn join(groups: &mut [usize], (a, b): (usize, usize)) {
    let (first, second) = (groups[a].min(groups[b]), groups[a].max(groups[b]));
    groups.iter_mut().filter(|group| **group == second).for_each(|group| *group = first);
}

/// Whether the detail is rich, and nearly equal.
fn is_repeat(a: &Profile, b: &Profile) -> bool {
    let (shared, bands) = (shared(a, b), a.bands.min(b.bands));
    if !a.is_from_file || !b.is_from_file || shared.len() < LEAST_PROBES {
        return false;
    }
    let difference = detail(shared.iter().map(|(a, b)| combine(a.levels, b.levels, |a, b| a - b)));
    TESTS.into_iter().any(|(steps, limit)| {
        let mean = |detail: Steps| {
            detail.iter().flat_map(|ear| &ear[steps.clone()]).sum::<f32>()
                / (2 * steps.len()) as f32
        };
        steps.end < bands
            && mean(difference) < limit
            && mean(detail(shared.iter().map(|(a, _)| a.levels))) >= LEAST_DETAIL
    })
}

fn shared<'a>(a: &'a Profile, b: &'a Profile) -> Vec<(&'a Probe, &'a Probe)> {
    a.probes.iter().zip(&b.probes).filter_map(|(a, b)| a.as_ref().zip(b.as_ref())).collect()
}

/// Whether delays and levels are equal, but for one overall gain.
pub(super) fn is_copy(a: &Profile, b: &Profile) -> bool {
    let (shared, bands) = (shared(a, b), a.bands.min(b.bands));
    let delay_difference: f64 = shared.iter().map(|(a, b)| (a.delay - b.delay).abs()).sum();
    let tolerance = match a.sample_rate == b.sample_rate {
        true => COPY_DELAY,
        false => COPY_DELAY.max(RESAMPLED_DELAY / f64::from(a.sample_rate.min(b.sample_rate))),
    };
    if delay_difference >= tolerance * shared.len() as f64 {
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
