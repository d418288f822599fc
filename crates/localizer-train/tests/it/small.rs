//! Recipes and data that take a fraction of a second.

use binaural_core::{Clip, Grid, Head, Seed};
use binaural_synth::{simulated_heads, simulated_speech};
use localizer_runtime::Recipe;

pub(crate) const RATE: u32 = 16_000;
pub(crate) const BROADBAND: &str = "features = { kind = 'broadband' }";
pub(crate) const NETWORK: &str =
    "kind = 'network', hidden = [32], learning_rate = 0.01, length = { steps = 300 }";

/// A recipe on the horizon with a line for the `features`, and the keys of a `learner`.
pub(crate) fn recipe(features: &str, learner: &str) -> Recipe {
    let text = format!(
        "name = 'small'\nsample_rate = {RATE}\ndirections = 'horizon'\n{features}\n\
         learner = {{ {learner} }}\n[data]\ntraining = {{ per_direction = 8, seconds = 0.2 }}\n\
         validation = {{ per_direction = 1, seconds = 0.2 }}\n\
         test = {{ per_direction = 2, seconds = 0.3 }}"
    );
    Recipe::from_toml(&text).unwrap()
}

pub(crate) fn heads(count: usize) -> Vec<Head> {
    simulated_heads(count, &Grid::cipic_horizon(), RATE, Seed(1)).unwrap()
}

/// Training speech, and test speech by another speaker.
pub(crate) fn speech() -> [Vec<Clip>; 2] {
    let mut training = simulated_speech(5, 2, RATE, Seed(2)).unwrap();
    let test = training.split_off(8);
    [training, test]
}

pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
