//! The robust method: one network that reads a direction, anywhere on the sphere, off pooled spectra.
//!
//! Most programs reach it through [`Localizer`](crate::Localizer). This module is for training one.

mod belief;
mod calibration;
pub(crate) mod census;
mod listener;
mod model;
pub mod outputs;
mod question;
pub(crate) mod reading;
mod recipe;

pub use calibration::Calibration;
pub(crate) use listener::Listener;
pub use model::RobustModel;
pub(crate) use question::Question;
pub use recipe::{Augmentation, RobustRecipe};
