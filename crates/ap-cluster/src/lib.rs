#![doc = include_str!("../README.md")]

mod adaptive;
mod clustering;
mod count;
mod error;
mod matrix;
mod median;
mod messages;
mod plain;
mod real;
mod silhouette;
mod streak;

pub use adaptive::{AdaptiveAffinityPropagation, AdaptiveClustering, Candidate};
pub use clustering::Clustering;
pub use error::Error;
pub use ndarray;
pub use plain::{AffinityPropagation, Preference};
pub use real::Real;
pub use silhouette::silhouettes;
