//! Whether a source is in front or behind, from its spectrum over time and from turns of the head.
//!
//! A turn to the left carries a source in front to the right, and one behind to the left. The ears
//! hear which of the two happened, whatever their shape.

use super::{INTERVAL, kept};
use binaural_core::{Direction, Orientation};

/// The seconds for which the network's opinions, and what a turn has shown, are remembered.
const SPECTRUM_MEMORY: f32 = 0.6;
const TURN_MEMORY: f32 = 20.0;
/// The seconds of turning that are compared with the source's apparent movement.
const COMPARISON: f32 = 1.0;
/// Differences of fewer degrees than this are noise.
const NOISE: f32 = 3.0;
/// The log odds gained in a second for each degree beyond that.
const GAIN: f32 = 3.0;
/// The largest log odds from the spectrum and from turns. A turn can overrule the spectrum.
const LIMITS: [f32; 2] = [5.0, 12.0];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facing {
    /// The log odds of the front by the spectrum, once there are any, and by turns.
    spectrum: Option<f32>,
    turns: f32,
    /// For the front and the back, the degrees of lateral movement that the turns leave unexplained.
    unexplained: [f32; 2],
}

impl Facing {
    /// The log odds of the source being in front.
    pub(super) fn odds(&self) -> f32 {
        self.spectrum.unwrap_or(0.0) + self.turns
    }

    /// Notes that the lateral angle's estimate has changed, for whatever reason.
    pub(super) fn moved(&mut self, degrees: f32) {
        self.unexplained = self.unexplained.map(|sum| sum + degrees);
    }

    /// Notes a turn of the head. Gives where a source at `direction` is seen after it, and by how many
    /// degrees of lateral angle that may be wrong.
    pub(super) fn turn(
        &mut self,
        direction: Direction,
        [from, to]: [Orientation; 2],
    ) -> (Direction, f32) {
        let [x, y, z] = direction.vector();
        let candidates =
            [x.abs(), -x.abs()].map(|x| Direction::from_vector([x, y, z]).unwrap_or(direction));
        let turned = candidates.map(|candidate| to.to_head(from.to_room(candidate)));
        let shifts = turned.map(|turned| (turned.lateral() - direction.lateral()) as f32);
        self.unexplained = [0, 1].map(|side| self.unexplained[side] - shifts[side]);
        let doubt = (shifts[0] - shifts[1]).abs() * (-0.1 * self.turns.abs()).exp();

        let believed = turned[usize::from(!direction.is_frontal())];
        if believed.is_frontal() != direction.is_frontal() {
            // It has passed an ear, so all that spoke for the one side now speaks for the other.
            let [front, back] = self.unexplained;
            let spectrum = self.spectrum.map(|odds| -odds);
            *self = Self { spectrum, turns: -self.turns, unexplained: [back, front] };
        }
        (believed, doubt)
    }

    /// Takes in the network's log odds of the front, `seconds` after the last.
    pub(super) fn hear(&mut self, odds: f32, seconds: f32) {
        let odds = odds.clamp(-LIMITS[0], LIMITS[0]);
        let kept = (-seconds / SPECTRUM_MEMORY).exp();
        self.spectrum = Some(self.spectrum.map_or(odds, |old| odds + kept * (old - odds)));
    }

    /// Weighs the movement so far, once for each update in which the source was heard. A source that
    /// is at the side may pass to the other half by itself, so there the turns are soon forgotten.
    pub(super) fn weigh(&mut self, lateral: f32) {
        let [front, back] = self.unexplained.map(f32::abs);
        let evidence = (back - front) - (back - front).clamp(-NOISE, NOISE);
        let memory = if lateral.abs() > 75.0 { SPECTRUM_MEMORY } else { TURN_MEMORY };
        self.turns =
            (kept(memory) * self.turns + GAIN * INTERVAL * evidence).clamp(-LIMITS[1], LIMITS[1]);
        self.unexplained = self.unexplained.map(|sum| sum * kept(COMPARISON));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The odds after a turn of 20° to the left, during which the source seems to move by `degrees`.
    fn odds_after_a_turn(degrees: f32) -> f32 {
        let mut facing = Facing::default();
        facing.hear(4.0, 0.0);
        for step in 0..10 {
            let turn = [step, step + 1].map(|step| Orientation::from_yaw(2.0 * f64::from(step)));
            facing.turn(Direction::AHEAD, turn);
            facing.moved(degrees / 10.0);
            facing.weigh(0.0);
        }
        facing.odds()
    }

    #[test]
    fn a_turn_overrules_the_spectrum_unless_the_source_turns_along() {
        assert!(odds_after_a_turn(-20.0) > 10.0);
        assert!(odds_after_a_turn(20.0) < -4.0);
        assert!((odds_after_a_turn(0.0) - 4.0).abs() < 0.01);
    }
}
