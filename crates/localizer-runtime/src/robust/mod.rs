//! The robust method: one network that reads a direction, anywhere on the sphere, off pooled spectra.
//!
//! Most programs reach it through [`Localizer`](crate::Localizer). This module is for training one.

pub(crate) mod belief;
pub(crate) mod census;
mod listener;
mod model;
pub mod outputs;
mod recipe;

pub use listener::{Listener, Question};
pub use model::{Calibration, RobustModel};
pub use recipe::{Augmentation, RobustRecipe};
