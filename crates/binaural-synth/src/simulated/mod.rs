//! Heads and speech from models, so that experiments run with nothing downloaded.

mod heads;
mod responses;
mod robots;
mod speech;

pub use heads::simulated_heads;
pub use robots::simulated_robots;
pub use speech::simulated_speech;

use binaural_core::Error;

fn check_sample_rate(sample_rate: u32) -> Result<(), Error> {
    if (8000..=384_000).contains(&sample_rate) {
        return Ok(());
    }
    Err(Error::invalid("sample rate to simulate", "8000 to 384000 Hz", sample_rate))
}
