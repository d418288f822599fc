//! Adapting to a head's own responses.

use crate::{Error, robust};
use binaural_core::{Clip, Head, Progress, Seed};
use localizer_runtime::{
    Model, Provenance,
    parts::Method,
    robust::{Augmentation, RobustRecipe},
};

/// Trains `model` further on one head's responses, in about a minute on two cores.
///
/// The result is several times as exact on that head, and worse on others. It keeps its tolerance of
/// rooms, noise and other sounds. Directions that the head did not measure, such as those below it,
/// become unlikely answers. `speech` may be simulated.
///
/// # Errors
/// If the model is not of the `robust` recipe, no clip of `speech` lasts 0.2 s, or `progress` cancels.
pub fn adapt_to_head(
    model: &Model,
    head: &Head,
    speech: &[Clip],
    seed: Seed,
    progress: &Progress,
) -> Result<Model, Error> {
    let augmentation =
        Augmentation { size: 0.004, mismatch: 0.4, ..Augmentation::default().of_one_head() };
    let recipe = RobustRecipe {
        steps: 4000,
        learning_rate: 8e-4,
        dropout: 0.0,
        augmentation,
        ..RobustRecipe::default()
    };
    let adapted =
        robust::specialise(super::adaptable(model)?, &recipe, head, speech, seed, progress)?;
    let provenance = Provenance {
        heads: extended(model.heads(), [head.name()]),
        speakers: extended(model.speakers(), speech.iter().map(|clip| clip.speaker.as_str())),
    };
    Ok(Model::new(model.recipe().clone(), Method::Robust(adapted), provenance)?)
}

fn extended<'a>(names: &[String], more: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut names = names.to_vec();
    for name in more {
        if !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }
    names
}
