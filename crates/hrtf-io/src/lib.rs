#![doc = include_str!("../README.md")]

mod cipic;
mod error;
pub mod limits;
mod matlab;
mod pattern;
mod reader;
mod responses;
mod search;
mod sofa;
mod wav_folder;

pub use binaural_core::{Direction, Grid, Head};
pub use error::{Error, Problem};
pub use pattern::Pattern;
pub use reader::{Reader, read, read_all, read_dir};
