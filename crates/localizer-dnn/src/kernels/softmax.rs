//! Softmax and cross-entropy.

use super::load;
use crate::matrix::LANES;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::f32::consts::LOG2_E;

/// The lowest exponent. It keeps probabilities clear of zero and of slow denormal numbers.
const FLOOR: f32 = -60.0;

/// Turns one row of logits into probabilities, and returns the logarithm of the sum of their
/// exponentials. No probability is below e⁻⁶⁰ of the largest, so each has a finite logarithm.
pub fn softmax(values: &mut [f32]) -> f32 {
    dispatch!(Level::new(), simd => normalise(simd, values))
}

/// The cross-entropy `-Σ target · ln softmax(logits)` of one row, with its gradient by the logits
/// written to `gradients`. The targets may be soft, and their sum weights the row.
///
/// # Panics
/// If the three lengths differ.
pub fn cross_entropy(logits: &[f32], targets: &[f32], gradients: &mut [f32]) -> f32 {
    assert_eq!(logits.len(), targets.len(), "one target per logit");
    gradients.copy_from_slice(logits);
    let log_sum = softmax(gradients);
    dispatch!(Level::new(), simd => compare(simd, logits, log_sum, targets, gradients))
}

#[simd]
fn normalise<S: Simd>(simd: S, values: &mut [f32]) -> f32 {
    let (body, tail) = values.as_chunks_mut::<LANES>();
    let last = padded(simd, tail, f32::NEG_INFINITY);
    let mut peaks = last;
    for lanes in &*body {
        peaks = peaks.max(load(simd, lanes));
    }
    let peak = peaks.reduce_max();
    // The padding adds e⁻⁶⁰ per lane to a total of at least 1, which rounding drops.
    let last = exp(last - peak);
    let mut totals = last;
    for lanes in &mut *body {
        let powers = exp(load(simd, lanes) - peak);
        powers.store_array(lanes);
        totals += powers;
    }
    let total = totals.reduce_sum();
    for lanes in body {
        (load(simd, lanes) * total.recip()).store_array(lanes);
    }
    tail.copy_from_slice(&(last * total.recip()).as_slice()[..tail.len()]);
    peak + total.ln()
}

/// Turns probabilities into gradients, and returns the loss.
#[simd]
fn compare<S: Simd>(
    simd: S,
    logits: &[f32],
    log_sum: f32,
    targets: &[f32],
    probabilities: &mut [f32],
) -> f32 {
    let ((logits, last_logits), (body, tail)) = (logits.as_chunks(), targets.as_chunks());
    let mut masses = padded(simd, tail, 0.0);
    let mut losses = masses * (-padded(simd, last_logits, 0.0) + log_sum);
    for (logits, targets) in logits.iter().zip(body) {
        masses += load(simd, targets);
        losses += load(simd, targets) * (-load(simd, logits) + log_sum);
    }
    let mass = masses.reduce_sum();
    for (probability, target) in probabilities.iter_mut().zip(targets) {
        *probability = *probability * mass - target;
    }
    losses.reduce_sum()
}

#[inline(always)]
fn padded<S: Simd>(simd: S, values: &[f32], padding: f32) -> f32x16<S> {
    f32x16::from_fn(simd, |lane| values.get(lane).copied().unwrap_or(padding))
}

/// eˣ for x <= 0, as 2ⁿ times a Taylor series in the remainder, which is within ±ln(2) / 2.
#[inline(always)]
fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    /// Adding 1.5 · 2²³ rounds to a whole number, and leaves it, biased by 127, in the low bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    /// ln(2) in two parts. The first has so few bits that its multiples are exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let x = x.simd_lt(FLOOR).select(f32x16::splat(x.simd, FLOOR), x);
    let biased = x.mul_add(LOG2_E, ROUNDER);
    let n = biased - ROUNDER;
    let remainder = n.mul_add(-LN_2[1], n.mul_add(-LN_2[0], x));
    let mut series = f32x16::splat(x.simd, 1.0 / 720.0);
    for factorial in [120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
        series = series.mul_add(remainder, 1.0 / factorial);
    }
    series * f32x16::from_bits(biased.to_bits() << (f32::MANTISSA_DIGITS - 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    #[test]
    fn hopeless_classes_keep_a_normal_probability() {
        let mut values = [1e4, -1e4, f32::NEG_INFINITY];
        assert_eq!(softmax(&mut values), 1e4);
        assert_eq!(values[0], 1.0);
        assert!(values[1..].iter().all(|value| value.is_normal() && *value < 1e-25));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn cross_entropy_equals_its_definition(row in vec((-20f32..20.0, 0f32..0.1), 1..40)) {
            let (logits, targets): (Vec<f32>, Vec<f32>) = row.iter().copied().unzip();
            let mut gradients = vec![0.0; row.len()];
            let loss = cross_entropy(&logits, &targets, &mut gradients);

            let total: f64 = logits.iter().map(|&logit| f64::from(logit).exp()).sum();
            let mass = f64::from(targets.iter().sum::<f32>());
            let mut expected = 0.0;
            for ((logit, target), gradient) in row.into_iter().zip(gradients) {
                let (probability, target) = (f64::from(logit).exp() / total, f64::from(target));
                prop_assert!((f64::from(gradient) - (probability * mass - target)).abs() < 2e-6);
                expected -= target * probability.ln();
            }
            prop_assert!((f64::from(loss) - expected).abs() < 1e-4);
        }
    }
}
