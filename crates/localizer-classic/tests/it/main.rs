//! The crate as its users see it.

mod forest;
mod parametric;
