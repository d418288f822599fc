//! Responses stored as cascades of second-order sections: b0, b1, b2, a0, a1, a2 for each.

use super::{Layout, SofaFile, Variable};
use crate::{Problem, limits, responses::Responses};

/// The length that is kept, in seconds. A head's response dies away in a quarter of it.
const DURATION: f64 = 0.02;

/// Real filters have a few dozen sections at most.
const MAX_SECTIONS: usize = 256;

pub(super) fn read(file: &SofaFile, data: &Variable, layout: Layout) -> Result<Responses, Problem> {
    if !layout.length.is_multiple_of(6) {
        return Err(data.wrong_shape("6 coefficients for each section"));
    }
    limits::ensure("second-order sections", layout.length / 6, MAX_SECTIONS)?;
    let (values, sample_rate) = (data.finite_values()?, file.sample_rate()?);
    let taps = (DURATION * f64::from(sample_rate)) as usize;
    let mut responses = Responses::silent(layout.count(), taps, sample_rate)?;
    for (index, response) in responses.each_mut().enumerate() {
        let coefficients: Vec<f64> = layout.response(&values, index).collect();
        response[0] = 1.0;
        coefficients.as_chunks().0.iter().for_each(|section| filter(section, response));
    }
    Ok(responses)
}

/// Transposed direct form II, in place.
fn filter(section: &[f64; 6], signal: &mut [f32]) {
    let [b0, b1, b2, _, a1, a2] = section.map(|coefficient| coefficient / section[3]);
    let mut state = [0.0; 2];
    for sample in signal {
        let input = f64::from(*sample);
        let output = b0 * input + state[0];
        state = [b1 * input - a1 * output + state[1], b2 * input - a2 * output];
        // Denormal taps would slow every later use of the response.
        *sample = if (output as f32).is_subnormal() { 0.0 } else { output as f32 };
    }
}
