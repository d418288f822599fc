//! Following one source with a model that classifies frames.

use super::{HOLD, INTERVAL, Tracked, kept};
use crate::{Model, localizer::Frames, robust::Question};
use binaural_core::{Direction, Error, Grid, Orientation, Source};

/// The seconds over which frames are averaged.
const MEMORY: f32 = 0.15;
/// A step of more degrees than this, from one update to the next, is another source.
const JUMP: f64 = 25.0;

pub(super) struct FrameTrack {
    frames: Frames,
    grid: Grid,
    /// The fading sum of the frames' probabilities.
    sums: Vec<f32>,
    /// Each direction's angle from the answer, and its weight.
    weighted: Vec<(f64, f32)>,
    silence: f32,
    id: u64,
    /// In the room's axes.
    last: Option<Direction>,
}

impl FrameTrack {
    pub(super) fn new(model: &Model, sample_rate: u32) -> Result<Self, Error> {
        let mut frames = Frames::new(model, sample_rate)?.ok_or_else(|| {
            let found = format!("{}, which takes a recording whole", model.recipe().name);
            Error::invalid("model to track with", "one that works frame by frame", found)
        })?;
        frames.reserve(sample_rate)?;
        let grid = model.grid().clone();
        let (sums, weighted) = (vec![0.0; grid.len()], vec![(0.0, 0.0); grid.len()]);
        Ok(Self { frames, grid, sums, weighted, silence: HOLD, id: 0, last: None })
    }

    pub(super) fn push(&mut self, ears: [&[f32]; 2]) -> Result<(), Error> {
        self.frames.push(ears, |frame| {
            let Some(probabilities) = frame else { return };
            self.sums.iter_mut().zip(probabilities).for_each(|(sum, p)| *sum += p);
            self.silence = 0.0;
        })
    }

    pub(super) fn update(
        &mut self,
        question: Question<'_>,
        orientation: Orientation,
    ) -> Result<Option<Tracked>, Error> {
        if self.silence >= HOLD {
            return Ok(None);
        }
        self.silence += INTERVAL;
        let (mut direction, mut highest, mut total) = (Direction::AHEAD, 0.0, 0.0);
        for ((&candidate, sum), (_, weight)) in
            self.grid.iter().zip(&mut self.sums).zip(&mut self.weighted)
        {
            // The offset lets a prior choose where the model allows nothing, and stops denormals.
            *weight = (*sum + 1e-20) * question.weight(candidate)?;
            *sum = (*sum + 1e-20) * kept(MEMORY);
            total += *weight;
            if *weight > highest {
                (direction, highest) = (candidate, *weight);
            }
        }
        if highest == 0.0 {
            return Err(Question::nowhere());
        }
        for (other, (angle, _)) in self.grid.iter().zip(&mut self.weighted) {
            *angle = other.angle_to(direction);
        }
        self.weighted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut held = 0.0;
        let edge = self.weighted.iter().find(|(_, weight)| {
            held += weight;
            held >= 0.9 * total
        });
        let radius90 = edge.map_or(180.0, |&(angle, _)| angle);

        let in_room = orientation.to_room(direction);
        self.id +=
            u64::from(self.last.replace(in_room).is_none_or(|last| last.angle_to(in_room) > JUMP));
        Ok(Some(Tracked { id: self.id, source: Source::new(direction, radius90, 1.0) }))
    }
}
