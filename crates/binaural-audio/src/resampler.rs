//! Resampling a stream.

use crate::limits::SAMPLE_RATES;
use binaural_core::Error;
use rubato::{
    Fft, FixedSync, Resampler as _, WindowFunction, audioadapter_buffers::direct::InterleavedSlice,
};
use std::fmt;

/// The least length of the filter, in samples at the lower rate. With a Blackman-Harris window it
/// is flat to 0.91 of that rate's Nyquist frequency, and stops everything above it.
const FILTER_SAMPLES: usize = 192;

/// Changes the sample rate of one channel, block by block, without allocating.
///
/// Output sample `n` is the input at time `n / to`: there is no net delay. The result is that of
/// [`resample`](crate::resample), whatever the sizes of the blocks.
pub struct Resampler {
    from: u32,
    to: u32,
    /// `None` between equal rates.
    filter: Option<Fft<f32>>,
    chunk: Vec<f32>,
    filtered: Vec<f32>,
    /// Samples given out before the input's start, and after its end.
    margin: usize,
    /// Samples taken in, and samples that the filter has produced, since the start.
    taken: u64,
    produced: u64,
}

impl Resampler {
    /// A resampler from one rate to another, in hertz.
    ///
    /// # Errors
    /// If the rates differ and one is outside [`SAMPLE_RATES`].
    pub fn new(from: u32, to: u32) -> Result<Self, Error> {
        Self::with_margin(from, to, 0)
    }

    /// Also gives out `margin` samples of ringing at each end: half the filter's length at most.
    pub(crate) fn with_margin(from: u32, to: u32, margin: usize) -> Result<Self, Error> {
        let filter = (from != to).then(|| design(from, to)).transpose()?;
        let chunk = Vec::with_capacity(filter.as_ref().map_or(0, Fft::fft_size_in));
        let filtered = vec![0.0; filter.as_ref().map_or(0, Fft::fft_size_out)];
        Ok(Self { from, to, filter, chunk, filtered, margin, taken: 0, produced: 0 })
    }

    /// The most input samples that have been taken in and are not yet in the output.
    pub fn latency(&self) -> usize {
        self.chunk_len() * 3 / 2
    }

    /// Takes `input`, and appends the samples that are ready to `output`.
    pub fn process(&mut self, mut input: &[f32], output: &mut Vec<f32>) {
        if self.filter.is_none() {
            return output.extend_from_slice(input);
        }
        self.taken += input.len() as u64;
        while !input.is_empty() {
            let (now, later) = input.split_at(input.len().min(self.chunk_len() - self.chunk.len()));
            self.chunk.extend_from_slice(now);
            if self.chunk.len() == self.chunk_len() {
                self.filter_chunk(u64::MAX, output);
            }
            input = later;
        }
    }

    /// Appends the rest to `output`, as if silence followed, and [`reset`](Self::reset)s.
    pub fn finish(&mut self, output: &mut Vec<f32>) {
        let length = (self.taken * u64::from(self.to)).div_ceil(self.from.into());
        let end = self.delay() + length + self.margin as u64;
        while self.filter.is_some() && self.produced < end {
            self.chunk.resize(self.chunk_len(), 0.0);
            self.filter_chunk(end, output);
        }
        self.reset();
    }

    /// Forgets the input so far.
    pub fn reset(&mut self) {
        self.filter.iter_mut().for_each(Fft::reset);
        self.chunk.clear();
        (self.taken, self.produced) = (0, 0);
    }

    fn chunk_len(&self) -> usize {
        self.filter.as_ref().map_or(0, Fft::fft_size_in)
    }

    /// The filter's delay, in output samples.
    fn delay(&self) -> u64 {
        self.filtered.len() as u64 / 2
    }

    /// Filters the full chunk, and appends what lies after the delay and before sample `end`.
    fn filter_chunk(&mut self, end: u64, output: &mut Vec<f32>) {
        const SIZED: &str = "the buffers have the filter's sizes";
        let Some(filter) = &mut self.filter else { return };
        let count = self.filtered.len();
        let chunk = InterleavedSlice::new(&self.chunk, 1, self.chunk.len()).expect(SIZED);
        let mut filtered = InterleavedSlice::new_mut(&mut self.filtered, 1, count).expect(SIZED);
        filter.process_into_buffer(&chunk, &mut filtered, None).expect(SIZED);
        let local = |sample: u64| sample.saturating_sub(self.produced).min(count as u64) as usize;
        let start = self.delay() - self.margin as u64;
        output.extend_from_slice(&self.filtered[local(start)..local(end)]);
        self.produced += count as u64;
        self.chunk.clear();
    }
}

impl fmt::Debug for Resampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Resampler");
        fields.field("from", &self.from).field("to", &self.to).finish_non_exhaustive()
    }
}

/// A filter whose chunks have an even length at both rates. It is centred on half a chunk, so its
/// delay is then a whole number of samples, which can be dropped.
fn design(from: u32, to: u32) -> Result<Fft<f32>, Error> {
    if let Some(rate) = [from, to].iter().find(|rate| !SAMPLE_RATES.contains(rate)) {
        let expected = format!("{} to {} Hz", SAMPLE_RATES.start(), SAMPLE_RATES.end());
        return Err(Error::invalid("sample rate", expected, rate));
    }
    let (from, to) = (from as usize, to as usize);
    let common = greatest_common_divisor(from, to);
    let periods = FILTER_SAMPLES.div_ceil(from.min(to) / common).next_multiple_of(2);
    let chunk = periods * (from / common);
    Fft::new_custom(from, to, chunk, 1, 1, WindowFunction::BlackmanHarris, FixedSync::Both)
        .map_err(Error::other)
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
