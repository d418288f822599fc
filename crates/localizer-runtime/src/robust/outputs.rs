//! What each output of the network means.
//!
//! The interaural delay nearly fixes the lateral angle, so the network only corrects it, and says
//! how far to trust the result. The polar angle is often ambiguous, and gets a whole distribution.

/// The first outputs are the logits of this many equal steps of polar angle, from -90°.
pub const POLAR_STEPS: usize = 120;
/// The output that, times [`CORRECTION_UNIT`], is added to the anchor's lateral angle.
pub const CORRECTION: usize = POLAR_STEPS;
/// The degrees in one unit of [`CORRECTION`].
pub const CORRECTION_UNIT: f32 = 10.0;
/// The output that gives the lateral angle's [`spread`].
pub const SPREAD: usize = POLAR_STEPS + 1;
/// The logit of there being a source at all.
pub const PRESENCE: usize = POLAR_STEPS + 2;
/// The number of outputs.
pub const COUNT: usize = POLAR_STEPS + 3;
/// The [`spread`] is never less than this many degrees.
pub const LEAST_SPREAD: f32 = 0.3;

/// The polar angle, in degrees, at the middle of a step.
pub fn polar_angle(step: f32) -> f32 {
    (step + 0.5) * (360.0 / POLAR_STEPS as f32) - 90.0
}

/// The expected absolute error of the lateral angle, in degrees, from the [`SPREAD`] output.
pub fn spread(output: f32) -> f32 {
    LEAST_SPREAD + 3.0 * output.clamp(-10.0, 4.0).exp()
}
