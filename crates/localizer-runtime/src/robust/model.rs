//! A trained robust model, and one reading of it.

use super::{Calibration, Listener, Question, outputs, reading::Reading};
use binaural_core::{Error, Source, check_range};
use binaural_features::spatial::{CUES, Summary};
use localizer_dnn::{Network, Workspace, softmax};
use std::sync::Arc;

/// The log odds above which a source is reported. A false alarm is the worse mistake.
const PRESENT: f32 = 3.0;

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
        calibration.check()?;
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
        let calibration = &self.calibration;
        let mut polar = std::array::from_fn(|step| output[step] / calibration.temperature);
        softmax(&mut polar);
        let correction = outputs::CORRECTION_UNIT * output[outputs::CORRECTION];
        let lateral = (anchor.side * (anchor.lateral + correction)).clamp(-90.0, 90.0);
        Ok(Reading {
            // Nothing is quite impossible, so that a prior or a turn of the head can overrule it.
            polar: polar.map(|probability| probability + 1e-12),
            lean: [calibration.roll, calibration.yaw],
            lateral: calibration.corrected(lateral, anchor.side * anchor.lateral, &polar),
            spread: outputs::spread(output[outputs::SPREAD]).hypot(calibration.misalignment),
            is_present: output[outputs::PRESENCE] > PRESENT,
        })
    }
}
