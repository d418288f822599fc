//! The crate as its users see it.

mod reproduce;
mod scorecard;
