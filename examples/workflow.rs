//! The three stages.

fn main() {}
