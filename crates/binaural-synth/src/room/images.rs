//! The mirror images of a source in a room's walls (Allen and Berkley).

use super::Room;
use binaural_core::Direction;

/// One path from the source to the listener.
pub(super) struct Image {
    /// Where it arrives from, in the room's axes.
    pub direction: Direction,
    /// Its length in metres.
    pub distance: f64,
    pub reflections: i32,
}

/// Every reflected path that is at most `radius` metres long.
pub(super) fn within(room: &Room, source: [f64; 3], radius: f64) -> Vec<Image> {
    let [xs, ys, zs] =
        [0, 1, 2].map(|axis| along(room.size[axis], source[axis], room.listener[axis], radius));
    let mut images = Vec::new();
    for &(x, i) in &xs {
        for &(y, j) in &ys {
            for &(z, k) in &zs {
                let (distance, reflections) = ((x * x + y * y + z * z).sqrt(), i + j + k);
                if reflections > 0
                    && distance <= radius
                    && let Some(direction) = Direction::from_vector([x, y, z])
                {
                    images.push(Image { direction, distance, reflections });
                }
            }
        }
    }
    images
}

/// Along one axis, each image's offset from the listener and its number of reflections.
fn along(side: f64, source: f64, listener: f64, radius: f64) -> Vec<(f64, i32)> {
    let farthest = (radius / side).ceil() as i32;
    let image = |cell: i32| {
        let within_cell = if cell % 2 == 0 { source } else { side - source };
        (f64::from(cell) * side + within_cell - listener, cell.abs())
    };
    (-farthest..=farthest).map(image).collect()
}
