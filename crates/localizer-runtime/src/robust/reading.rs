//! The network's view of one source.

use super::{
    Question,
    belief::Belief,
    outputs::{POLAR_STEPS, polar_angle},
};
use binaural_core::{Error, Source};
use std::{array, sync::LazyLock};

/// The sine and cosine of each step's polar angle.
pub(super) static POLAR: LazyLock<[[f32; POLAR_STEPS]; 2]> = LazyLock::new(|| {
    [f32::sin, f32::cos].map(|f| array::from_fn(|step| f(polar_angle(step as f32).to_radians())))
});

/// Distributions of a source's lateral and polar angle, in the head's axes.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// The probability of each step of polar angle. The first half lies in front.
    pub(crate) polar: [f32; POLAR_STEPS],
    /// In degrees, as is its expected absolute error.
    pub(crate) lateral: f32,
    pub(crate) spread: f32,
    /// The degrees that this head's posture adds to the lateral angle overhead and ahead.
    pub(crate) lean: [f32; 2],
    /// Whether there is a source at all.
    pub(crate) is_present: bool,
}

impl Reading {
    /// The best answer to `question`. It does not allocate.
    pub(crate) fn source(&self, strength: f64, question: Question<'_>) -> Result<Source, Error> {
        let (direction, radius90) =
            Belief::new(&self.settled(question), question)?.answer(question);
        Ok(Source::new(direction, radius90, strength))
    }

    /// The log odds of the source being in front.
    pub(crate) fn front_odds(&self) -> f32 {
        let [front, back] = self.halves();
        (front / back).ln()
    }

    /// Shifts probability between front and back so that these are the log odds of the front.
    pub(crate) fn set_front_odds(&mut self, odds: f32) {
        let share = 1.0 / (1.0 + (-odds).exp());
        let scales = self.halves().into_iter().zip([share, 1.0 - share]);
        for (half, (old, new)) in self.polar.chunks_mut(POLAR_STEPS / 2).zip(scales) {
            half.iter_mut().for_each(|probability| *probability *= new / old);
        }
    }

    /// This reading with the back ruled out if `question` says so, and the head's posture applied.
    pub(super) fn settled(&self, question: Question<'_>) -> Self {
        let mut settled = self.clone();
        if question.front {
            settled.set_front_odds(f32::INFINITY);
        }
        for (lean, components) in self.lean.iter().zip(&*POLAR) {
            let mean: f32 = settled.polar.iter().zip(components).map(|(p, x)| p * x).sum();
            settled.lateral = (settled.lateral + lean * mean).clamp(-90.0, 90.0);
        }
        settled
    }

    /// The probability density, up to a factor, of a lateral angle: Laplace's, with a faint wide
    /// skirt so that a prior can overrule it.
    pub(super) fn lateral_density(&self, lateral: f32) -> f32 {
        let distance = (lateral - self.lateral).abs() / self.spread;
        (-distance.min(40.0)).exp() + 1e-3 / (1.0 + distance * distance)
    }

    fn halves(&self) -> [f32; 2] {
        let (front, back) = self.polar.split_at(POLAR_STEPS / 2);
        [front, back].map(|half| half.iter().sum())
    }
}
