//! Judging heads from their responses. `ReceiverPosition` is never used: its sign is wrong in
//! several databases whose data is right.

mod continuity;
mod finding;
mod likeness;
mod pose;
mod profile;

pub use finding::Finding;

use crate::Error;
use binaural_core::{Grid, Head, Orientation};
use ndarray::s;
use profile::Profile;
use rayon::prelude::*;
use std::borrow::Borrow;

/// What is wrong with each head, alone and among the others. Nothing, for a good one.
pub fn check(heads: &[Head]) -> Vec<Vec<Finding>> {
    let profiles: Vec<_> = heads.par_iter().map(Profile::of).collect();
    let mut findings: Vec<_> = heads.par_iter().zip(&profiles).map(|(h, p)| alone(h, p)).collect();
    for (index, first) in likeness::groups(&profiles).into_iter().enumerate() {
        if first != index {
            let name = |index: usize| heads[index].name().to_owned();
            let original =
                (first..index).find(|&i| likeness::is_copy(&profiles[i], &profiles[index]));
            findings[index].push(match original {
                Some(original) => Finding::CopyOf(name(original)),
                None => Finding::SameAs(name(first)),
            });
        }
    }
    findings
}

/// For each head, the index of the first that is the same person or dummy, judged from the data: a
/// copy in any format, a repeated measurement, or one dummy with other pinnae. Heads with equal
/// numbers belong on one side of a split.
///
/// A copy is recognised on any grid. Repeats are recognised among heads that were read from files
/// and share half the sphere, up to four measurements of one head.
pub fn same_head_groups(heads: &[impl Borrow<Head> + Sync]) -> Vec<usize> {
    likeness::groups(&heads.par_iter().map(|head| Profile::of(head.borrow())).collect::<Vec<_>>())
}

/// Refuses heads that would give wrong directions: those with a [fatal](Finding::is_fatal) finding.
///
/// # Errors
/// [`Error::Unusable`], for the first such head.
pub fn ensure_usable(heads: &[Head]) -> Result<(), Error> {
    let refusal = |head: &Head| {
        let finding = alone(head, &Profile::of(head)).into_iter().find(Finding::is_fatal)?;
        let head = head.path().map_or(head.name().into(), |path| path.display().to_string());
        Some(Error::Unusable { head, finding })
    };
    heads.par_iter().find_map_first(refusal).map_or(Ok(()), Err)
}

/// Corrects a head whose left and right are [reversed](Finding::Reversed), and leaves any other as
/// it is. One that also faced [backwards](Finding::Backwards) is turned round; otherwise its ears
/// are exchanged.
pub fn fix_reversed(head: Head) -> Head {
    const SHAPE: &str = "the shape is that of a valid head";
    let profile = Profile::of(&head);
    if !pose::findings(&profile).contains(&Finding::Reversed) {
        return head;
    }
    if pose::faces_backwards(&profile) {
        return turned_round(&head).expect(SHAPE);
    }
    let swapped = head.responses().slice(s![.., ..;-1, ..]).to_owned();
    head.with_responses(head.sample_rate(), swapped).expect(SHAPE)
}

fn turned_round(head: &Head) -> Result<Head, binaural_core::Error> {
    let grid =
        Grid::new(head.directions().iter().map(|&d| Orientation::from_yaw(180.0).to_head(d)))?;
    let mut turned = Head::new(head.name(), head.sample_rate(), grid, head.responses().to_owned())?;
    if let Some(path) = head.path() {
        turned = turned.with_path(path);
    }
    match head.distances() {
        Some(distances) => turned.with_distances(distances.to_vec()),
        None => Ok(turned),
    }
}

fn alone(head: &Head, profile: &Profile) -> Vec<Finding> {
    let count = |is_bad: fn(&[f32]) -> bool| {
        (0..head.directions().len()).filter(|&m| head.response(m).into_iter().any(is_bad)).count()
    };
    let non_finite = count(|taps| taps.iter().fold(false, |any, tap| any | !tap.is_finite()));
    let silent = count(|taps| taps.iter().all(|tap| *tap == 0.0));
    let faults = [(non_finite, Finding::NonFinite(non_finite)), (silent, Finding::Silent(silent))];
    let faults = faults.into_iter().filter(|(count, _)| *count > 0).map(|(_, finding)| finding);
    let continuity = continuity::finding(head);
    // A pose means nothing where the directions are wrong.
    let pose = (continuity != Some(Finding::Misplaced)).then(|| pose::findings(profile));
    faults.chain(continuity).chain(pose.into_iter().flatten()).collect()
}
