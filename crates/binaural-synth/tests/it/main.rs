//! The crate through its public interface.

mod convolution;
mod measure;
mod motion;
mod noise;
mod room;
mod simulated;
