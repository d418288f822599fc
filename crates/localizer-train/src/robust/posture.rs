//! How far a head was turned and tilted while it was measured.

use crate::regression::Regression;
use binaural_core::{Direction, Orientation};

/// Up to this lateral angle the delay is nearly proportional to y.
const LINEAR_RANGE: f64 = 35.0;
/// A larger turn, in degrees, means that the fit has failed, or that this is no ordinary head.
const LARGEST: f64 = 12.0;

/// The plane in which a head's interaural delay vanishes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Posture {
    /// The degrees by which the nose pointed to the left.
    pub(super) yaw: f64,
    /// The degrees by which the left ear was raised.
    roll: f64,
    /// The delay, in seconds, that all directions share.
    offset: f32,
}

impl Posture {
    /// Fits delay = a x + b y + c z + d by least squares. (a, b, c) is then the interaural axis.
    pub(super) fn fit(delays: impl Iterator<Item = (Direction, f32)>) -> Self {
        let (mut regression, mut count) = (Regression::new(), 0.0);
        for (direction, delay) in delays.filter(|(d, _)| d.lateral().abs() < LINEAR_RANGE) {
            let [x, y, z] = direction.vector();
            regression.add([x, y, z, 1.0], delay.into(), 1.0);
            count += 1.0;
        }
        let [a, b, c, offset] = regression.solve([1e-3 * count + 1e-9; 4]);
        let (yaw, roll) = (-a.atan2(b).to_degrees(), c.atan2(b).to_degrees());
        let plausible = b > 0.0 && yaw.hypot(roll) < LARGEST;
        if plausible { Self { yaw, roll, offset: offset as f32 } } else { Self::default() }
    }

    /// The direction and delay that an upright head would have had.
    pub(super) fn undo(self, direction: Direction, delay: f32) -> (Direction, f32) {
        let orientation = Orientation::from_yaw_pitch_roll(self.yaw, 0.0, self.roll);
        (orientation.to_head(direction), delay - self.offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use binaural_core::Grid;

    #[test]
    fn a_turned_and_tilted_head_is_set_straight() {
        let sitting = Orientation::from_yaw_pitch_roll(4.0, 0.0, -3.0);
        let delay = |d: Direction| 5e-4 * sitting.to_head(d).vector()[1] as f32 + 1e-5;
        let posture = Posture::fit(Grid::sphere(400).iter().map(|&d| (d, delay(d))));
        let nose = sitting.to_room(Direction::from_lateral_polar(0.0, 50.0));
        let (direction, delay) = posture.undo(nose, delay(nose));
        assert!(direction.lateral().abs() < 0.1 && delay.abs() < 1e-6, "{direction} {delay}");
    }
}
