//! The settings of the robust method.

use binaural_core::{Error, check_range};
use serde::{Deserialize, Serialize};

/// How a robust model is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RobustRecipe {
    /// The width of each hidden layer.
    pub hidden: Vec<usize>,
    /// The number of batches.
    pub steps: usize,
    /// The examples in a batch. None is ever used twice.
    pub batch: usize,
    /// Adam's rate after the warm-up; it falls linearly to 0.
    pub learning_rate: f32,
    /// AdamW's decay of the weights.
    pub weight_decay: f32,
    /// The share of hidden units that each example goes without.
    pub dropout: f32,
    /// How the examples vary.
    pub augmentation: Augmentation,
}

impl Default for RobustRecipe {
    fn default() -> Self {
        Self {
            hidden: vec![512; 3],
            steps: 40_000,
            batch: 512,
            learning_rate: 2e-3,
            weight_decay: 0.15,
            dropout: 0.1,
            augmentation: Augmentation::default(),
        }
    }
}

impl RobustRecipe {
    /// A small, short version, enough to tell which heads are alike.
    #[must_use]
    pub fn for_one_head(&self) -> Self {
        let augmentation = Augmentation { artificial: 0.0, ..self.augmentation };
        let steps = self.steps.min(300);
        Self { hidden: vec![96; 2], steps, batch: 256, augmentation, ..self.clone() }
    }

    /// Checks every value.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        check_range("number of hidden layers", self.hidden.len(), 1..=16)?;
        self.hidden.iter().try_for_each(|&width| check_range("hidden", width, 1..=4096))?;
        check_range("steps", self.steps, 1..=100_000_000)?;
        check_range("batch", self.batch, 2..=65_536)?;
        check_range("learning_rate", self.learning_rate, 1e-9..=1.0)?;
        check_range("weight_decay", self.weight_decay, 0.0..=1.0)?;
        check_range("dropout", self.dropout, 0.0..=0.9)?;
        let augmentation = &self.augmentation;
        let ranges = [
            ("size", augmentation.size, 0.3),
            ("contrast", augmentation.contrast, 1.0),
            ("equalisation", augmentation.equalisation, 20.0),
            ("mismatch", augmentation.mismatch, 10.0),
            ("no_torso", augmentation.no_torso, 1.0),
            ("no_pinnae", augmentation.no_pinnae, 1.0),
            ("no_phase", augmentation.no_phase, 1.0),
            ("movement", augmentation.movement, 1.0),
            ("blends", augmentation.blends, 1.0),
            ("artificial", augmentation.artificial, 1.0),
            ("other_sounds", augmentation.other_sounds, 1.0),
            ("tones", augmentation.tones, 1.0),
            ("rooms", augmentation.rooms, 1.0),
            ("noise", augmentation.noise, 1.0),
            ("intruders", augmentation.intruders, 1.0),
            ("band_limits", augmentation.band_limits, 1.0),
        ];
        ranges.into_iter().try_for_each(|(name, value, most)| check_range(name, value, 0.0..=most))
    }
}

/// How training examples vary. A value of 0 turns that variation off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Augmentation {
    /// The relative standard deviation of the sizes of head and pinna.
    pub size: f32,
    /// The relative standard deviation of the depth of the pinna's peaks and notches.
    pub contrast: f32,
    /// The most, in decibels, that the colouring common to both ears varies by.
    pub equalisation: f32,
    /// The typical difference, in decibels, between the two microphones.
    pub mismatch: f32,
    /// The share of examples whose head is a blend of two.
    pub blends: f32,
    /// The share whose head is simulated: a robot's ball, two bare microphones or a simple dummy.
    pub artificial: f32,
    /// The share that loses the cues of the torso, in part or whole, as a head on a stand does.
    pub no_torso: f32,
    /// The share that loses those of the pinnae, as a robot may.
    pub no_pinnae: f32,
    /// The share that loses the detail of the interaural phase, as minimum-phase responses do.
    pub no_phase: f32,
    /// The share whose source is a synthetic sound and not speech.
    pub other_sounds: f32,
    /// The share whose source has only a few frequencies, as a beep, a whistle or a siren does.
    pub tones: f32,
    /// The share whose source moves a little.
    pub movement: f32,
    /// The share in a room.
    pub rooms: f32,
    /// The share in noise, 5 to 35 dB down and sometimes louder.
    pub noise: f32,
    /// The share with a weaker sound from elsewhere.
    pub intruders: f32,
    /// The share without their high frequencies.
    pub band_limits: f32,
}

impl Augmentation {
    /// The same sounds and surroundings, with every head left as it was measured.
    #[must_use]
    pub fn of_one_head(self) -> Self {
        let [size, contrast, blends, artificial, no_torso, no_pinnae, no_phase] = [0.0; 7];
        Self { size, contrast, blends, artificial, no_torso, no_pinnae, no_phase, ..self }
    }
}

impl Default for Augmentation {
    fn default() -> Self {
        Self {
            size: 0.05,
            contrast: 0.1,
            equalisation: 4.0,
            mismatch: 1.0,
            blends: 0.25,
            artificial: 0.05,
            no_torso: 0.12,
            no_pinnae: 0.015,
            no_phase: 0.05,
            other_sounds: 0.4,
            tones: 0.07,
            movement: 0.05,
            rooms: 0.4,
            noise: 0.5,
            intruders: 0.15,
            band_limits: 0.25,
        }
    }
}
