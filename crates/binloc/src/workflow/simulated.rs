//! Data to run on with nothing downloaded.

use crate::{Clip, Error, Head, Recipe, Seed, synth};

const HEADS: usize = 25;
const SPEAKERS: usize = 12;
const SENTENCES: usize = 4;

/// 25 heads from a physical model, with the directions and the sample rate that `recipe` needs.
///
/// # Errors
/// If the recipe is invalid.
pub fn simulated_heads(recipe: &Recipe, seed: Seed) -> Result<Vec<Head>, Error> {
    recipe.check()?;
    let mut directions = recipe.directions.grid()?.to_vec();
    for &direction in recipe.for_one_head().directions.grid()?.iter() {
        if !directions.contains(&direction) {
            directions.push(direction);
        }
    }
    let grid = crate::Grid::new(directions)?;
    Ok(synth::simulated_heads(HEADS, &grid, recipe.sample_rate, seed.named("heads"))?)
}

/// 48 speech-like clips by 12 voices, at the sample rate of `recipe`.
///
/// # Errors
/// If the recipe is invalid.
pub fn simulated_speech(recipe: &Recipe, seed: Seed) -> Result<Vec<Clip>, Error> {
    recipe.check()?;
    Ok(synth::simulated_speech(SPEAKERS, SENTENCES, recipe.sample_rate, seed.named("speech"))?)
}

/// Whether `head` is named as the physical model names its heads.
pub(super) fn is_simulated(head: &Head) -> bool {
    head.path().is_none() && head.name().starts_with("simulated_")
}
