//! Elementary functions without branches or calls, so that loops over them vectorise inside a
//! `#[simd]` function. Each is within a few units in the last place.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LOG10_2, LOG10_E, PI, SQRT_2};

/// Level differences stop at this ratio, 120 dB, where the rounding noise of `f32` begins.
pub(crate) const DYNAMIC_RANGE: f32 = 1e12;

/// `10 log10(ratio)` of a positive, normal `ratio`.
#[inline(always)]
pub(crate) fn decibels(ratio: f32) -> f32 {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    // ratio = 2^exponent m with m from √½ to √2, and ln m = 2 atanh((m - 1) / (m + 1)).
    let bits = ratio.to_bits().cast_signed();
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits().cast_signed()) >> MANTISSA_BITS;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << MANTISSA_BITS).cast_unsigned());
    let x = (mantissa - 1.0) / (mantissa + 1.0);
    let square = x * x;
    let atanh = x * (1.0 + square * (1.0 / 3.0 + square * (1.0 / 5.0 + square * (1.0 / 7.0))));
    10.0 * LOG10_2 * exponent as f32 + 20.0 * LOG10_E * atanh
}

/// The left ear's energy over the right's, in decibels; 0 if both are 0. Energies far below `scale`
/// count as silence.
#[inline(always)]
pub(crate) fn level_difference(left: f32, right: f32, scale: f32) -> f32 {
    let floor = scale * DYNAMIC_RANGE.recip() + f32::MIN_POSITIVE;
    decibels((left + floor) / (right + floor))
}

/// `1 / √energy`, or 0 for silence, so that normalising leaves silence as it is.
#[inline(always)]
pub(crate) fn normaliser(energy: f32) -> f32 {
    /// Below this, the squares that make up an energy have lost their precision.
    const SILENCE: f32 = 1e-30;
    if energy > SILENCE { energy.sqrt().recip() } else { 0.0 }
}

/// The angle of the point (`x`, `y`), from -π to π; 0 at the origin.
#[inline(always)]
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    const TAN_PI_8: f32 = SQRT_2 - 1.0;
    let steep = y.abs() > x.abs();
    let (rise, run) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    // Turning back by π/4 brings the slope within ±tan(π/8), where the Taylor series is short.
    let (turned, rise, run) =
        if rise > TAN_PI_8 * run { (FRAC_PI_4, rise - run, rise + run) } else { (0.0, rise, run) };
    let slope = rise / (run + f32::MIN_POSITIVE);
    let mut series = 0.0;
    for power in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = 1.0 / power - slope * slope * series;
    }
    let octant = turned + slope * series;
    let quadrant = if steep { FRAC_PI_2 - octant } else { octant };
    let half = if x < 0.0 { PI - quadrant } else { quadrant };
    if y < 0.0 { -half } else { half }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    #[test]
    fn decibels_agree_with_the_logarithm() {
        for ratio in (-8000..8000).map(|step| 1.01f32.powi(step)) {
            let exact = (10.0 * f64::from(ratio).log10()) as f32;
            assert_relative_eq!(decibels(ratio), exact, epsilon = 1e-6, max_relative = 3e-7);
        }
    }

    #[test]
    fn atan2_agrees_all_round_the_circle() {
        for (y, x) in (-3141..=3141).map(|step| (step as f32 / 1000.0).sin_cos()) {
            assert_abs_diff_eq!(atan2(5.0 * y, 5.0 * x), y.atan2(x), epsilon = 5e-7);
        }
        assert_eq!([atan2(0.0, 0.0), atan2(-0.0, -1.0)], [0.0, PI]);
    }
}
