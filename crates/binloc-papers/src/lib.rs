#![doc = include_str!("../README.md")]

mod findings;
mod lab;
mod odwyer;
mod reproduction;
mod results;
mod scores;
mod settings;
mod wang;

pub mod scorecard;
pub mod split;

pub use reproduction::{Paper, Reproduction, Scale};
pub use results::{Figure, Results};
