//! How a head is turned in a room.

use crate::Direction;

/// The rotation that takes directions seen from a head to directions in the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orientation {
    /// Columns are the head's x, y and z axes in the room's.
    matrix: [[f64; 3]; 3],
}

impl Orientation {
    /// A head whose axes are the room's.
    pub const IDENTITY: Self = Self { matrix: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] };

    /// A level head turned `yaw` degrees to the left.
    pub fn from_yaw(yaw: f64) -> Self {
        Self::from_yaw_pitch_roll(yaw, 0.0, 0.0)
    }

    /// A head turned `yaw` degrees to the left, then with its nose raised by `pitch`, then with its
    /// left ear raised by `roll`.
    pub fn from_yaw_pitch_roll(yaw: f64, pitch: f64, roll: f64) -> Self {
        let [(sy, cy), (sp, cp), (sr, cr)] = [yaw, pitch, roll].map(|a| a.to_radians().sin_cos());
        Self {
            matrix: [
                [cy * cp, -sy * cr - cy * sp * sr, sy * sr - cy * sp * cr],
                [sy * cp, cy * cr - sy * sp * sr, -cy * sr - sy * sp * cr],
                [sp, cp * sr, cp * cr],
            ],
        }
    }

    /// From a head-to-room quaternion `w + xi + yj + zk`, as ROS and most inertial sensors give it.
    /// `None` if its length is zero or not finite.
    pub fn from_quaternion(w: f64, x: f64, y: f64, z: f64) -> Option<Self> {
        let s = 2.0 / (w * w + x * x + y * y + z * z);
        s.is_normal().then_some(Self {
            matrix: [
                [1.0 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)],
                [s * (x * y + z * w), 1.0 - s * (x * x + z * z), s * (y * z - x * w)],
                [s * (x * z - y * w), s * (y * z + x * w), 1.0 - s * (x * x + y * y)],
            ],
        })
    }

    /// Whether every angle that it was made from was finite.
    pub fn is_finite(self) -> bool {
        self.matrix.as_flattened().iter().all(|value| value.is_finite())
    }

    /// Where a direction seen from the head points in the room.
    pub fn to_room(self, direction: Direction) -> Direction {
        let [x, y, z] = direction.vector();
        let turned = self.matrix.map(|row| row[0] * x + row[1] * y + row[2] * z);
        Direction::from_vector(turned).unwrap_or(direction)
    }

    /// Where a direction in the room is seen from the head.
    pub fn to_head(self, direction: Direction) -> Direction {
        let matrix = [0, 1, 2].map(|column| self.matrix.map(|row| row[column]));
        Self { matrix }.to_room(direction)
    }
}

impl Default for Orientation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nose_follows_yaw_and_pitch_and_the_left_ear_rises_with_roll() {
        let nose = Orientation::from_yaw_pitch_roll(40.0, 20.0, 70.0).to_room(Direction::AHEAD);
        assert!(nose.angle_to(Direction::from_azimuth_elevation(40.0, 20.0)) < 1e-6);
        let left = Direction::from_azimuth_elevation(90.0, 0.0);
        let ear = Orientation::from_yaw_pitch_roll(0.0, 0.0, 15.0).to_room(left);
        assert_eq!(ear.elevation(), 15.0);
    }

    #[test]
    fn to_head_undoes_to_room() {
        let turn = Orientation::from_yaw_pitch_roll(-130.0, 25.0, 50.0);
        let source = Direction::from_azimuth_elevation(10.0, -35.0);
        assert!(turn.to_head(turn.to_room(source)).angle_to(source) < 1e-6);
    }

    #[test]
    fn a_quaternion_about_z_is_a_yaw() {
        let (sin, cos) = 30f64.to_radians().sin_cos();
        let turn = Orientation::from_quaternion(2.0 * cos, 0.0, 0.0, 2.0 * sin).unwrap();
        assert_eq!(turn.to_room(Direction::AHEAD).azimuth(), 60.0);
    }
}
