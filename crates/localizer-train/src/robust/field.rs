//! The directed sound at the ears, for each unit of the source's power.

use super::{
    dice::{CENTRES, WIDTHS, per_band},
    ears::Arrival,
};
use binaural_features::spatial::{BANDS, Bands, Spectra, math};

pub(super) struct Field {
    /// The real and imaginary amplitude, in each ear, of all that is coherent with the source.
    pub(super) left: [Bands; 2],
    pub(super) right: [Bands; 2],
    /// The spectra of what is not.
    pub(super) unrelated: Spectra,
}

impl Field {
    /// The direct sound, with the left ear's amplitude raised and the right's lowered by `bias`.
    #[inline(always)]
    pub(super) fn of(direct: &Arrival, bias: f32) -> Self {
        Self {
            left: [per_band!(|b| direct.left[b] * (1.0 + bias)), [0.0; BANDS]],
            right: [0, 1].map(|part| per_band!(|b| direct.right[part][b] * (1.0 - bias))),
            unrelated: Spectra { right: direct.incoherent, ..Spectra::SILENT },
        }
    }

    /// Adds a copy of the source that comes `lag` seconds late.
    ///
    /// It interferes with the direct sound in bands narrower than its comb, and adds power elsewhere.
    #[inline(always)]
    pub(super) fn add_echo(&mut self, echo: &Arrival, power: &Bands, lag: f32) {
        let (centres, widths) = (&*CENTRES, &*WIDTHS);
        let coherence = per_band!(|b| math::exp(-(1.5 * widths[b] * lag).powi(2).min(15.0)));
        for b in 0..BANDS {
            let (cos, sin) = math::phasor(-centres[b] * lag);
            let amplitude = coherence[b] * power[b].sqrt();
            let (x, y) = (amplitude * cos, amplitude * sin);
            self.left[0][b] += x * echo.left[b];
            self.left[1][b] += y * echo.left[b];
            self.right[0][b] += x * echo.right[0][b] - y * echo.right[1][b];
            self.right[1][b] += x * echo.right[1][b] + y * echo.right[0][b];
        }
        self.add_unrelated(echo, &per_band!(|b| power[b] * (1.0 - coherence[b] * coherence[b])));
    }

    /// Adds a sound that has nothing in common with the source.
    #[inline(always)]
    pub(super) fn add_unrelated(&mut self, sound: &Arrival, power: &Bands) {
        for (b, power) in power.iter().enumerate() {
            let [left, right, real, imaginary] =
                outer([sound.left[b], 0.0], [sound.right[0][b], sound.right[1][b]]);
            self.unrelated.left[b] += power * left;
            self.unrelated.right[b] += power * (right + sound.incoherent[b]);
            self.unrelated.real[b] += power * real;
            self.unrelated.imaginary[b] += power * imaginary;
        }
    }

    /// The log ratio of the ears' total powers, for a source with this power density.
    pub(super) fn level_difference(&self, density: &Bands) -> f32 {
        let power = |[real, imaginary]: &[Bands; 2]| -> f32 {
            (0..BANDS)
                .map(|b| WIDTHS[b] * density[b] * (real[b].powi(2) + imaginary[b].powi(2)))
                .sum()
        };
        ((power(&self.left) + 1e-20) / (power(&self.right) + 1e-20)).ln()
    }
}

/// `[|L|², |R|², Re L R*, Im L R*]` of two complex amplitudes.
#[inline(always)]
pub(super) fn outer([a, b]: [f32; 2], [c, d]: [f32; 2]) -> [f32; 4] {
    [a * a + b * b, c * c + d * d, a * c + b * d, b * c - a * d]
}
