//! The binloc command: locate, track, train and evaluate.

fn main() {}
