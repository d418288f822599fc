//! Fitting a model of the pretrained kind to one head.

mod clips;
mod head;

pub use clips::adapt_to_clips;
pub use head::adapt_to_head;

use binaural_core::Error;
use localizer_runtime::{Model, robust::RobustModel};

fn adaptable(model: &Model) -> Result<&RobustModel, Error> {
    let other =
        || Error::invalid("model to adapt", "one of the robust recipe", &model.recipe().name);
    model.robust().ok_or_else(other)
}
