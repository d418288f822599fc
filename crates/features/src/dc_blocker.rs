//! Removing a constant offset ahead of the gammatone filters, whose lowest channels would pass it.

use crate::limits::Framing;
use std::f64::consts::TAU;

/// Well below the lowest audible frequency: 20 Hz loses a quarter of a decibel.
const CUTOFF_HZ: f64 = 5.0;

/// An output below this is set to 0, so that it never decays into denormal numbers.
const NEGLIGIBLE: f32 = 1e-20;

/// A first-order high-pass for both ears: `y[n] = x[n] - x[n-1] + decay y[n-1]`. It starts as if the
/// first sample had always been there, so an offset leaves no trace.
#[derive(Clone, Debug)]
pub(crate) struct DcBlocker {
    decay: f32,
    last_input: Option<[f32; 2]>,
    last_output: [f32; 2],
    output: [Vec<f32>; 2],
}

impl DcBlocker {
    pub(crate) fn new(framing: Framing) -> Self {
        Self {
            decay: (-TAU * CUTOFF_HZ / f64::from(framing.sample_rate)).exp() as f32,
            last_input: None,
            last_output: [0.0; 2],
            output: [(); 2].map(|()| vec![0.0; framing.frame_len]),
        }
    }

    pub(crate) fn reset(&mut self) {
        (self.last_input, self.last_output) = (None, [0.0; 2]);
    }

    /// Filters the next samples: at least one, and at most a frame.
    pub(crate) fn filter(&mut self, [left, right]: [&[f32]; 2]) -> [&[f32]; 2] {
        let mut input = self.last_input.unwrap_or([left[0], right[0]]);
        let mut output = self.last_output;
        let [left_out, right_out] = &mut self.output;
        let outputs = left_out.iter_mut().zip(right_out);
        for ((&left, &right), (left_out, right_out)) in left.iter().zip(right).zip(outputs) {
            let next = [left, right];
            output = [0, 1].map(|ear| (next[ear] - input[ear]) + self.decay * output[ear]);
            input = next;
            [*left_out, *right_out] = output;
        }
        self.last_input = Some(input);
        self.last_output = output.map(|last| if last.abs() < NEGLIGIBLE { 0.0 } else { last });
        self.output.each_ref().map(|output| &output[..left.len()])
    }
}
