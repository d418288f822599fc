//! CIPIC's grid and MATLAB files.

use crate::{Problem, limits, matlab, responses::Responses};
use binaural_core::{Direction, Grid, Head};
use std::io::BufRead;

/// The stem of every subject's file, which is told from the others by its folder.
pub(crate) const FILE_STEM: &str = "hrir_final";

pub(crate) const POLAR_ANGLES: usize = 50;
const LATERAL_ANGLES: usize = Grid::CIPIC_LATERAL.len();
const MEASUREMENTS: usize = LATERAL_ANGLES * POLAR_ANGLES;
const SAMPLE_RATE: u32 = 44_100;
const EARS: [&str; 2] = ["hrir_l", "hrir_r"];

/// The directions at one lateral angle, from below the front over the top to below the back.
pub(crate) fn arc(lateral: f64) -> impl Iterator<Item = Direction> {
    let polar = |step: usize| -45.0 + 5.625 * step as f64;
    (0..POLAR_ANGLES).map(move |step| Direction::from_lateral_polar(lateral, polar(step)))
}

pub(crate) fn read(input: &mut dyn BufRead) -> Result<Head, Problem> {
    let mut missing = EARS.to_vec();
    let variables = matlab::read(input, &mut |name, shape| {
        let Some(index) = missing.iter().position(|ear| *ear == name) else { return Ok(false) };
        missing.remove(index);
        match *shape {
            [LATERAL_ANGLES, POLAR_ANGLES, taps] => limits::ensure_size(MEASUREMENTS, taps)?,
            _ => return Err(Problem::field(name, "25 x 50 x taps", format!("{shape:?}"))),
        }
        Ok(true)
    })?;
    let ears = match EARS.map(|ear| variables.iter().find(|variable| variable.name == ear)) {
        [Some(left), Some(right)] => [left, right],
        [None, None] => {
            return Err(Problem::NotAHead("a MATLAB file with no hrir_l or hrir_r".into()));
        }
        _ => return Err(Problem::malformed(format!("{} is missing", missing[0]))),
    };
    let taps = ears[0].shape[2];
    if ears[1].shape[2] != taps {
        return Err(Problem::field(EARS[1], format!("{taps} taps"), ears[1].shape[2]));
    }
    let mut responses = Responses::silent(MEASUREMENTS, taps, SAMPLE_RATE)?;
    for (index, response) in responses.each_mut().enumerate() {
        let (lateral, polar) = (index / 2 / POLAR_ANGLES, index / 2 % POLAR_ANGLES);
        let values = &ears[index % 2].values[lateral + LATERAL_ANGLES * polar..];
        response
            .iter_mut()
            .zip(values.iter().step_by(MEASUREMENTS))
            .for_each(|(to, from)| *to = *from);
    }
    // CIPIC's lateral angles are positive to the right.
    responses.into_head(Grid::CIPIC_LATERAL.into_iter().flat_map(|lateral| arc(-lateral)))
}
