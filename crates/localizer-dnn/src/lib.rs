#![doc = include_str!("../README.md")]

#[cfg(feature = "candle")]
mod candle;
mod classifier;
mod fused;
mod kernels;
mod learner;
mod matrix;
mod network;
mod settings;
mod task;
mod tensors;
mod trainer;

#[cfg(feature = "candle")]
pub use candle::CandleNetwork;
pub use kernels::softmax::{cross_entropy, softmax};
pub use learner::{Length, NetworkLearner};
pub use network::{Network, Workspace};
pub use settings::{Schedule, Training};
pub use task::{Shard, Task};
pub use tensors::Tensors;
pub use trainer::Trainer;
