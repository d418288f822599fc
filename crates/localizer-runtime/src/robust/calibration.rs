//! What is known of a network's errors, and of one particular head.

use super::{outputs::POLAR_STEPS, reading::POLAR};
use binaural_core::{Error, check_range};
use serde::{Deserialize, Serialize};

/// Corrections to the network's answers, measured after training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// Divides the polar logits. Above 1, it allows for heads unlike those of training.
    pub temperature: f32,
    /// The degrees by which heads typically fail to face forward, which no cue reveals.
    pub misalignment: f32,
    /// The share of the lateral angle, near the horizon, that is read off the interaural delay alone.
    /// Once a head's width is known, the network's guess at it from the levels only adds noise.
    pub delay_share: f32,
    /// For one particular head, the share of [`Calibration::widening`] that is added to the lateral angle.
    pub lateral_gain: f32,
    /// Degrees that are then added to it in all directions, as unequal microphones call for.
    pub lateral_offset: f32,
    /// Degrees that are added ahead and subtracted behind: how far the head is turned to the left.
    pub yaw: f32,
    /// Degrees that are added overhead and subtracted below: how far its right ear is raised.
    pub roll: f32,
}

impl Default for Calibration {
    fn default() -> Self {
        Self {
            temperature: 1.0,
            misalignment: 0.0,
            delay_share: 0.0,
            lateral_gain: 0.0,
            lateral_offset: 0.0,
            yaw: 0.0,
            roll: 0.0,
        }
    }
}

impl Calibration {
    /// How a wrong idea of the head's width shifts a lateral angle: in proportion, except that the
    /// ears stay at 90°.
    pub fn widening(lateral: f32) -> f32 {
        lateral * (1.0 - (lateral / 90.0).powi(4))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("temperature", self.temperature, 0.1..=10.0)?;
        check_range("misalignment", self.misalignment, 0.0..=45.0)?;
        check_range("delay_share", self.delay_share, 0.0..=1.0)?;
        check_range("lateral_gain", self.lateral_gain, -0.9..=0.9)?;
        check_range("lateral_offset", self.lateral_offset, -45.0..=45.0)?;
        check_range("yaw", self.yaw, -45.0..=45.0)?;
        check_range("roll", self.roll, -45.0..=45.0)
    }

    /// The network's `lateral` angle on this head. The delay alone would put the source at
    /// `by_delay` on a sphere, and `polar` is the probability of each step of polar angle.
    pub(super) fn corrected(
        &self,
        mut lateral: f32,
        by_delay: f32,
        polar: &[f32; POLAR_STEPS],
    ) -> f32 {
        if self.delay_share > 0.0 {
            // A fit to the training heads. It fails at the side, and some 20° off the horizon.
            let x = by_delay.clamp(-95.0, 95.0) / 90.0;
            let on_average_head = 90.9 * x - 24.2 * x.powi(3) + 14.5 * x.powi(5);
            let scale = lateral.to_radians().cos() / 20f32.to_radians();
            let level =
                |(probability, sine): (&f32, &f32)| probability * (-(scale * sine).powi(2)).exp();
            let levelness: f32 = polar.iter().zip(&POLAR[0]).map(level).sum();
            let centrality = ((75.0 - lateral.abs()) / 25.0).clamp(0.0, 1.0);
            lateral += self.delay_share * levelness * centrality * (on_average_head - lateral);
        }
        (lateral + self.lateral_gain * Self::widening(lateral) + self.lateral_offset)
            .clamp(-90.0, 90.0)
    }
}
