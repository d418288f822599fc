//! What each kind of features does with a frame.

/// A frame of both ears, left first.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) ears: [&'a [f32]; 2],
    /// How many of its samples were in the frame before it.
    pub(crate) overlap: usize,
}

impl<'a> Frame<'a> {
    /// The samples that no earlier frame held.
    pub(crate) fn fresh(self) -> [&'a [f32]; 2] {
        self.ears.map(|ear| &ear[self.overlap..])
    }

    /// Whether neither ear's samples vary: digital silence, with or without an offset.
    pub(crate) fn is_silent(self) -> bool {
        self.ears.iter().all(|ear| ear.iter().all(|&sample| sample == ear[0]))
    }
}

/// Turns frames into rows in two steps. Frames are averaged between the two, so that an inverse FFT
/// or a cosine transform is paid once per signal, and phases are averaged as vectors.
pub(crate) trait Analysis: Duplicate + Send + Sync {
    /// The length of a row.
    fn dimension(&self) -> usize;

    /// The length of a summary.
    fn summary_len(&self) -> usize {
        self.dimension()
    }

    /// Reduces the next frame to values that can be averaged.
    fn summarise(&mut self, frame: Frame<'_>, summary: &mut [f32]);

    /// Turns a summary, or a mean of summaries, into a row.
    fn finish(&mut self, summary: &[f32], row: &mut [f32]) {
        row.copy_from_slice(summary);
    }

    /// Forgets the frames so far.
    fn reset(&mut self) {}
}

/// `Clone` for a boxed [`Analysis`].
pub(crate) trait Duplicate {
    fn duplicate(&self) -> Box<dyn Analysis>;
}

impl<T: Analysis + Clone + 'static> Duplicate for T {
    fn duplicate(&self) -> Box<dyn Analysis> {
        Box::new(self.clone())
    }
}
