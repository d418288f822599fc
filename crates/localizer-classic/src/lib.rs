#![doc = include_str!("../README.md")]

mod forest;
mod parametric;

pub use forest::{FlatForest, Forest, ForestLearner};
pub use parametric::{Parametric, ParametricMethod, ParametricSettings, ParametricStream};
