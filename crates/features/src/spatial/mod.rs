//! Band spectra of the two ears, pooled over time, and the cues that the robust model reads off them.
//!
//! An [`Analyzer`] cuts audio of any sample rate into [`Frame`]s. A [`Pool`] sums frames under two
//! weightings (see [`Gate`]) in constant memory, and its [`Summary`] gives the cues. Everything after
//! the sums works on [`Bands`], so training can compute a summary directly, without rendering audio.

mod analyzer;
mod bands;
mod cues;
mod delay;
mod gate;
mod layout;
mod leakage;
pub mod math;
mod pool;
mod split;
mod summary;

pub use analyzer::{Analyzer, Frame, Vote};
pub use bands::{BANDS, Bands, Spectra, band_at, frequency_at};
pub use cues::{Anchor, CUES};
pub use delay::{LAGS, Peak, delay_at, delay_of, interaural_phase, lag_of, lateral_angle};
pub use gate::Gate;
pub use pool::Pool;
pub use split::Selection;
pub use summary::{Pooled, Summary};
