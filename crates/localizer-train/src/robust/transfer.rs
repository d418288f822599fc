//! One direction of a head, as band spectra.

use binaural_core::Direction;
use binaural_features::spatial::{BANDS, band_at};
use std::array;

/// Spectra are kept every half band, up to 23 kHz, so that they can be stretched in frequency.
pub(super) const POINTS: usize = 2 * BANDS + 20;

/// The torso shapes the spectrum below these frequencies, and the pinna above.
const CROSSOVER: [f32; 2] = [2800.0, 5000.0];

/// How sound from one direction reaches the ears.
#[derive(Clone)]
pub(super) struct Transfer {
    pub(super) direction: Direction,
    /// The interaural delay, in seconds.
    pub(super) delay: f32,
    /// Each ear's log power, less its mean over all directions.
    pub(super) levels: [[f32; POINTS]; 2],
    /// The real and imaginary part of the ears' coherence, with the delay taken out.
    pub(super) coherence: [[f32; POINTS]; 2],
}

impl Transfer {
    /// The transfer `share` of the way to `other`.
    #[inline(always)]
    pub(super) fn blend(&self, other: &Self, share: f32) -> Self {
        let (from, to) = (self.direction.vector(), other.direction.vector());
        let between = array::from_fn(|i| from[i] + f64::from(share) * (to[i] - from[i]));
        let mut blend = self.clone();
        blend.direction = Direction::from_vector(between).unwrap_or(self.direction);
        blend.delay += share * (other.delay - self.delay);
        blend.approach(other, [&[share; POINTS]; 2]);
        blend
    }

    /// Takes away a share of what the torso, the pinna and the fine phase tell of the polar angle, by
    /// moving towards the mean of all transfers on the same `cone`.
    #[inline(always)]
    pub(super) fn strip(&mut self, cone: &Self, [torso, pinna, phase]: [f32; 3]) {
        let [low, high] = CROSSOVER.map(|frequency| 2.0 * band_at(frequency));
        let (mut levels, mut phases) = ([0.0; POINTS], [0.0; POINTS]);
        for point in 0..POINTS {
            let above = ((point as f32 - low) / (high - low)).clamp(0.0, 1.0);
            levels[point] = torso + above * (pinna - torso);
            phases[point] = levels[point].max(phase);
        }
        self.approach(cone, [&levels, &phases]);
    }

    /// Moves the levels and the coherence towards `other`'s, by a share for each point.
    #[inline(always)]
    fn approach(&mut self, other: &Self, [levels, phases]: [&[f32; POINTS]; 2]) {
        for point in 0..POINTS {
            for ear in 0..2 {
                self.levels[ear][point] +=
                    levels[point] * (other.levels[ear][point] - self.levels[ear][point]);
            }
            let mix = |a: f32, b: f32| a + phases[point] * (b - a);
            let [x0, y0] = [self.coherence[0][point], self.coherence[1][point]];
            let [x1, y1] = [other.coherence[0][point], other.coherence[1][point]];
            // Phases that differ must not pass for a loss of coherence.
            let (x, y) = (mix(x0, x1), mix(y0, y1));
            let scale = (mix(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1) / (x * x + y * y + 1e-6)).sqrt();
            self.coherence[0][point] = x * scale;
            self.coherence[1][point] = y * scale;
        }
    }
}

/// The mean transfer at each of a range of lateral angles: a head with neither torso nor pinnae.
pub(super) struct Cones(Vec<Transfer>);

impl Cones {
    /// The degrees from one cone to the next.
    const STEP: f64 = 5.0;

    /// `transfers` must not be empty.
    pub(super) fn of(transfers: &[Transfer]) -> Self {
        let laterals: Vec<f64> = transfers.iter().map(|t| t.direction.lateral()).collect();
        let cone = |index: i32| {
            let distance = |lateral: &f64| (lateral - Self::STEP * f64::from(index)).abs();
            let reach = laterals.iter().map(distance).fold(180.0, f64::min) + 2.0 * Self::STEP;
            let (mut mean, mut total) = (transfers[0].clone(), 0.0);
            for (transfer, lateral) in transfers.iter().zip(&laterals) {
                let weight = (reach - distance(lateral)) as f32;
                if weight > 0.0 {
                    total += weight;
                    mean.approach(transfer, [&[weight / total; POINTS]; 2]);
                }
            }
            mean
        };
        Self((-18..=18).map(cone).collect())
    }

    pub(super) fn through(&self, direction: Direction) -> &Transfer {
        &self.0[((direction.lateral() + 90.0) / Self::STEP).round() as usize]
    }
}
