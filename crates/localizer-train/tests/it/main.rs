//! Training, testing and resuming, on small simulated data.

mod adapting;
mod fitting;
mod resuming;
mod small;
