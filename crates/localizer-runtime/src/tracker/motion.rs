//! A source's lateral angle and its speed, by a Kalman filter over the frames' votes.

/// The variance, in square degrees, of a perfectly clear vote.
const VOTE_VARIANCE: f32 = 6.0;
/// The typical speed of a source, in degrees a second, and the seconds for which it keeps one.
const SPEED: f32 = 25.0;
const PERSISTENCE: f32 = 3.0;
/// A vote this many degrees away is the source's own, and one further away while it is uncertain.
const GATE: f32 = 8.0;
const WIDEST_GATE: f32 = 25.0;
/// Where the side begins, in degrees.
const SIDE: f32 = 55.0;

/// Angles are in degrees, as an average head would have them for the same interaural delay.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub(super) angle: f32,
    pub(super) speed: f32,
    /// The variance of the angle, its covariance with the speed, and the variance of the speed.
    errors: [f32; 3],
}

impl Motion {
    pub(super) fn at(angle: f32) -> Self {
        Self { angle, speed: 0.0, errors: [VOTE_VARIANCE, 0.0, SPEED * SPEED] }
    }

    pub(super) fn is_at_side(&self) -> bool {
        self.angle.abs() > SIDE
    }

    /// Moves on by `seconds`.
    pub(super) fn predict(&mut self, seconds: f32) {
        let [angle, both, speed] = self.errors;
        let kept = 1.0 - seconds / PERSISTENCE;
        self.angle = (self.angle + seconds * self.speed).clamp(-95.0, 95.0);
        self.speed *= kept;
        self.errors = [
            angle + seconds * (2.0 * both + seconds * speed),
            kept * (both + seconds * speed),
            kept * kept * speed + (1.0 - kept * kept) * SPEED * SPEED,
        ];
    }

    /// Shifts the angle by a turn of the head, which is uncertain by `doubt` degrees so far.
    pub(super) fn shift(&mut self, degrees: f32, doubt: f32) {
        self.angle += degrees;
        self.errors[0] = (self.errors[0].sqrt() + doubt).powi(2);
    }

    /// How far a vote is, as a share of the gate: below 1 it belongs to this source.
    pub(super) fn distance(&self, vote: f32) -> f32 {
        separation(vote, self.angle) / (GATE + 2.0 * self.errors[0].sqrt()).min(WIDEST_GATE)
    }

    /// Takes in a vote with a `clarity` from 0 to 1.
    pub(super) fn correct(&mut self, vote: f32, clarity: f32) {
        let [angle, both, speed] = self.errors;
        let surprise = vote - self.angle;
        // Echoes scatter some votes widely, so a surprising one is trusted less.
        let weight = clarity / (1.0 + surprise * surprise / (4.0 * (angle + VOTE_VARIANCE)));
        let gain = weight / (weight * angle + VOTE_VARIANCE);
        self.angle += gain * angle * surprise;
        self.speed += gain * both * surprise;
        self.errors =
            [angle - gain * angle * angle, both - gain * angle * both, speed - gain * both * both];
    }
}

/// The degrees between two angles, counting those at the side for less. There, sound reaches the far
/// ear by two ways round the head, and one source's votes jump between their delays.
pub(super) fn separation(a: f32, b: f32) -> f32 {
    let folded = |angle: f32| angle - 0.65 * (angle - angle.clamp(-SIDE, SIDE));
    (folded(a) - folded(b)).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_up_with_a_steady_speed_and_coasts_through_a_pause() {
        let mut motion = Motion::at(-30.0);
        for frame in 1..=120 {
            motion.predict(0.01);
            if frame <= 100 {
                motion.correct(-30.0 + 0.3 * frame as f32, 0.5);
            }
        }
        assert!((motion.angle - 6.0).abs() < 1.5, "{motion:?}");
    }
}
