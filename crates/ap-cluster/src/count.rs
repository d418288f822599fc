//! The search for a preference that gives a wanted number of clusters.

use crate::{
    Clustering, Error, Real,
    clustering::refine,
    matrix::{Matrix, best},
    plain::Schedule,
};
use std::cmp;

/// Enough to double the first guess a thousandfold, and then to bisect to four digits.
const ATTEMPTS: usize = 24;
/// For a preference at which the caller's schedule does not converge.
const CALM: Schedule = Schedule { damping: 0.9, max_iterations: 1000, stable_iterations: 100 };

pub(crate) fn search<T: Real>(
    similarity: &Matrix<'_, T>,
    schedule: Schedule,
    wanted: usize,
) -> Result<Clustering, Error> {
    let n = similarity.points();
    Error::unless((1..=n).contains(&wanted), "clusters", format_args!("1 to {n}"), wanted)?;
    let everyone: Vec<usize> = (0..n).collect();
    let (exemplars, labels) = (everyone.clone(), everyone);
    let mut larger =
        Clustering { exemplars, labels, converged: true, iterations: 0, preference: None };
    if wanted == n {
        return Ok(larger);
    }

    // The search is over the preference's depth below the highest similarity; at 0 every point is alone.
    let highest = similarity.highest();
    let mut depth = (highest - similarity.lowest) / 2.0;
    let (mut too_shallow, mut too_deep) = (0.0, f64::INFINITY);
    for _ in 0..ATTEMPTS {
        let preferences = vec![highest - depth; n];
        let mut found = schedule.run(similarity, &preferences);
        // Under a very low preference, all points can pass for exemplars until messages have spread.
        if !found.converged || found.exemplars.len() == n {
            found = CALM.run(similarity, &preferences);
        }
        let count = found.exemplars.len();
        if !found.converged || count < wanted {
            too_deep = depth;
        } else if count == wanted {
            return Ok(found);
        } else {
            too_shallow = depth;
            larger = cmp::min_by_key(found, larger, |clustering| clustering.exemplars.len());
        }
        depth = if too_deep.is_finite() { too_shallow.midpoint(too_deep) } else { 2.0 * depth };
    }
    Ok(reduce(similarity, larger, wanted))
}

/// Drops, one by one, the exemplar whose members lose least by moving to their next best.
fn reduce<T: Real>(
    similarity: &Matrix<'_, T>,
    mut clustering: Clustering,
    wanted: usize,
) -> Clustering {
    let preferences = vec![similarity.highest(); similarity.points()];
    while clustering.exemplars.len() > wanted {
        let Clustering { exemplars, labels, .. } = &mut clustering;
        let mut changes = vec![0.0; exemplars.len()];
        for (i, &label) in labels.iter().enumerate() {
            let own = exemplars[label];
            let others = exemplars.iter().filter(|&&k| k != own).map(|&k| similarity.get(i, k));
            let now = if i == own { preferences[i] } else { similarity.get(i, own) };
            changes[label] += others.fold(f64::NEG_INFINITY, f64::max) - now;
        }
        exemplars.remove(best(changes));
        (*exemplars, *labels) = refine(similarity, &preferences, exemplars);
    }
    Clustering { preference: None, ..clustering }
}
