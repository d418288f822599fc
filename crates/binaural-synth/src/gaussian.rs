//! Normal random numbers, many at a time.
//!
//! Each lane runs its own xoshiro128++ generator and the Box-Muller transform. The lane count is
//! fixed and no step is fused, so a seed gives the same numbers with every instruction set.

use binaural_core::Seed;
use fearless_simd::{Level, dispatch, f32x8, f32x16, i32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use rand::RngExt;
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, PI};

const LANES: usize = 8;
/// The bits of an `f32`'s fraction.
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// Adds to each sample an independent normal number with this standard deviation.
pub(crate) fn add_gaussian(samples: &mut [f32], deviation: f32, seed: Seed) {
    let mut rng = seed.rng();
    let state = [(); 4].map(|()| [(); LANES].map(|()| rng.random()));
    dispatch!(Level::new(), simd => add_lanes(simd, state, samples, deviation));
}

#[simd]
fn add_lanes<S: Simd>(simd: S, state: [[u32; LANES]; 4], samples: &mut [f32], deviation: f32) {
    let mut state = state.map(|word| u32x8::from_slice(simd, &word));
    for chunk in samples.chunks_mut(2 * LANES) {
        let radius = (ln(uniform(simd, &mut state)) * -2.0).sqrt() * deviation;
        let (sin, cos) = sin_cos_of_turn(uniform(simd, &mut state) - 0.5);
        let noise = (radius * sin).combine(radius * cos);
        if let Ok(whole) = <&mut [f32; 2 * LANES]>::try_from(&mut *chunk) {
            (noise + f32x16::from_slice(simd, whole)).store_array(whole);
        } else {
            chunk.iter_mut().zip(noise.to_array()).for_each(|(sample, noise)| *sample += noise);
        }
    }
}

/// Advances the generators, and gives numbers in (0, 1].
#[simd]
fn uniform<S: Simd>(_: S, state: &mut [u32x8<S>; 4]) -> f32x8<S> {
    let [a, b, c, d] = *state;
    let bits = rotate_left(a + d, 7) + a;
    *state = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 9), rotate_left(d ^ b, 11)];
    let steps: i32x8<S> = ((bits >> (32 - f32::MANTISSA_DIGITS)) + 1).cast_signed();
    steps.to_float::<f32x8<S>>() * (f32::EPSILON / 2.0)
}

#[simd]
fn rotate_left<S: Simd>(bits: u32x8<S>, by: u32) -> u32x8<S> {
    (bits << by) | (bits >> (32 - by))
}

/// With x = 2ᵉ m and m between √½ and √2, ln x = e ln 2 + 2 artanh((m - 1) / (m + 1)).
#[simd]
fn ln<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = x.bitcast();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> FRACTION_BITS;
    let m: f32x8<S> = (bits - (exponent << FRACTION_BITS)).bitcast();
    let s = (m - 1.0) / (m + 1.0);
    let artanh = s * polynomial(s * s, [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0]);
    exponent.to_float::<f32x8<S>>() * LN_2 + artanh * 2.0
}

/// For up to half a turn either way: Taylor series at half the angle, which is then doubled.
#[simd]
fn sin_cos_of_turn<S: Simd>(turn: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let x = turn * PI;
    let sin = x * polynomial(x * x, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0]);
    let cos = polynomial(x * x, [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0]);
    (sin * cos * 2.0, cos * cos - sin * sin)
}

/// The constant coefficient comes first.
#[simd]
fn polynomial<S: Simd, const N: usize>(x: f32x8<S>, coefficients: [f32; N]) -> f32x8<S> {
    let mut sum = f32x8::splat(x.token(), coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng, rngs::Xoshiro128PlusPlus};

    #[test]
    fn every_lane_is_the_box_muller_transform_of_xoshiro() {
        let state: [[u32; LANES]; 4] = Seed(1).rng().random();
        let mut samples = vec![0.0; 500 * 2 * LANES];
        dispatch!(Level::new(), simd => add_lanes(simd, state, &mut samples, 1.0));
        for lane in 0..LANES {
            let bytes = state.map(|word| word[lane].to_le_bytes());
            let mut rng = Xoshiro128PlusPlus::from_seed(bytes.as_flattened().try_into().unwrap());
            let mut uniform = || f64::from((rng.next_u32() >> 8) + 1) / f64::from(1 << 24);
            for chunk in samples.chunks(2 * LANES) {
                let radius = (-2.0 * uniform().ln()).sqrt();
                let (sin, cos) = (std::f64::consts::TAU * (uniform() - 0.5)).sin_cos();
                assert!((f64::from(chunk[lane]) - radius * sin).abs() < 5e-4);
                assert!((f64::from(chunk[LANES + lane]) - radius * cos).abs() < 5e-4);
            }
        }
    }
}
