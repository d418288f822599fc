//! The faster decay of high frequencies, which walls and air absorb more.

use crate::{fft::Transform, motion::hann};
use binaural_core::Stereo;
use rustfft::num_complex::Complex32;

/// In hertz. The extra decay is 0 up to here, and then grows in proportion to frequency.
const CORNER: f64 = 1000.0;
/// In hertz: where the extra decay is stated.
const TREBLE: f64 = 8000.0;
/// How often, at most, the filter changes in a second.
const UPDATE_RATE: u32 = 400;
/// Gains below this become 0 before they reach the slow denormal range.
const INAUDIBLE: f32 = 1e-10;

/// Multiplies `response` by exp(-`decay` · seconds) at 8 kHz, with a zero-phase filter on each of its
/// overlapping frames.
pub(super) fn damp_treble(response: &mut Stereo, decay: f64) {
    let rate = f64::from(response.sample_rate());
    let hop = (response.sample_rate().div_ceil(UPDATE_RATE) as usize).next_power_of_two();
    // A frame spans two hops, and has one more on each side for the filter to spread into.
    let size = 4 * hop;
    let step = |bin: usize| {
        let frequency = bin.min(size - bin) as f64 * rate / size as f64;
        let share = (frequency - CORNER).max(0.0) / (TREBLE - CORNER);
        (-decay * share * hop as f64 / rate).exp() as f32
    };
    let steps: Vec<f32> = (0..size).map(step).collect();
    let mut gains = vec![1.0 / size as f32; size];
    let (mut forward, mut inverse) = (Transform::forward(size), Transform::inverse(size));
    let window = hann(2 * hop);

    let [left, right] = response.ears_mut();
    let mut frame = vec![Complex32::ZERO; size];
    // Sample n of the response is at index n + 2 hop.
    let mut output = vec![Complex32::ZERO; left.len() + size + hop];
    for centre in (0..left.len() + hop).step_by(hop) {
        let (start, skipped) = (centre.saturating_sub(hop), hop.saturating_sub(centre));
        let samples = left[start..].iter().zip(&right[start..]).zip(&window[skipped..]);
        frame.fill(Complex32::ZERO);
        for (both, ((left, right), weight)) in frame[hop + skipped..].iter_mut().zip(samples) {
            *both = Complex32::new(left * weight, right * weight);
        }
        forward.run(&mut frame);
        for ((bin, gain), step) in frame.iter_mut().zip(&mut gains).zip(&steps) {
            *bin *= *gain;
            *gain = if *gain > INAUDIBLE { *gain * step } else { 0.0 };
        }
        inverse.run(&mut frame);
        output[centre..].iter_mut().zip(&frame).for_each(|(sum, both)| *sum += both);
    }
    for ((left, right), both) in left.iter_mut().zip(right).zip(&output[2 * hop..]) {
        (*left, *right) = (both.re, both.im);
    }
}
