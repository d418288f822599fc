//! Cutting a stream into overlapping frames.

use crate::{
    Error,
    error::{check_length, check_range},
};
use std::array;

pub(crate) const MAX_FRAME_LEN: usize = 1 << 22;

/// The most frames that one sample may belong to.
const MAX_OVERLAP: usize = 1024;

/// Cuts `N` channels, arriving in blocks of any size, into frames without allocating.
///
/// Frame `k` starts at sample `k * hop`. Nothing is padded: samples that complete no frame wait for
/// the next block. Frames that lie inside one block are not copied.
#[derive(Clone, Debug)]
pub struct Framer<const N: usize> {
    frame_len: usize,
    hop: usize,
    /// The first `held` samples of the next frame.
    pending: [Vec<f32>; N],
    held: usize,
}

impl<const N: usize> Framer<N> {
    /// A framer for frames of `frame_len` samples, one every `hop`.
    ///
    /// # Errors
    /// Unless a frame has 1 to 2²² samples, and the hop is from 1/1024 of a frame to a whole one.
    pub fn new(frame_len: usize, hop: usize) -> Result<Self, Error> {
        check_range("samples per frame", frame_len, 1..=MAX_FRAME_LEN)?;
        check_range("samples per hop", hop, frame_len.div_ceil(MAX_OVERLAP)..=frame_len)?;
        Ok(Self { frame_len, hop, pending: array::from_fn(|_| vec![0.0; frame_len]), held: 0 })
    }

    /// The samples in a frame.
    pub fn frame_len(&self) -> usize {
        self.frame_len
    }

    /// The samples from the start of one frame to the start of the next.
    pub fn hop(&self) -> usize {
        self.hop
    }

    /// The number of frames in a signal of this many samples.
    pub fn frames(&self, samples: usize) -> usize {
        samples.checked_sub(self.frame_len).map_or(0, |rest| rest / self.hop + 1)
    }

    /// Takes the next block of each channel, and calls `on_frame` with each frame that it completes.
    ///
    /// # Errors
    /// If the blocks' lengths differ.
    pub fn push(
        &mut self,
        blocks: [&[f32]; N],
        on_frame: impl FnMut([&[f32]; N]),
    ) -> Result<(), Error> {
        let length = blocks.first().map_or(0, |block| block.len());
        blocks.iter().try_for_each(|block| check_length("block", block.len(), length))?;
        self.push_equal(blocks, length, on_frame);
        Ok(())
    }

    /// Forgets the samples that are waiting.
    pub fn reset(&mut self) {
        self.held = 0;
    }

    /// [`push`](Self::push) for blocks that are all `length` long.
    pub(crate) fn push_equal(
        &mut self,
        blocks: [&[f32]; N],
        length: usize,
        mut on_frame: impl FnMut([&[f32]; N]),
    ) {
        // Positions count from the first sample that earlier blocks left.
        let (earlier, mut start) = (self.held, 0);
        while start < earlier {
            let copied = start + self.held - earlier;
            self.hold(blocks.map(|block| &block[copied..]), length - copied);
            if self.held < self.frame_len {
                return;
            }
            on_frame(self.pending.each_ref().map(Vec::as_slice));
            self.pending.iter_mut().for_each(|pending| pending.copy_within(self.hop.., 0));
            self.held -= self.hop;
            start += self.hop;
        }
        start -= earlier;
        while start + self.frame_len <= length {
            on_frame(blocks.map(|block| &block[start..][..self.frame_len]));
            start += self.hop;
        }
        self.held = 0;
        self.hold(blocks.map(|block| &block[start..]), length - start);
    }

    /// Adds as many of the `available` samples to the next frame as it lacks.
    fn hold(&mut self, blocks: [&[f32]; N], available: usize) {
        let count = available.min(self.frame_len - self.held);
        for (pending, block) in self.pending.iter_mut().zip(blocks) {
            pending[self.held..][..count].copy_from_slice(&block[..count]);
        }
        self.held += count;
    }
}
