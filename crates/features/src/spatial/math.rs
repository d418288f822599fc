//! Elementary functions without branches or calls, so that loops over them vectorise.
//!
//! Each is good to about one part in 10⁵.

use std::f32::consts::{LN_2, LN_10, LOG2_E};

/// Adding this to a float below 2²² leaves its nearest integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The natural logarithm of a positive, normal number.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    crate::math::decibels(x) * (LN_10 / 10.0)
}

/// The exponential function, with `x` limited to ±80.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let x = x.clamp(-80.0, 80.0);
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r / 120.0))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The cosine and sine of an angle given in whole turns.
#[inline(always)]
pub fn phasor(turns: f32) -> (f32, f32) {
    // Series for half the angle, which is within ±π/2, and then the double-angle formulas.
    let x = (turns - ((turns + ROUNDER) - ROUNDER)) * std::f32::consts::PI;
    let x2 = x * x;
    let sin = x * (1.0 - x2 * (1.0 / 6.0 - x2 * (1.0 / 120.0 - x2 * (1.0 / 5040.0 - x2 * 2.7e-6))));
    let cos = 1.0 - x2 * (0.5 - x2 * (1.0 / 24.0 - x2 * (1.0 / 720.0 - x2 * 2.413e-5)));
    (1.0 - 2.0 * sin * sin, 2.0 * sin * cos)
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    #[test]
    fn they_agree_with_the_standard_library() {
        for step in -3000..3000 {
            let x = step as f32 * 0.0137;
            assert_relative_eq!(exp(x), x.exp(), max_relative = 2e-5);
            assert_abs_diff_eq!(ln(x.exp()), x, epsilon = 2e-5);
            let (sin, cos) = (f64::from(x) * std::f64::consts::TAU).sin_cos();
            assert_abs_diff_eq!(phasor(x).0, cos as f32, epsilon = 3e-5);
            assert_abs_diff_eq!(phasor(x).1, sin as f32, epsilon = 3e-5);
        }
    }
}
