//! The interaural delay, by matching phases against those of a spherical head.

use super::{Bands, bands::CENTRES, math};
use std::sync::LazyLock;

/// The number of delays that are tried: every 25 µs within ±1 ms.
pub const LAGS: usize = 80;

const LAG_STEP: f32 = 25e-6;
/// The bands below 4.5 kHz. Above, the pinna makes the phase differ from head to head.
pub(super) const PHASE_BANDS: usize = 35;
/// Woodworth's delay at the side, (π/2 + 1) a / c, for a radius of 8.75 cm.
const SIDE_DELAY: f32 = 656e-6;

/// The cosine and sine of the expected phase, for each band and lag.
static TEMPLATES: LazyLock<[[[f32; LAGS]; 2]; PHASE_BANDS]> = LazyLock::new(|| {
    std::array::from_fn(|band| {
        let phasor = |lag| math::phasor(interaural_phase(CENTRES[band], delay_of(lag as f32)));
        [std::array::from_fn(|lag| phasor(lag).0), std::array::from_fn(|lag| phasor(lag).1)]
    })
});

/// How far each band's phase is trusted.
static TRUST: LazyLock<[f32; PHASE_BANDS]> = LazyLock::new(|| {
    let trust = |frequency: f32| (frequency / 250.0).min((4700.0 - frequency) / 2200.0).min(1.0);
    std::array::from_fn(|band| trust(CENTRES[band]))
});

/// The phase of L R*, in turns, that goes with a delay in seconds (positive when the left ear leads).
///
/// Below about 1 kHz the wave bends round the head and the phase delay is up to 40 % longer.
#[inline(always)]
pub fn interaural_phase(frequency: f32, delay: f32) -> f32 {
    let sideways = (delay * delay / (SIDE_DELAY * SIDE_DELAY)).min(1.0);
    let kilohertz = frequency / 1000.0;
    let lengthening = (0.4 - 0.2 * sideways) / (1.0 + kilohertz * kilohertz * kilohertz);
    frequency * delay * (1.0 + lengthening)
}

/// The lateral angle, in degrees, at which an average head has this delay: a cubic that inverts
/// Woodworth's θ + sin θ to within a degree, continued in a straight line past the side.
pub fn lateral_angle(delay: f32) -> f32 {
    let share = delay / SIDE_DELAY;
    let within = share.clamp(-1.0, 1.0);
    73.0 * within + 14.0 * within.powi(3) + 20.0 * (share - within)
}

/// Woodworth's delay, in seconds, at a lateral angle in degrees.
pub fn delay_at(lateral: f32) -> f32 {
    let angle = lateral.to_radians();
    SIDE_DELAY * (angle + angle.sin()) / (std::f32::consts::FRAC_PI_2 + 1.0)
}

/// The position of a delay among the [`LAGS`].
pub fn lag_of(delay: f32) -> f32 {
    delay / LAG_STEP + (LAGS - 1) as f32 / 2.0
}

/// The inverse of [`lag_of`].
pub fn delay_of(lag: f32) -> f32 {
    (lag - (LAGS - 1) as f32 / 2.0) * LAG_STEP
}

/// The delay whose phases match best.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Peak {
    /// In seconds, positive when the left ear leads.
    pub delay: f32,
    /// The weighted mean cosine between measured and expected phases: 1 for a perfect match.
    pub agreement: f32,
    /// The sum of the weights.
    pub weight: f32,
    /// The number of equally weighted bands that would carry as much evidence.
    pub bands: f32,
}

impl Peak {
    /// Matches a cross-spectrum whose magnitude is each band's weight.
    #[inline(always)]
    pub(super) fn of(real: &Bands, imaginary: &Bands) -> Self {
        let mut scores = [0.0f32; LAGS];
        let (mut weight, mut squares) = (1e-15, 1e-30);
        for (band, ([cosines, sines], trust)) in TEMPLATES.iter().zip(&*TRUST).enumerate() {
            let (real, imaginary) = (real[band] * trust, imaginary[band] * trust);
            for lag in 0..LAGS {
                scores[lag] += real * cosines[lag] + imaginary * sines[lag];
            }
            let square = real * real + imaginary * imaginary;
            weight += square.sqrt();
            squares += square;
        }
        let middle = LAGS / 2;
        let best = (1..LAGS - 1).fold(middle, |a, b| if scores[b] > scores[a] { b } else { a });
        let [before, top, after] = [scores[best - 1], scores[best], scores[best + 1]];
        let offset = 0.5 * (after - before) / (2.0 * top - before - after).max(1e-30);
        Self {
            delay: delay_of(best as f32 + offset.clamp(-1.0, 1.0)),
            agreement: top / weight,
            weight,
            bands: weight * weight / squares,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;

    #[test]
    fn the_peak_falls_between_lags() {
        for delay in [-713e-6, -8e-6, 0.0, 261e-6] {
            let phasors = CENTRES.map(|centre| math::phasor(interaural_phase(centre, delay)));
            let peak = Peak::of(&phasors.map(|p| p.0), &phasors.map(|p| p.1));
            assert_abs_diff_eq!(peak.delay, delay, epsilon = 1e-6);
            assert!(peak.agreement > 0.97);
        }
    }

    #[test]
    fn the_lateral_angle_inverts_woodworths_formula() {
        for degrees in [-60.0f32, -20.0, 0.0, 5.0, 45.0] {
            assert_abs_diff_eq!(lateral_angle(delay_at(degrees)), degrees, epsilon = 1.0);
        }
    }
}
