//! Sources that move.

use crate::{
    Renderer,
    mixture::{add_scaled, check_rate, silence},
};
use binaural_core::{Direction, Error, Head, Mono, Stereo};
use std::f32::consts::PI;

/// How often, per second, the path is followed. A source at 200° a second moves 1° each time.
const UPDATE_RATE: u32 = 200;

/// The ear signals of a source whose direction, seen from the head, is `path(seconds)`.
///
/// The path is read every 5 ms, in order, and the responses are cross-faded over that time, so that
/// even a jump makes no click. For a head that turns, let `path` return
/// [`Orientation::to_head`](binaural_core::Orientation::to_head) of the direction in the room. A path
/// that stands still gives the same as [`render`](crate::render).
///
/// # Errors
/// If the sample rates differ, or the path goes where [`Head::response_at`] has no answer.
pub fn render_moving(
    source: &Mono,
    head: &Head,
    mut path: impl FnMut(f64) -> Direction,
) -> Result<Stereo, Error> {
    follow(source, head, &mut path)
}

/// Cuts the source into overlapping grains that sum to it, and renders each from its own direction.
fn follow(
    source: &Mono,
    head: &Head,
    path: &mut dyn FnMut(f64) -> Direction,
) -> Result<Stereo, Error> {
    let (samples, rate) = (&source.samples, source.sample_rate);
    check_rate("source", head.sample_rate(), rate)?;
    if samples.is_empty() {
        return silence(0, rate);
    }
    let hop = rate.div_ceil(UPDATE_RATE) as usize;
    let window = hann(2 * hop);
    let mut output = silence(samples.len() + head.taps() - 1, rate)?;
    let mut rendered = silence(0, rate)?;
    let mut last = None;
    for centre in (0..samples.len() + hop - 1).step_by(hop) {
        let direction = path(centre.min(samples.len()) as f64 / f64::from(rate));
        let renderer = match last {
            Some((held, renderer)) if held == direction => renderer,
            _ => Renderer::from_responses(&[head.response_at(direction)?])?,
        };
        let start = centre.saturating_sub(hop);
        let weights = &window[hop.saturating_sub(centre)..];
        let grain: Vec<f32> = samples[start..].iter().zip(weights).map(|(x, w)| x * w).collect();
        renderer.render_into(&renderer.transform_samples(&grain), 0, &mut rendered)?;
        add_scaled(&mut output, start, rendered.ears(), 1.0);
        last = Some((direction, renderer));
    }
    Ok(output)
}

/// The periodic Hann window, whose copies sum to 1 when they overlap by half.
pub(crate) fn hann(length: usize) -> Vec<f32> {
    (0..length).map(|n| (PI * n as f32 / length as f32).sin().powi(2)).collect()
}
