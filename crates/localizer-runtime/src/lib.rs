#![doc = include_str!("../README.md")]

mod error;
mod input;
mod localizer;
mod model;
pub mod parts;
pub mod recipe;
pub mod robust;
mod tracker;

pub use error::Error;
pub use localizer::{Listening, Localizer};
pub use model::{Model, Provenance};
pub use recipe::Recipe;
pub use tracker::{Tracked, Tracker, Update};
