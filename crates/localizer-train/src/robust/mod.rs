//! Training the robust method, without rendering any audio.
//!
//! The time-averaged spectra of the two ears are the source's spectrum times |L|², |R|² and L R* of
//! the head. So an example takes a few products of band spectra, about a hundredth of the time of
//! rendering it, and each one can have a head, a source, a room and a noise of its own.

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

use self::{atlas::Atlas, examples::Examples, sources::Sources};
use binaural_core::{Clip, Error, Head, Progress, Seed};
use localizer_runtime::robust::{RobustModel, RobustRecipe};
use rayon::prelude::*;
use std::path::Path;

/// Every twelfth head is kept out of training, to measure how sure the network may be of strangers.
const VALIDATION_STRIDE: usize = 12;

/// Whether [`train`] keeps the head at this index for calibration, and so does not learn from it.
pub fn is_validation_head(index: usize) -> bool {
    index % VALIDATION_STRIDE == VALIDATION_STRIDE - 1
}

/// Trains a model on `heads`, which may have any grids and sample rates.
///
/// `checkpoint` names a file that training rewrites as it goes and resumes from, to the same result.
///
/// # Errors
/// If the recipe is out of range, there are no heads or no speech, the checkpoint cannot be read or
/// written, or `progress` cancels.
pub fn train(
    recipe: &RobustRecipe,
    heads: &[Head],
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
    let (validation, training): (Vec<_>, Vec<_>) =
        heads.iter().enumerate().partition(|&(index, _)| is_validation_head(index));
    let training: Vec<Atlas> =
        training.par_iter().map(|(_, head)| Atlas::new(head).straightened()).collect();
    let validation: Vec<Atlas> = validation.par_iter().map(|(_, head)| Atlas::new(head)).collect();

    let examples = Examples::for_any_head(&training, &sources, recipe.augmentation);
    let network = fitting::new_network(recipe, &examples, seed)?;
    let network = fitting::fit(network, recipe, &examples, seed, checkpoint, progress)?;
    calibration::for_strangers(network, &training, &validation, &sources, recipe.augmentation, seed)
}
