//! Adapting to a few labelled recordings.

use crate::{Error, regression::Regression};
use binaural_core::{Direction, Error as CoreError, Stereo};
use localizer_runtime::{
    Localizer, Model, Provenance,
    parts::Method,
    robust::{Calibration, RobustModel},
};

/// How much heads differ in their lateral gain, and in the degrees of their offset, yaw and roll.
const DEVIATIONS: [f64; 4] = [0.05, 0.7, 2.5, 1.5];
/// The degrees of lateral error that no calibration removes: straight ahead, and more at the side.
const SCATTER: [f64; 2] = [1.1, 6.0];
/// See [`Calibration::delay_share`].
const DELAY_SHARE: f32 = 0.6;
/// A clip that is heard this many degrees from its label is labelled wrongly.
const MISLABELLED: f64 = 35.0;
/// Heads that are 14 to 22 cm wide need no more gain than this. Wrong labels do.
const MOST_GAIN: f32 = 0.3;

/// Fits `model`'s lateral angle to the head that recorded `clips`, each of one source in a known direction.
///
/// It finds the head's width, the delay between its microphones, and how it is turned and tilted. Five
/// clips spread from left to right do most of the good, best with one or two from behind. Polar angles
/// stay as they were: those take [`adapt_to_head`](super::adapt_to_head).
///
/// # Errors
/// If the model is not of the `robust` recipe, there are no clips, one is silent, or the labels fit
/// no head, as happens when left and right are confused.
pub fn adapt_to_clips(model: &Model, clips: &[(Stereo, Direction)]) -> Result<Model, Error> {
    let robust = super::adaptable(model)?;
    if clips.is_empty() {
        return Err(CoreError::invalid("clips", "at least one", "none").into());
    }
    let Calibration { temperature, misalignment, .. } = robust.calibration();
    let neutral = Calibration {
        temperature,
        misalignment,
        delay_share: DELAY_SHARE,
        ..Calibration::default()
    };
    let localizer = Localizer::new(recalibrated(model, robust, neutral)?).sources(1);

    let mut regression = Regression::new();
    for (index, (clip, label)) in clips.iter().enumerate() {
        let name = format!("clip {}, from {label}", index + 1);
        let Some(source) = localizer.locate(clip)?.pop() else {
            return Err(CoreError::invalid(name, "a sound", "silence").into());
        };
        let (heard, wanted) = (source.direction.lateral(), label.lateral());
        if (heard - wanted).abs() > MISLABELLED {
            let expected =
                format!("a lateral angle near its label's {wanted:.0}° (positive is left)");
            return Err(CoreError::invalid(name, expected, format!("{heard:.0}°")).into());
        }
        let (overhead, ahead) = label.polar().to_radians().sin_cos();
        let scatter = SCATTER[0] + SCATTER[1] * (wanted / 90.0).powi(4);
        let widening = Calibration::widening(heard as f32).into();
        regression.add([widening, 1.0, ahead, overhead], wanted - heard, scatter.powi(-2));
    }
    let [lateral_gain, lateral_offset, yaw, roll] =
        regression.solve(DEVIATIONS.map(|deviation| deviation.powi(-2))).map(|value| value as f32);
    if lateral_gain.abs() > MOST_GAIN {
        let expected = "degrees, positive to the left, that some head could hear the clips from";
        let found = format!("angles {:.2} times those heard", 1.0 + lateral_gain);
        return Err(CoreError::invalid("labels", expected, found).into());
    }
    let calibration = Calibration {
        misalignment: misalignment / (1.0 + clips.len() as f32).sqrt(),
        lateral_gain,
        lateral_offset,
        yaw,
        roll,
        ..neutral
    };
    recalibrated(model, robust, calibration)
}

fn recalibrated(
    model: &Model,
    robust: &RobustModel,
    calibration: Calibration,
) -> Result<Model, Error> {
    let provenance = Provenance { heads: model.heads().into(), speakers: model.speakers().into() };
    let method = Method::Robust(robust.with_calibration(calibration)?);
    Ok(Model::new(model.recipe().clone(), method, provenance)?)
}
