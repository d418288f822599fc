//! Convolution of many sources with many responses.

use crate::{
    fft::Transform,
    mixture::{check_rate, silence},
    overlap_save::{Analysis, Layout, Synthesis},
};
use binaural_core::{Error, Head, Mono, Stereo};
use rustfft::num_complex::Complex32;
use std::{fmt, mem};

/// The spectra of a set of two-ear responses, ready to render any number of sources.
///
/// It holds 8 KB for each response of up to 256 taps, and can be shared between threads.
#[derive(Clone)]
pub struct Renderer {
    layout: Layout,
    taps: usize,
    sample_rate: u32,
    /// Indexed by response, partition and bin, and scaled for the inverse transform.
    spectra: Vec<Complex32>,
}

/// The spectra of a source's blocks, from [`Renderer::transform`].
#[derive(Clone)]
pub struct TransformedSource {
    layout: Layout,
    samples: usize,
    sample_rate: u32,
    /// Indexed by block and bin.
    spectra: Vec<Complex32>,
}

impl Renderer {
    /// Transforms every response of `head`, in the order of its directions.
    pub fn new(head: &Head) -> Self {
        let responses: Vec<_> = (0..head.directions().len()).map(|i| head.response(i)).collect();
        Self::from_ears(&responses, head.sample_rate())
    }

    /// Transforms responses of any lengths, such as those of a room.
    ///
    /// # Errors
    /// If there is none, one is empty, or their sample rates differ.
    pub fn from_responses(responses: &[Stereo]) -> Result<Self, Error> {
        let first = responses.first().ok_or_else(|| Error::invalid("responses", "some", "none"))?;
        for response in responses {
            check_rate("response", first.sample_rate(), response.sample_rate())?;
            if response.is_empty() {
                return Err(Error::invalid("response", "at least one tap", "none"));
            }
        }
        let ears: Vec<_> = responses.iter().map(Stereo::ears).collect();
        Ok(Self::from_ears(&ears, first.sample_rate()))
    }

    pub(crate) fn from_ears(responses: &[[&[f32]; 2]], sample_rate: u32) -> Self {
        let taps = responses.iter().map(|[left, _]| left.len()).max().unwrap_or(0);
        let layout @ Layout { size, hop, partitions } = Layout::new(taps);
        let mut transform = Transform::forward(size);
        let scale = 1.0 / size as f32;
        let mut spectra = vec![Complex32::ZERO; responses.len() * partitions * size];
        for ([left, right], spectra) in responses.iter().zip(spectra.chunks_mut(partitions * size))
        {
            let parts = left.chunks(hop).zip(right.chunks(hop));
            for ((left, right), spectrum) in parts.zip(spectra.chunks_mut(size)) {
                for ((both, left), right) in spectrum.iter_mut().zip(left).zip(right) {
                    *both = Complex32::new(left * scale, right * scale);
                }
                transform.run(spectrum);
            }
        }
        Self { layout, taps, sample_rate, spectra }
    }

    /// Transforms `source`, once for all responses. The result also serves any other renderer of the
    /// same sample rate and number of taps.
    ///
    /// # Errors
    /// If the source's sample rate is not that of the responses.
    pub fn transform(&self, source: &Mono) -> Result<TransformedSource, Error> {
        check_rate("source", self.sample_rate, source.sample_rate)?;
        Ok(self.transform_samples(&source.samples))
    }

    pub(crate) fn transform_samples(&self, samples: &[f32]) -> TransformedSource {
        let layout = self.layout;
        let mut analysis = Analysis::new(layout, samples);
        let mut spectra = vec![Complex32::ZERO; layout.blocks(samples.len()) * layout.size];
        for (j, spectrum) in spectra.chunks_mut(layout.size).enumerate() {
            analysis.block(j, spectrum);
        }
        TransformedSource { layout, samples: samples.len(), sample_rate: self.sample_rate, spectra }
    }

    /// The ear signals of `source` through the response with this index: the whole convolution,
    /// `taps - 1` samples longer than the source.
    ///
    /// # Errors
    /// If there is no such response, or `source` was transformed for another rate or length.
    pub fn render(&self, source: &TransformedSource, response: usize) -> Result<Stereo, Error> {
        let mut output = silence(0, self.sample_rate)?;
        self.render_into(source, response, &mut output)?;
        Ok(output)
    }

    /// As [`render`](Self::render), but replaces `output` and reuses its memory.
    ///
    /// # Errors
    /// As for [`render`](Self::render); `output` is then untouched.
    pub fn render_into(
        &self,
        source: &TransformedSource,
        response: usize,
        output: &mut Stereo,
    ) -> Result<(), Error> {
        check_rate("source", self.sample_rate, source.sample_rate)?;
        if source.layout != self.layout {
            let expected = format!("one transformed for responses of {} taps", self.taps);
            return Err(Error::invalid("source", expected, "one for another length"));
        }
        let mut responses = self.spectra.chunks(self.layout.partitions * self.layout.size);
        let count = responses.len();
        let spectra = responses.nth(response).ok_or_else(|| {
            Error::invalid("response", format!("an index below {count}"), response)
        })?;

        let mut synthesis = Synthesis::new(self.layout, source.samples, spectra);
        self.fill(output, source.samples, |j, ears| synthesis.block(j, &source.spectra, ears))
    }

    /// Renders `source` through the first response, keeping only the spectra that are still needed.
    pub(crate) fn render_once(&self, source: &Mono) -> Result<Stereo, Error> {
        check_rate("source", self.sample_rate, source.sample_rate)?;
        let (layout @ Layout { size, partitions, .. }, samples) =
            (self.layout, source.samples.len());
        let mut analysis = Analysis::new(layout, &source.samples);
        let mut synthesis = Synthesis::new(layout, samples, &self.spectra);
        let mut ring = vec![Complex32::ZERO; partitions * size];
        let mut output = silence(0, self.sample_rate)?;
        self.fill(&mut output, samples, |j, ears| {
            if j < layout.blocks(samples) {
                analysis.block(j, &mut ring[j % partitions * size..][..size]);
            }
            synthesis.block(j, &ring, ears);
        })?;
        Ok(output)
    }

    /// Gives `output` the length for a source of `samples`, and has each of its blocks written in turn.
    fn fill(
        &self,
        output: &mut Stereo,
        samples: usize,
        mut write: impl FnMut(usize, (&mut [f32], &mut [f32])),
    ) -> Result<(), Error> {
        let length = if samples == 0 { 0 } else { samples + self.taps - 1 };
        let [mut left, mut right] = mem::replace(output, silence(0, self.sample_rate)?).into_ears();
        left.resize(length, 0.0);
        right.resize(length, 0.0);
        let blocks = left.chunks_mut(self.layout.hop).zip(right.chunks_mut(self.layout.hop));
        blocks.enumerate().for_each(|(j, ears)| write(j, ears));
        *output = Stereo::new(left, right, self.sample_rate)?;
        Ok(())
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Renderer");
        fields.field("taps", &self.taps).field("sample_rate", &self.sample_rate);
        fields.finish_non_exhaustive()
    }
}

impl fmt::Debug for TransformedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("TransformedSource");
        fields.field("samples", &self.samples).field("sample_rate", &self.sample_rate);
        fields.finish_non_exhaustive()
    }
}
