//! Features of whole signals.

use crate::{Error, FeatureExtractor, Stereo, Stream, analysis::Analysis, limits::Framing};
use gammatone::Framer;
use ndarray::Array2;
use std::{fmt, sync::Arc};

/// The samples that are checked at a time, so that their analysis still finds them in the cache.
const BLOCK: usize = 1 << 14;

/// [`Features`](crate::Features) prepared for one sample rate, with their filters and FFT plans.
/// Build it once: it is cheap to clone, and can be shared between threads.
#[derive(Clone)]
pub struct Extractor {
    sample_rate: u32,
    average: bool,
    /// Never fed: each stream starts from a copy.
    framer: Arc<Framer<2>>,
    analysis: Arc<dyn Analysis>,
}

impl Extractor {
    pub(crate) fn new(
        framing: Framing,
        average: bool,
        analysis: impl Analysis + 'static,
    ) -> Result<Self, Error> {
        let (framer, analysis) = (Arc::new(framing.framer()?), Arc::new(analysis));
        Ok(Self { sample_rate: framing.sample_rate, average, framer, analysis })
    }

    /// Starts a stream, which gives the same rows from blocks of any size.
    pub fn stream(&self) -> Stream {
        Stream::new(Framer::clone(&self.framer), self.analysis.duplicate(), self.average)
    }

    /// The samples in a frame.
    pub fn frame_len(&self) -> usize {
        self.framer.frame_len()
    }

    /// The samples from the start of one frame to the start of the next.
    pub fn hop(&self) -> usize {
        self.framer.hop()
    }

    /// The number of rows that a signal of this many samples gives.
    pub fn rows(&self, samples: usize) -> usize {
        let frames = self.framer.frames(samples);
        if self.average { frames.min(1) } else { frames }
    }
}

impl FeatureExtractor for Extractor {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn dimension(&self) -> usize {
        self.analysis.dimension()
    }

    fn extract(&self, signal: &Stereo) -> Result<Array2<f32>, Error> {
        if signal.sample_rate() != self.sample_rate {
            let expected = format!("{} Hz, like the features", self.sample_rate);
            return Err(Error::invalid("sample rate", expected, signal.sample_rate()));
        }
        let shape = (self.rows(signal.len()), self.dimension());
        let mut values = Vec::with_capacity(shape.0 * shape.1);
        let mut stream = self.stream();
        let mut blocks = signal.left().chunks(BLOCK).zip(signal.right().chunks(BLOCK));
        if self.average {
            blocks.try_for_each(|(left, right)| stream.feed(left, right))?;
            values.extend_from_slice(stream.row().unwrap_or_default());
        } else {
            let mut keep = |row: &[f32]| values.extend_from_slice(row);
            blocks.try_for_each(|(left, right)| stream.push(left, right, &mut keep))?;
        }
        Array2::from_shape_vec(shape, values).map_err(Error::other)
    }
}

impl fmt::Debug for Extractor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extractor")
            .field("sample_rate", &self.sample_rate)
            .field("dimension", &self.dimension())
            .finish_non_exhaustive()
    }
}
