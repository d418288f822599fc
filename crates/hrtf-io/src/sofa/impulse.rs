//! Responses stored as they are.

use super::{Layout, SofaFile, Variable};
use crate::{Problem, responses::Responses};
use ndarray::Array3;

pub(super) fn read(file: &SofaFile, data: &Variable, layout: Layout) -> Result<Responses, Problem> {
    let (mut values, sample_rate) = (data.samples()?, file.sample_rate()?);
    if layout.emitters > 1 {
        values =
            (0..2 * layout.count()).flat_map(|index| layout.response(&values, index)).collect();
    }
    let taps = Array3::from_shape_vec((layout.count(), 2, layout.length), values);
    Ok(Responses { taps: taps.map_err(Problem::malformed)?, sample_rate })
}
