//! The crate as its users see it.

mod metrics;
mod pictures;
mod splits;
mod tables;
