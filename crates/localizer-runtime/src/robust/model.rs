//! A trained robust model, and one reading of it.

use super::{Listener, Question, belief::Belief, outputs, outputs::POLAR_STEPS, recipe::within};
use binaural_core::{Error, Source};
use binaural_features::spatial::{CUES, Summary};
use localizer_dnn::{Network, Workspace, softmax};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Corrections to the network's answers, measured after training.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// Divides the polar logits. Above 1, it allows for heads unlike those of training.
    pub temperature: f32,
    /// The degrees by which heads typically fail to face forward, which no cue reveals.
    pub misalignment: f32,
    /// Multiplies the lateral angle of one particular head.
    pub lateral_gain: f32,
    /// Degrees that are then added to it.
    pub lateral_offset: f32,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { temperature: 1.0, misalignment: 0.0, lateral_gain: 1.0, lateral_offset: 0.0 }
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
        within("network inputs", network.inputs(), CUES..=CUES)?;
        within("network outputs", network.outputs(), outputs::COUNT..=outputs::COUNT)?;
        Self { network: Arc::new(network), calibration }.with_calibration(calibration)
    }

    /// The same network with another calibration.
    ///
    /// # Errors
    /// If that is out of range.
    pub fn with_calibration(&self, calibration: Calibration) -> Result<Self, Error> {
        within("temperature", calibration.temperature, 0.1..=10.0)?;
        within("misalignment", calibration.misalignment, 0.0..=45.0)?;
        within("lateral_gain", calibration.lateral_gain, 0.2..=5.0)?;
        within("lateral_offset", calibration.lateral_offset, -45.0..=45.0)?;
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
    ///
    /// # Errors
    /// If the rate is not between 8 and 192 kHz.
    pub fn listen(&self, sample_rate: u32) -> Result<Listener, Error> {
        Listener::new(self.clone(), sample_rate)
    }

    /// Where the one source in a summary is, whatever number of sources `question` gives.
    ///
    /// # Errors
    /// If the prior allows no direction.
    pub fn source_of(&self, summary: &Summary, question: Question<'_>) -> Result<Source, Error> {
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
        let Calibration { temperature, misalignment, lateral_gain, lateral_offset } =
            self.calibration;
        let mut polar = std::array::from_fn(|step| output[step] / temperature);
        softmax(&mut polar);
        let correction = outputs::CORRECTION_UNIT * output[outputs::CORRECTION];
        let lateral = lateral_gain * anchor.side * (anchor.lateral + correction) + lateral_offset;
        Ok(Reading {
            polar,
            lateral: lateral.clamp(-90.0, 90.0),
            spread: outputs::spread(output[outputs::SPREAD]).hypot(misalignment),
            presence: output[outputs::PRESENCE],
        })
    }
}

/// The network's view of one source, in the head's axes.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// The probability of each step of polar angle.
    pub(crate) polar: [f32; POLAR_STEPS],
    /// In degrees, as is its expected absolute error.
    pub(crate) lateral: f32,
    pub(crate) spread: f32,
    /// The log odds of there being a source at all.
    pub(crate) presence: f32,
}

impl Reading {
    /// The best answer to `question`. It does not allocate.
    pub(crate) fn source(&self, strength: f64, question: Question<'_>) -> Result<Source, Error> {
        let (direction, radius90) = Belief::new(self, question)?.answer(question);
        Ok(Source { direction, radius90, strength })
    }

    /// The probability density, up to a factor, of a lateral angle: Laplace's, with a faint wide
    /// skirt so that a prior can overrule it.
    pub(crate) fn lateral_density(&self, lateral: f32) -> f32 {
        let distance = (lateral - self.lateral).abs() / self.spread;
        (-distance.min(40.0)).exp() + 1e-3 / (1.0 + distance * distance)
    }
}
