//! Sharing a frame's bands out among sources.
//!
//! Two sounds seldom fill the same band at the same moment: one talker's vowel lies below another's
//! hiss. So each band goes whole to the source whose interaural delay it fits best.

use super::{BANDS, Frame, bands::CENTRES, delay::PHASE_BANDS, interaural_phase, math};
use std::{f32::consts::TAU, ops::Range};

/// The treble is judged in stretches of this many bands.
const STRETCH: usize = 8;
/// Its group delay is the turn of the phase over this many FFT bins.
const STRIDE: usize = 8;
/// The seconds of delay that go with a level difference of 1, as a natural logarithm of power.
const DELAY_PER_LEVEL: f32 = 130e-6;

/// Some of the bands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection(u64);

impl Selection {
    /// Every band.
    pub const ALL: Self = Self(u64::MAX);

    #[inline(always)]
    pub(super) fn contains(self, band: usize) -> bool {
        self.0 >> band & 1 == 1
    }
}

impl Frame {
    /// Gives each band to one of the sources that have a delay, in seconds.
    pub fn split<const N: usize>(&self, delays: [Option<f32>; N]) -> [Selection; N] {
        let mut selections = [Selection::default(); N];
        let mut give = |bands: Range<usize>, misfit: &dyn Fn(f32) -> f32| {
            let misfits =
                delays.iter().zip(&mut selections).filter_map(|(d, s)| Some((misfit((*d)?), s)));
            if let Some((_, selection)) = misfits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                bands.for_each(|band| selection.0 |= 1 << band);
            }
        };
        for (band, &centre) in CENTRES[..PHASE_BANDS].iter().enumerate() {
            let [.., real, imaginary] = self.sum(self.layout.bins_of(band..band + 1));
            give(band..band + 1, &|delay| {
                let (cos, sin) = math::phasor(interaural_phase(centre, delay));
                -real * cos - imaginary * sin
            });
        }
        for first in (PHASE_BANDS..BANDS).step_by(STRETCH) {
            let bands = first..BANDS.min(first + STRETCH);
            let heard = self.treble_delay(self.layout.bins_of(bands.clone()));
            give(bands, &|delay| (delay - heard).abs());
        }
        selections
    }

    /// Up here the pinna scrambles the phase itself, but its slope and the head's shadow each tell
    /// the delay roughly.
    fn treble_delay(&self, bins: Range<usize>) -> f32 {
        let [left, right, ..] = self.sum(bins.clone());
        let scale = 1.0 / (left + right + 1e-36);
        let (mut real, mut imaginary) = (0.0, 0.0);
        for pair in self.bins[bins].windows(STRIDE + 1) {
            let [a, b, c, d] =
                [pair[STRIDE][2], pair[STRIDE][3], pair[0][2], pair[0][3]].map(|x| x * scale);
            real += a * c + b * d;
            imaginary += b * c - a * d;
        }
        let by_slope = f32::atan2(imaginary, real) / (TAU * self.layout.frequency(STRIDE));
        let by_shadow = DELAY_PER_LEVEL * math::ln((left * scale + 1e-3) / (right * scale + 1e-3));
        0.5 * (by_slope + by_shadow)
    }
}
