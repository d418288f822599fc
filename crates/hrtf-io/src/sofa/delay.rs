//! `Data.Delay`, in samples, which often holds the whole interaural delay.

use super::{Layout, SofaFile};
use crate::{Problem, responses::Responses};
use binaural_core::{DELAY_RINGING, add_delayed};

/// Delays each response. The delay that all share carries no direction, and is left out.
pub(super) fn apply(
    file: &SofaFile,
    layout: Layout,
    mut responses: Responses,
) -> Result<Responses, Problem> {
    let delays = read(file, layout)?;
    let least = delays.iter().copied().fold(f64::INFINITY, f64::min);
    let range = delays.iter().map(|delay| delay - least).fold(0.0, f64::max);
    if range == 0.0 {
        return Ok(responses);
    }
    let is_whole = delays.iter().all(|delay| (delay - least).fract() == 0.0);
    let ringing = if is_whole { 0 } else { DELAY_RINGING };
    let taps = (range.ceil() as usize).saturating_add(responses.taps.dim().2 + 2 * ringing);
    let mut delayed = Responses::silent(layout.count(), taps, responses.sample_rate)?;
    for ((output, input), delay) in delayed.each_mut().zip(responses.each_mut()).zip(delays) {
        add_delayed(input, delay - least + ringing as f64, 1.0, output);
    }
    Ok(delayed)
}

/// The delay of each response, or none at all.
fn read(file: &SofaFile, layout: Layout) -> Result<Vec<f64>, Problem> {
    let Some(variable) = file.find("Data.Delay")? else { return Ok(Vec::new()) };
    let values = variable.values()?;
    if values.iter().all(|delay| delay.total_cmp(&values[0]).is_eq()) {
        return Ok(Vec::new());
    }
    let values = variable.ensure_finite(values)?;
    let fits = |found: usize, full: usize| found == 1 || found == full;
    let (measurements, emitters) = match variable.shape[..] {
        [2] => (1, 1),
        [m, 2] if fits(m, layout.measurements) => (m, 1),
        [m, 2, e] if fits(m, layout.measurements) && fits(e, layout.emitters) => (m, e),
        _ => return Err(variable.wrong_shape(format!("1 x 2 or {} x 2", layout.measurements))),
    };
    let delay = |index| {
        let (measurement, ear, emitter) = layout.split(index);
        values[(measurement % measurements * 2 + ear) * emitters + emitter % emitters]
    };
    Ok((0..2 * layout.count()).map(delay).collect())
}
