//! A trained robust model, and one reading of it.

use super::{Listener, Question, outputs, reading::Reading};
use binaural_core::{Error, Source, check_range};
use binaural_features::spatial::{CUES, Summary};
use localizer_dnn::{Network, Workspace, softmax};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The log odds above which a source is reported. A false alarm is the worse mistake.
const PRESENT: f32 = 1.5;

/// Corrections to the network's answers, measured after training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// Divides the polar logits. Above 1, it allows for heads unlike those of training.
    pub temperature: f32,
    /// The degrees by which heads typically fail to face forward, which no cue reveals.
    pub misalignment: f32,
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
}

/// A network for the robust method, with its calibration. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct RobustModel {
    network: Arc<Network>,
    calibration: Calibration,
}

impl RobustModel {
    /// Joins a network and its calibration.
    ///
    /// # Errors
    /// If the network does not map the cues to the [`outputs`], or the calibration is out of range.
    pub fn new(network: Network, calibration: Calibration) -> Result<Self, Error> {
        check_range("network inputs", network.inputs(), CUES..=CUES)?;
        check_range("network outputs", network.outputs(), outputs::COUNT..=outputs::COUNT)?;
        Self { network: Arc::new(network), calibration }.with_calibration(calibration)
    }

    /// The same network with another calibration.
    ///
    /// # Errors
    /// If that is out of range.
    pub fn with_calibration(&self, calibration: Calibration) -> Result<Self, Error> {
        check_range("temperature", calibration.temperature, 0.1..=10.0)?;
        check_range("misalignment", calibration.misalignment, 0.0..=45.0)?;
        check_range("lateral_gain", calibration.lateral_gain, -0.9..=0.9)?;
        check_range("lateral_offset", calibration.lateral_offset, -45.0..=45.0)?;
        check_range("yaw", calibration.yaw, -45.0..=45.0)?;
        check_range("roll", calibration.roll, -45.0..=45.0)?;
        Ok(Self { network: Arc::clone(&self.network), calibration })
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The calibration.
    pub fn calibration(&self) -> Calibration {
        self.calibration
    }

    /// Starts listening to audio at this rate.
    pub(crate) fn listen(&self, sample_rate: u32) -> Result<Listener, Error> {
        Listener::new(self.clone(), sample_rate)
    }

    /// Where the source is, in a summary of sound that has just one. With `front` it is not behind.
    ///
    /// # Errors
    /// If the network overflows.
    pub fn source_of(&self, summary: &Summary, front: bool) -> Result<Source, Error> {
        let question = Question { front, ..Question::default() };
        self.read(summary, &mut Workspace::default())?.source(1.0, question)
    }

    /// What the network makes of a summary. It allocates only in a new workspace.
    pub(crate) fn read(
        &self,
        summary: &Summary,
        workspace: &mut Workspace,
    ) -> Result<Reading, Error> {
        let mut cues = [0.0; CUES];
        let anchor = summary.cues(&mut cues);
        let output = self.network.forward(&cues, workspace)?;
        if !output.iter().all(|value| value.is_finite()) {
            return Err(Error::invalid("network outputs", "finite numbers", "an overflow"));
        }
        let Calibration { temperature, misalignment, lateral_gain, lateral_offset, yaw, roll } =
            self.calibration;
        let mut polar = std::array::from_fn(|step| output[step] / temperature);
        softmax(&mut polar);
        let correction = outputs::CORRECTION_UNIT * output[outputs::CORRECTION];
        let lateral = (anchor.side * (anchor.lateral + correction)).clamp(-90.0, 90.0);
        let lateral = lateral + lateral_gain * Calibration::widening(lateral) + lateral_offset;
        Ok(Reading {
            // Nothing is quite impossible, so that a prior or a turn of the head can overrule it.
            polar: polar.map(|probability| probability + 1e-12),
            lean: [roll, yaw],
            lateral: lateral.clamp(-90.0, 90.0),
            spread: outputs::spread(output[outputs::SPREAD]).hypot(misalignment),
            is_present: output[outputs::PRESENCE] > PRESENT,
        })
    }
}
