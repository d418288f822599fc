//! Responses stored as they are.

use super::{Layout, SofaFile, Variable};
use crate::{Problem, responses::Responses};

pub(super) fn read(file: &SofaFile, data: &Variable, layout: Layout) -> Result<Responses, Problem> {
    let values = data.values()?;
    let mut responses = Responses::silent(layout.count(), layout.length, file.sample_rate()?)?;
    for (index, response) in responses.each_mut().enumerate() {
        let taps = layout.response(&values, index);
        response.iter_mut().zip(taps).for_each(|(to, from)| *to = from as f32);
    }
    Ok(responses)
}
