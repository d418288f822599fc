#![doc = include_str!("../README.md")]

mod convolution;
mod diffuse;
mod fft;
mod gaussian;
mod mixture;
mod motion;
mod noise;
mod overlap_save;
mod render;
mod room;
mod simulated;

pub use convolution::{Renderer, TransformedSource};
pub use diffuse::DiffuseField;
pub use mixture::{add_at_ratio, mix};
pub use motion::render_moving;
pub use noise::{add_noise, uncorrelated_noise, white_noise};
pub use render::{convolve, render};
pub use room::Room;
pub use simulated::{simulated_heads, simulated_robots, simulated_speech};

/// In metres a second, in air at 20 °C.
const SPEED_OF_SOUND: f64 = 343.0;
