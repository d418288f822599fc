#![doc = include_str!("../README.md")]

mod check;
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

pub use binaural_core::{Direction, Grid, Head, Stereo};
pub use check::{Finding, check, ensure_usable, fix_reversed, same_head_groups};
pub use error::{Error, Problem};
pub use ndarray;
pub use pattern::Pattern;
pub use reader::{Reader, Reversed, read, read_all, read_dir};
pub use sofa::write_sofa;
