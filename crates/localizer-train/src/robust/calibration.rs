//! Making `radius90` hold the truth 9 times in 10.

use super::{atlas::Atlas, examples::Examples, sources::Sources};
use binaural_core::{Error, Seed};
use localizer_dnn::Network;
use localizer_runtime::robust::{Augmentation, Calibration, RobustModel};

const EXAMPLES: usize = 4000;
const TEMPERATURES: std::ops::Range<f32> = 0.6..3.0;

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
    with_fitted_temperature(&model, &Examples::for_any_head(validation, sources, as_measured), seed)
}

/// Bisects for the temperature at which 90 % of `examples` fall inside their radius.
pub(super) fn with_fitted_temperature(
    model: &RobustModel,
    examples: &Examples<'_>,
    seed: Seed,
) -> Result<RobustModel, Error> {
    let mut cases = Vec::new();
    examples.draw(EXAMPLES, seed.named("calibration"), &mut |summary, direction| {
        cases.extend(direction.map(|truth| (summary.clone(), truth)));
    });
    let at =
        |temperature| model.with_calibration(Calibration { temperature, ..model.calibration() });
    let (mut low, mut high) = (TEMPERATURES.start, TEMPERATURES.end);
    for _ in 0..6 {
        let middle = (low * high).sqrt();
        let (candidate, mut inside) = (at(middle)?, 0);
        for (summary, truth) in &cases {
            let source = candidate.source_of(summary, false)?;
            inside += usize::from(source.direction.angle_to(*truth) <= source.radius90);
        }
        (low, high) = if inside * 10 < cases.len() * 9 { (middle, high) } else { (low, middle) };
    }
    at((low * high).sqrt())
}
