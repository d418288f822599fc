//! Bringing blocks of any size and sample rate to a model's rate.

use crate::recipe::SAMPLE_RATES;
use binaural_audio::Resampler;
use binaural_core::{Error, check_range};

/// Longer blocks are passed on in pieces of this length, which bounds every buffer after them.
pub(super) const PIECE: usize = 8192;

/// Resamples two ears. The last few milliseconds stay in the filter until more follows.
pub(super) struct Conversion(Option<[(Resampler, Vec<f32>); 2]>);

impl Conversion {
    pub(super) fn new(from: u32, to: u32) -> Result<Self, Error> {
        check_range("sample rate", from, SAMPLE_RATES)?;
        if from == to {
            return Ok(Self(None));
        }
        let output = || Vec::with_capacity(longest_piece(from, to));
        let ear = || Resampler::new(from, to).map(|resampler| (resampler, output()));
        Ok(Self(Some([ear()?, ear()?])))
    }

    /// Hands `sink` the converted samples of both ears, which must be equally long.
    pub(super) fn push(
        &mut self,
        ears: [&[f32]; 2],
        mut sink: impl FnMut(&[f32], &[f32]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for (left, right) in ears[0].chunks(PIECE).zip(ears[1].chunks(PIECE)) {
            let Some(ears) = &mut self.0 else {
                sink(left, right)?;
                continue;
            };
            for ((resampler, output), input) in ears.iter_mut().zip([left, right]) {
                output.clear();
                resampler.process(input, output);
            }
            sink(&ears[0].1, &ears[1].1)?;
        }
        Ok(())
    }
}

/// More samples than one piece becomes, with room for those that the filter held back.
pub(super) fn longest_piece(from: u32, to: u32) -> usize {
    2 * PIECE * to.div_ceil(from) as usize
}
