//! Measuring and applying delays between impulse responses.

use crate::grid::first_maximum;
use ndarray::ArrayView1;
use std::{f64::consts::PI, ops::RangeInclusive};

/// How many samples [`add_delayed`] rings for, before and after each input sample.
pub const DELAY_RINGING: usize = 16;

/// The share of the peak at which sound has arrived: -14 dB, above noise and pre-ringing.
const ONSET_LEVEL: f32 = 0.2;

/// The direct sound at both ears, in seconds before and after its onset at the nearer.
const DIRECT_SOUND: [f64; 2] = [0.5e-3, 2.5e-3];

/// Adds `input`, times `gain` and later by `delay` samples, to `output`. What falls outside
/// `output` is dropped.
///
/// A whole delay is exact. A fractional one is a windowed sinc that is flat within 0.1 dB to 85 % of
/// the Nyquist frequency.
pub fn add_delayed(input: &[f32], delay: f64, gain: f32, output: &mut [f32]) {
    let whole = delay.round();
    let fraction = delay - whole;
    let mut add = |step: isize, weight: f32| {
        let shift = (whole as isize).saturating_add(step);
        let (from, to) = shifted(input.len(), output.len(), shift);
        output[to..].iter_mut().zip(&input[from..]).for_each(|(sum, x)| *sum += weight * x);
    };
    if fraction.abs() < 1e-6 {
        return add(0, gain);
    }
    let (reach, sine) = (DELAY_RINGING as isize, (PI * fraction).sin());
    for step in -reach..=reach {
        let x = step as f64 - fraction;
        let sinc = if step % 2 == 0 { -sine } else { sine } / (PI * x);
        let window = (1.0 - (x / (reach as f64 + 0.5)).powi(2)).powi(3);
        add(step, gain * (sinc * window) as f32);
    }
}

/// Where two slices of these lengths start to overlap, when the second is `shift` samples later.
fn shifted(first: usize, second: usize, shift: isize) -> (usize, usize) {
    let size = shift.unsigned_abs();
    if shift < 0 { (size.min(first), 0) } else { (0, size.min(second)) }
}

/// The sample at which sound reaches the nearer ear.
pub(super) fn onset([left, right]: [&[f32]; 2]) -> usize {
    let peak = left.iter().chain(right).fold(0.0_f32, |peak, tap| peak.max(tap.abs()));
    let has_arrived = |(l, r): (&f32, &f32)| l.abs().max(r.abs()) >= ONSET_LEVEL * peak;
    left.iter().zip(right).position(has_arrived).unwrap_or(0)
}

/// The correlation of `reference`'s direct sound, which starts at `onset`, with `other` at each lag.
pub(super) fn correlate(
    reference: &[f32],
    other: &[f32],
    onset: usize,
    lags: RangeInclusive<isize>,
    sample_rate: u32,
) -> Vec<f64> {
    let [before, after] = DIRECT_SOUND.map(|seconds| samples(seconds, sample_rate) as usize);
    let start = onset.saturating_sub(before);
    let direct = &reference[start..reference.len().min(onset + after)];
    let product = |lag: isize| {
        let (from, to) = shifted(direct.len(), other.len(), start as isize + lag);
        let count = (direct.len() - from).min(other.len() - to);
        let [a, b] = [&direct[from..], &other[to..]].map(|taps| ArrayView1::from(&taps[..count]));
        f64::from(a.dot(&b))
    };
    lags.map(product).collect()
}

/// The place of the highest value, between samples by a parabola, counted from the middle.
pub(super) fn peak_from_middle(values: &[f64]) -> f64 {
    let best = first_maximum(values.iter().copied());
    let refinement = match values.get(best.saturating_sub(1)..best + 2) {
        Some(&[a, b, c]) if a + c < 2.0 * b => 0.5 * (a - c) / (a - 2.0 * b + c),
        _ => 0.0,
    };
    // Silence and non-finite taps have no peak.
    let has_peak = values[best] > 0.0 && refinement.is_finite();
    if has_peak { best as f64 + refinement - (values.len() / 2) as f64 } else { 0.0 }
}

/// The least number of whole samples that lasts `seconds`.
pub(super) fn samples(seconds: f64, sample_rate: u32) -> isize {
    (seconds * f64::from(sample_rate)).ceil() as isize
}
