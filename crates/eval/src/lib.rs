#![doc = include_str!("../README.md")]

mod confusion;
mod error;
mod estimate;
mod metric;
mod plot;
mod report;
mod split;
mod tables;

pub use binaural_core::Angle;
pub use confusion::Confusion;
pub use error::Error;
pub use estimate::Estimate;
pub use metric::{Metric, Trial};
pub use plot::{BarChart, Chart, HeatMap, Plot, TrackPlot};
pub use report::{Report, Table};
pub use split::Split;
pub use tables::{Label, Similarity, read_labels};
