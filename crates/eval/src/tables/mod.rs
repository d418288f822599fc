//! Tables in CSV files, as programs and spreadsheets save them.

mod labels;
mod layout;
mod sheet;
mod similarity;

pub use labels::{Label, read_labels};
pub use similarity::Similarity;
