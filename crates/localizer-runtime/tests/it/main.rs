//! Recipes, model files and locating, through the public API.

mod kept;
mod localizer;
mod model_files;
#[cfg(feature = "pretrained")]
mod pretrained;
mod recipes;
#[cfg(feature = "pretrained")]
mod simulated;
#[cfg(feature = "pretrained")]
mod tracking;
