//! Training the robust method, without rendering any audio.
//!
//! The time-averaged spectra of the two ears are the source's spectrum times |L|², |R|² and L R* of
//! the head. So an example takes a few products of band spectra, about a hundredth of the time of
//! rendering it, and each one can have a head, a source, a room and a noise of its own.

mod artificial;
mod atlas;
mod calibration;
mod channel;
mod dice;
mod ears;
mod examples;
mod exposure;
mod field;
mod fitting;
mod objective;
mod posture;
mod scene;
mod sources;
mod transfer;

use self::{atlas::Atlas, examples::Examples, sources::Sources};
use binaural_core::{Clip, Error, Head, Progress, Seed};
use localizer_runtime::robust::{Calibration, RobustModel, RobustRecipe};
use rayon::prelude::*;
use std::path::Path;

/// Every twelfth head is kept out of training, to measure how sure the network may be of strangers.
const VALIDATION_STRIDE: usize = 12;

/// Trains a model on `heads`, which may have any grids and sample rates.
///
/// `checkpoint` names a file that training rewrites as it goes and resumes from, to the same result.
pub fn train(
    recipe: &RobustRecipe,
    heads: &[&Head],
    speech: &[Clip],
    seed: Seed,
    checkpoint: Option<&Path>,
    progress: &Progress,
) -> Result<RobustModel, Error> {
    recipe.check()?;
    if heads.is_empty() {
        return Err(Error::invalid("heads", "at least one", "none"));
    }
    let sources = Sources::new(speech)?;
    let persons = hrtf_io::same_head_groups(heads);
    let is_held_out = |&(index, _): &(usize, _)| {
        let is_unique = || persons.iter().filter(|&&person| person == persons[index]).count() == 1;
        (index + 1) % VALIDATION_STRIDE == 0 && is_unique()
    };
    let atlases: Vec<Atlas> = heads.par_iter().map(|head| Atlas::new(head)).collect();
    let (validation, training): (Vec<_>, Vec<_>) =
        atlases.into_iter().enumerate().partition(is_held_out);
    let training: Vec<Atlas> =
        training.into_iter().map(|(_, atlas)| atlas.straightened()).collect();
    let validation: Vec<Atlas> = validation.into_iter().map(|(_, atlas)| atlas).collect();

    let augmentation = recipe.augmentation;
    let artificial =
        if augmentation.artificial > 0.0 { artificial::atlases(seed)? } else { vec![] };
    let examples =
        Examples::for_any_head(&training, &sources, augmentation).with_artificial(&artificial);
    let network = fitting::new_network(recipe, &examples, seed)?;
    let network = fitting::fit(network, recipe, &examples, seed, checkpoint, progress)?;
    calibration::for_strangers(network, &training, &validation, &sources, augmentation, seed)
}

/// Trains `model` further, on one head just as it was measured.
pub(crate) fn specialise(
    model: &RobustModel,
    recipe: &RobustRecipe,
    head: &Head,
    speech: &[Clip],
    seed: Seed,
    progress: &Progress,
) -> Result<RobustModel, Error> {
    let (atlas, sources) = (Atlas::new(head), Sources::new(speech)?);
    let examples = Examples::for_one_head(&atlas, &sources, recipe.augmentation);
    let network = fitting::fit(model.network().clone(), recipe, &examples, seed, None, progress)?;
    let model = RobustModel::new(network, Calibration::default())?;
    calibration::with_fitted_temperature(&model, &examples, 0.9, seed)
}
