//! Playing stimuli to a head, a piece at a time.

use crate::{Error, Stimuli, stimuli::Playing};
use binaural_audio::Resample;
use binaural_core::{Grid, Head, Stereo};
use binaural_synth::{Renderer, add_noise};

/// A piece holds about this many samples of each ear: enough rows to classify as a batch, and few
/// enough that a head's pieces keep several threads busy.
const PIECE_SAMPLES: usize = 1 << 20;

/// Everything that one head is to hear.
pub(crate) struct Rendering<'a> {
    renderer: Renderer,
    stimuli: &'a Stimuli,
    pub(crate) pieces: Vec<Vec<Playing<'a>>>,
}

impl<'a> Rendering<'a> {
    /// The responses are brought to the stimuli's rate. That equals resampling each rendered signal,
    /// since both steps are linear filters, for far less work.
    pub(crate) fn new(head: &Head, grid: &Grid, stimuli: &'a Stimuli) -> Result<Self, Error> {
        let renderer = Renderer::new(&head.on_grid(grid)?.resampled(stimuli.sample_rate())?);
        let mut pieces: Vec<Vec<Playing<'_>>> = Vec::new();
        let mut samples = 0;
        for playing in stimuli.schedule(head.name(), grid.len()) {
            let size = playing.directions.len() * playing.sound.samples.len();
            match pieces.last_mut() {
                Some(piece) if samples + size <= PIECE_SAMPLES => piece.push(playing),
                _ => {
                    pieces.push(vec![playing]);
                    samples = 0;
                }
            }
            samples += size;
        }
        Ok(Self { renderer, stimuli, pieces })
    }

    /// Hands `hear` each signal of `piece`, with the index of its direction.
    pub(crate) fn play(
        &self,
        piece: &[Playing<'_>],
        mut hear: impl FnMut(usize, &Stereo) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut signal = Stereo::new(Vec::new(), Vec::new(), self.stimuli.sample_rate())?;
        for playing in piece {
            let source = self.renderer.transform(playing.sound)?;
            for &direction in &playing.directions {
                self.renderer.render_into(&source, direction, &mut signal)?;
                if let Some(snr) = self.stimuli.snr() {
                    add_noise(&mut signal, snr, playing.noise.nth(direction))?;
                }
                hear(direction, &signal)?;
            }
        }
        Ok(())
    }
}
