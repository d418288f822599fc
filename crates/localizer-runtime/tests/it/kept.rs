//! Small models of format 1, with which every later release must answer as the one that wrote them
//! did. Never make them again: add files for a new format beside them.
//!
//! Each was trained on simulated heads at 16 kHz, for the azimuths 30, 150, -30 and -150.

use approx::assert_abs_diff_eq;
use binaural_core::Stereo;
use localizer_runtime::{Localizer, Model};
use std::path::{Path, PathBuf};

/// Each model, and its posterior for [`from_the_left`].
const ANSWERS: [(&str, [f32; 4]); 5] = [
    ("network", [0.4365, 0.5257, 0.0319, 0.0059]),
    ("band-networks", [0.0009, 0.9991, 0.0, 0.0]),
    ("forest", [0.6012, 0.1988, 0.2, 0.0]),
    ("split", [0.356, 0.244, 0.2373, 0.1627]),
    ("parametric", [0.8013, 0.0, 0.1987, 0.0]),
];

pub(crate) fn kinds() -> [&'static str; 5] {
    ANSWERS.map(|(kind, _)| kind)
}

pub(crate) fn path(kind: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/it/models/{kind}.safetensors"))
}

pub(crate) fn localizer(kind: &str) -> Localizer {
    Localizer::new(Model::load(path(kind)).unwrap())
}

/// Half a second of noise that reaches the left ear 4 samples before the right, and 4 dB louder.
pub(crate) fn from_the_left() -> Stereo {
    let noise: Vec<f32> = (0..8004).map(|i| (f64::from(i).powi(2) * 0.7).sin() as f32).collect();
    let right = noise[..8000].iter().map(|sample| 0.63 * sample).collect();
    Stereo::new(noise[4..].to_vec(), right, 16_000).unwrap()
}

#[test]
fn models_of_format_1_answer_as_they_did() {
    for (kind, expected) in ANSWERS {
        let posterior = localizer(kind).posterior(&from_the_left()).unwrap().unwrap();
        assert_abs_diff_eq!(posterior.probabilities(), &expected[..], epsilon = 1e-3);
    }
}
