//! One source through one response.

use crate::Renderer;
use binaural_audio::resample_response;
use binaural_core::{Direction, Error, Head, Mono, Stereo};
use std::slice;

/// The ear signals of `head` with `source` in `direction`, at the source's sample rate.
///
/// The response is resampled if the head has another rate. For many directions or sources, a
/// [`Renderer`] is faster.
///
/// # Errors
/// If [`Head::response_at`] has no answer for `direction`, or the rates cannot be converted.
pub fn render(source: &Mono, head: &Head, direction: Direction) -> Result<Stereo, Error> {
    let response = resample_response(&head.response_at(direction)?, source.sample_rate)?;
    convolve(source, &response)
}

/// The whole convolution of `source` with each ear's response, which may be as long as a room's.
///
/// # Errors
/// If the sample rates differ, or the response is empty.
pub fn convolve(source: &Mono, response: &Stereo) -> Result<Stereo, Error> {
    Renderer::from_responses(slice::from_ref(response))?.render_once(source)
}
