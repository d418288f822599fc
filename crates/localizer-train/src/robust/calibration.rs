//! Making `radius90` hold the truth 9 times in 10.

use super::{atlas::Atlas, examples::Examples, sources::Sources};
use binaural_core::{Error, Seed};
use localizer_dnn::Network;
use localizer_runtime::robust::{Augmentation, Calibration, RobustModel};

const EXAMPLES: usize = 4000;
/// Validation heads come from the laboratories of training. Heads from elsewhere fall inside their
/// radius less often, so the aim is above 90 %.
const STRANGERS_INSIDE: f32 = 0.925;
const TEMPERATURES: std::ops::Range<f32> = 0.3..3.0;

/// Calibrates a network for heads that it has not heard, on the `validation` heads if there are any.
pub(super) fn for_strangers(
    network: Network,
    training: &[Atlas],
    validation: &[Atlas],
    sources: &Sources,
    augmentation: Augmentation,
    seed: Seed,
) -> Result<RobustModel, Error> {
    let turns = training.iter().map(|atlas| atlas.posture.yaw.abs() as f32);
    let misalignment = turns.sum::<f32>() / training.len() as f32;
    let model = RobustModel::new(network, Calibration { misalignment, ..Calibration::default() })?;
    if validation.is_empty() {
        return Ok(model);
    }
    let as_measured = augmentation.of_one_head();
    with_fitted_temperature(
        &model,
        &Examples::for_any_head(validation, sources, as_measured),
        STRANGERS_INSIDE,
        seed,
    )
}

/// Bisects for the temperature at which the share `inside` of `examples` fall inside their radius.
pub(super) fn with_fitted_temperature(
    model: &RobustModel,
    examples: &Examples<'_>,
    inside: f32,
    seed: Seed,
) -> Result<RobustModel, Error> {
    let mut cases = Vec::new();
    examples.draw(EXAMPLES, seed.named("calibration"), &mut |summary, direction| {
        cases.extend(direction.map(|truth| (summary.clone(), truth)));
    });
    let at =
        |temperature| model.with_calibration(Calibration { temperature, ..model.calibration() });
    let (mut low, mut high) = (TEMPERATURES.start, TEMPERATURES.end);
    for _ in 0..7 {
        let middle = (low * high).sqrt();
        let (candidate, mut held) = (at(middle)?, 0);
        for (summary, truth) in &cases {
            let source = candidate.source_of(summary, false)?;
            held += usize::from(source.direction.angle_to(*truth) <= source.radius90);
        }
        (low, high) = if (held as f32) < inside * cases.len() as f32 {
            (middle, high)
        } else {
            (low, middle)
        };
    }
    at((low * high).sqrt())
}
