//! How much each frame counts, band by band.

use super::{BANDS, Bands};

/// Keeps the recursions clear of zero and of denormal numbers.
const TINY: f32 = 1e-34;
/// The memory of past power fades by this factor each frame: as a room with an RT60 of 0.9 s does.
const ECHO_DECAY: f32 = 0.85;
/// The noise floor may rise by this factor each frame: about 8 dB a second.
const FLOOR_RISE: f32 = 1.02;

/// Weights frames in two ways, from the power of both ears. Neither depends on the level.
///
/// The first weighting favours what stands above the steady noise floor, which keeps the spectral
/// cues to elevation in noise. The second favours onsets, which arrive before their echoes. Both
/// become even for a steady sound.
#[derive(Clone, Debug)]
pub struct Gate {
    smoothed: Bands,
    floor: Bands,
    echo: Bands,
    started: bool,
}

impl Default for Gate {
    fn default() -> Self {
        Self { smoothed: [0.0; BANDS], floor: [0.0; BANDS], echo: [0.0; BANDS], started: false }
    }
}

impl Gate {
    /// The two weights of each band of the next frame, between 0 and about 1.
    #[inline(always)]
    pub fn weigh(&mut self, power: &Bands) -> [Bands; 2] {
        if !self.started {
            // A recording may begin in the middle of a sound, so its first frame is no onset.
            *self = Self { smoothed: *power, floor: *power, echo: *power, started: true };
        }
        let mut weights = [[0.0; BANDS]; 2];
        for (band, power) in power.iter().enumerate() {
            let power = power + TINY;
            let smoothed = 0.75 * self.smoothed[band] + 0.25 * power;
            let floor = (FLOOR_RISE * self.floor[band] + 1e-7 * smoothed).min(smoothed);
            let above_floor = (1.0 - 2.0 * floor / power).max(0.0);
            let above_echo = (1.0 - 1.5 * self.echo[band] / power).max(0.0);
            weights[0][band] = 0.02 + above_floor * above_floor;
            weights[1][band] = 0.001 + above_echo * above_echo;
            self.smoothed[band] = smoothed;
            self.floor[band] = floor;
            self.echo[band] = power.max(ECHO_DECAY * self.echo[band]);
        }
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_onset_counts_once_and_a_sound_above_the_floor_for_as_long_as_it_lasts() {
        let mut gate = Gate::default();
        let weights = [1.0, 1.0, 1000.0, 1000.0].map(|power| gate.weigh(&[power; BANDS]));
        let passed = weights.map(|[above_floor, onset]| [above_floor[9] > 0.9, onset[9] > 0.9]);
        assert_eq!(passed, [[false, false], [false, false], [true, true], [true, false]]);
    }
}
