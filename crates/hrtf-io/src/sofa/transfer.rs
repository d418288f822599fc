//! Responses stored as transfer functions, at the frequencies in `N`.

use super::{Layout, SofaFile, Variable};
use crate::{Problem, limits, responses::Responses};
use ndarray::{ArrayView1, s};
use realfft::{RealFftPlanner, num_complex::Complex64};
use std::f64::consts::TAU;

/// The most bins that unevenly spaced frequencies are spread over, unless there are more of them.
const MAX_ADDED_BINS: usize = 2048;

/// How much earlier than the middle of the head, in seconds, a response may start.
const LEAD: f64 = 2e-3;

/// The share of the energy in the last eighth of the responses that shows that they wrapped round.
const WRAPPED_SHARE: f64 = 0.01;

/// The least share of their energy by which one ear must be louder to be the nearer: 3 dB.
const LOUDER_SHARE: f64 = 1.0 / 3.0;

/// The highest frequency is taken as the Nyquist frequency.
pub(super) fn read(file: &SofaFile, real: &Variable, layout: Layout) -> Result<Responses, Problem> {
    let imaginary = file.require("Data.Imag")?;
    if imaginary.shape != real.shape {
        return Err(imaginary.wrong_shape(format!("shape {:?}, like Data.Real", real.shape)));
    }
    let frequencies = frequencies(file, layout.length)?;
    let nyquist = frequencies[frequencies.len() - 1];
    let finest = frequencies.windows(2).map(|pair| pair[1] - pair[0]).fold(nyquist, f64::min);
    let bins = ((nyquist / finest).round() as usize).min(MAX_ADDED_BINS.max(2 * layout.length));
    let sample_rate = limits::sample_rate("N", 2.0 * nyquist)?;
    let (real, imaginary) = (real.values()?, imaginary.values()?);
    let mut responses = Responses::silent(layout.count(), 2 * bins, sample_rate)?;
    let inverse = RealFftPlanner::new().plan_fft_inverse(2 * bins);
    let mut taps = inverse.make_output_vec();
    for (index, response) in responses.each_mut().enumerate() {
        let parts = layout.response(&real, index).zip(layout.response(&imaginary, index));
        let given: Vec<_> = parts.map(|(re, im)| Complex64::new(re, im)).collect();
        let value = |bin| value_at(&frequencies, &given, nyquist * bin as f64 / bins as f64);
        let mut spectrum: Vec<_> = (0..=bins).map(value).collect();
        (spectrum[0].im, spectrum[bins].im) = (0.0, 0.0);
        inverse.process(&mut spectrum, &mut taps).map_err(Problem::malformed)?;
        response.iter_mut().zip(&taps).for_each(|(to, tap)| *to = (tap / (2 * bins) as f64) as f32);
    }
    if runs_backwards(&responses) {
        responses.each_mut().for_each(|response| response[1..].reverse());
    }
    Ok(made_causal(responses))
}

fn frequencies(file: &SofaFile, count: usize) -> Result<Vec<f64>, Problem> {
    let values = file.require("N")?.finite_values()?;
    if values.len() != count || count < 2 || values[0] < 0.0 || !values.is_sorted_by(|a, b| a < b) {
        let expected = format!("{} rising frequencies", count.max(2));
        let found = format!("{} values from {}", values.len(), values.first().unwrap_or(&0.0));
        return Err(Problem::field("N", expected, found));
    }
    Ok(values)
}

/// Interpolates magnitude and phase. Below the first frequency, the magnitude stays and the phase
/// falls to 0.
fn value_at(frequencies: &[f64], values: &[Complex64], frequency: f64) -> Complex64 {
    let above = frequencies.partition_point(|&f| f < frequency).min(frequencies.len() - 1);
    let (start, low) = match above {
        0 => (0.0, Complex64::from(values[0].norm())),
        _ => (frequencies[above - 1], values[above - 1]),
    };
    let (end, high) = (frequencies[above], values[above]);
    if frequency >= end {
        return high;
    }
    let share = (frequency - start) / (end - start);
    let magnitude = low.norm() + share * (high.norm() - low.norm());
    Complex64::from_polar(
        magnitude,
        low.arg() + share * Complex64::cis(high.arg() - low.arg()).arg(),
    )
}

/// Whether the louder ear is nearly always the later one. Acoustic solvers such as Mesh2HRTF store
/// the complex conjugate, which reverses time, and nothing in the file says so.
fn runs_backwards(responses: &Responses) -> bool {
    // The energy, and its centre as a phase on the circle of taps.
    let moments = |taps: ArrayView1<f32>| {
        let step = TAU / taps.len() as f64;
        let powers = taps.iter().map(|&tap| f64::from(tap).powi(2));
        let turned =
            powers.clone().enumerate().map(|(n, p)| Complex64::from_polar(p, step * n as f64));
        (powers.sum::<f64>(), turned.sum::<Complex64>())
    };
    let (mut later, mut earlier) = (0, 0);
    for ears in responses.taps.outer_iter() {
        let [(left, left_centre), (right, right_centre)] = [0, 1].map(|ear| moments(ears.row(ear)));
        if (left - right).abs() > LOUDER_SHARE * (left + right) {
            let lateness = (left - right) * (left_centre * right_centre.conj()).arg();
            *(if lateness > 0.0 { &mut later } else { &mut earlier }) += 1;
        }
    }
    later > 4 * earlier
}

/// Transfer functions that refer to the middle of the head reach the nearer ear before time 0, which
/// wraps round to the end. If so, all are delayed alike.
fn made_causal(mut responses: Responses) -> Responses {
    let taps = responses.taps.dim().2;
    let energy = |start: usize| -> f64 {
        responses.taps.slice(s![.., .., start..]).iter().map(|&tap| f64::from(tap).powi(2)).sum()
    };
    if energy(taps - taps / 8) > WRAPPED_SHARE * energy(0) {
        let shift = ((LEAD * f64::from(responses.sample_rate)) as usize).min(taps / 4);
        responses.each_mut().for_each(|response| response.rotate_right(shift));
    }
    responses
}
