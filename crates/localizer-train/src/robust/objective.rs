//! What the network is trained to output, and the price of missing it.

use binaural_core::Direction;
use binaural_features::spatial::{Anchor, math};
use localizer_dnn::cross_entropy;
use localizer_runtime::robust::outputs::{
    self, CORRECTION, CORRECTION_UNIT, COUNT, POLAR_STEPS, PRESENCE, SPREAD,
};

/// Presence, lateral correction, polar angle, and the cosine of the lateral angle.
pub(super) const TARGETS: usize = 4;

/// The weight of the lateral angle's log-likelihood. Its gradient is the steepest of the three.
const LATERAL_WEIGHT: f32 = 0.3;
/// A false alarm costs this many times a miss.
const FALSE_ALARM_WEIGHT: f32 = 2.0;

pub(super) fn target(direction: Option<Direction>, anchor: Anchor) -> [f32; TARGETS] {
    direction.map_or([0.0; TARGETS], |direction| {
        let lateral = direction.lateral() as f32;
        let correction = anchor.side * lateral - anchor.lateral;
        [1.0, correction, direction.polar() as f32, lateral.to_radians().cos()]
    })
}

/// The negative log-likelihood of a target whose direction is blurred by `blur` degrees. Writes its
/// gradients.
pub(super) fn loss(
    output: &[f32; COUNT],
    &[presence, correction, polar, cone]: &[f32; TARGETS],
    blur: f32,
    gradients: &mut [f32; COUNT],
) -> f32 {
    let (sign, weight) = if presence > 0.0 { (1.0, 1.0) } else { (-1.0, FALSE_ALARM_WEIGHT) };
    let odds_against = (-sign * output[PRESENCE]).clamp(-30.0, 30.0).exp();
    gradients[PRESENCE] = -weight * sign * odds_against / (1.0 + odds_against);
    let presence_loss = weight * odds_against.ln_1p();

    // A degree of polar angle shrinks with the cone. Noise alone is taught as all angles alike.
    let sharpness = presence * (cone / blur).powi(2) / 2.0;
    let mut labels = [0.0; POLAR_STEPS];
    for (step, label) in labels.iter_mut().enumerate() {
        let apart = (outputs::polar_angle(step as f32) - polar).abs();
        *label = math::exp(-(sharpness * apart.min(360.0 - apart).powi(2)).min(30.0));
    }
    let scale = if presence > 0.0 { 1.0 } else { 0.1 } / labels.iter().sum::<f32>();
    let labels = labels.map(|label| label * scale);
    let polar_loss = cross_entropy(&output[..POLAR_STEPS], &labels, &mut gradients[..POLAR_STEPS]);

    // Laplace's distribution, rounded at the tip. Noise alone is taught as a miss by 45°.
    let spread = outputs::spread(output[SPREAD]);
    let miss = CORRECTION_UNIT * output[CORRECTION] - correction;
    let (distance, weight) =
        if presence > 0.0 { ((miss * miss + 0.09).sqrt(), LATERAL_WEIGHT) } else { (45.0, 0.03) };
    gradients[CORRECTION] = presence * weight * CORRECTION_UNIT * miss / (distance * spread);
    gradients[SPREAD] = weight * (1.0 - distance / spread) * (1.0 - outputs::LEAST_SPREAD / spread);
    presence_loss + polar_loss + weight * (distance / spread + spread.ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradients_are_those_of_the_loss() {
        let output: [f32; COUNT] = std::array::from_fn(|i| (i as f32 * 0.7).sin());
        let anchor = Anchor { side: -1.0, lateral: 35.0 };
        for direction in [Some(Direction::from_lateral_polar(-40.0, 100.0)), None] {
            let (target, mut gradients) = (target(direction, anchor), [0.0; COUNT]);
            loss(&output, &target, 2.5, &mut gradients);
            for index in [0, 63, CORRECTION, SPREAD, PRESENCE] {
                let [below, above] = [-0.01, 0.01].map(|step| {
                    let mut moved = output;
                    moved[index] += step;
                    loss(&moved, &target, 2.5, &mut [0.0; COUNT])
                });
                assert!(((above - below) / 0.02 - gradients[index]).abs() < 2e-3, "output {index}");
            }
        }
    }
}
