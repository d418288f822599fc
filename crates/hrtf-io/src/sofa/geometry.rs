//! Where each source is, as the listener sees it.

use super::{Layout, SofaFile};
use crate::{Problem, limits};
use binaural_core::{Direction, Orientation};

type Vector = [f64; 3];

const UP: Vector = [0.0, 0.0, 1.0];

/// The direction of each of the head's measurements, and the distances if all are known.
pub(super) fn sources(
    file: &SofaFile,
    layout: Layout,
) -> Result<(Vec<Direction>, Option<Vec<f64>>), Problem> {
    // A single harmonic is the same in all directions, and is what some writers state by default.
    let emitter_type = file.find("EmitterPosition")?.and_then(|variable| variable.text("Type"));
    if layout.emitters > 1 && emitter_type.is_some_and(|kind| kind.contains("harmonics")) {
        return Err(Problem::NotAHead("spherical harmonics; sample them on a grid first".into()));
    }
    limits::ensure_size(layout.count(), layout.length)?;
    let is_early = matches!(file.text("SOFAConventionsVersion").as_deref(), Some("0.1" | "0.2"))
        && file.text("SOFAConventions").as_deref() == Some("SimpleFreeFieldHRIR");
    if let Some(rotation) = file.find("ListenerRotation")?.filter(|_| is_early) {
        if rotation.shape != [layout.count(), 3] {
            return Err(rotation.wrong_shape(format!("{} x 3", layout.count())));
        }
        return Ok((from_rotation(&rotation.finite_values()?), None));
    }
    let read = |name, spherical| Points::read(file, name, layout, spherical);
    let source = read("SourcePosition", true)?;
    let source = source.ok_or_else(|| Problem::field("SourcePosition", "a variable", "none"))?;
    let (listener, emitter) = (read("ListenerPosition", false)?, read("EmitterPosition", false)?);
    let listener_pose = Pose::read(file, ["ListenerView", "ListenerUp"], layout)?;
    let source_pose = match emitter {
        Some(_) => Pose::read(file, ["SourceView", "SourceUp"], layout)?,
        None => Pose::default(),
    };
    let locate = |index: usize| {
        let (m, _, e) = layout.split(2 * index);
        let [origin, local] =
            [&listener, &emitter].map(|p| p.as_ref().map_or([0.0; 3], |p| p.at(m, e)));
        let (place, offset) = (source.at(m, e), turned(local, source_pose.at(m)));
        let path = [0, 1, 2].map(|axis| place[axis] + offset[axis] - origin[axis]);
        // Spherical positions with no distance still have a direction.
        let direction = Direction::from_vector(path).or(source.direction(m)).ok_or_else(|| {
            Problem::field(
                "SourcePosition",
                "a place apart from the listener",
                format!("{place:?}"),
            )
        })?;
        Ok((listener_pose.at(m).to_head(direction), length(path)))
    };
    let located: Result<(Vec<_>, Vec<_>), Problem> = (0..layout.count()).map(locate).collect();
    let (directions, distances) = located?;
    Ok((directions, distances.iter().all(|metres| metres.is_normal()).then_some(distances)))
}

/// Before version 0.3, SimpleFreeFieldHRIR kept each source's azimuth and elevation in the first two
/// angles of `ListenerRotation`.
fn from_rotation(angles: &[f64]) -> Vec<Direction> {
    let direction =
        |&[azimuth, elevation, _]: &Vector| Direction::from_azimuth_elevation(azimuth, elevation);
    angles.as_chunks().0.iter().map(direction).collect()
}

/// A variable with three coordinates, for all measurements and emitters or for each.
struct Points {
    values: Vec<f64>,
    /// From one measurement, emitter and coordinate to the next.
    strides: [usize; 3],
    /// Degrees per unit of angle, if the coordinates are spherical.
    degrees: Option<f64>,
}

impl Points {
    /// `None` if the variable is missing, or is only zeros or unwritten and so changes nothing.
    /// `spherical` applies if it states neither type nor units.
    fn read(
        file: &SofaFile,
        name: &str,
        layout: Layout,
        spherical: bool,
    ) -> Result<Option<Self>, Problem> {
        let Some(variable) = file.find(name)? else { return Ok(None) };
        let mut values = variable.values()?;
        let is_blank = values.iter().all(|v| *v == 0.0) || values.iter().all(|v| v.is_nan());
        if name != "SourcePosition" && is_blank {
            return Ok(None);
        }
        let Layout { measurements, emitters, .. } = layout;
        let per_emitter = name == "EmitterPosition";
        let strides = match variable.shape[..] {
            [3] | [1, 3] | [1, 3, 1] => [0, 0, 1],
            [m, 3] if !per_emitter && m == measurements => [3, 0, 1],
            [e, 3] | [e, 3, 1] if per_emitter && e == emitters => [0, 3, 1],
            [e, 3, m] if per_emitter && (e, m) == (emitters, measurements) => [1, 3 * m, m],
            _ if per_emitter => return Err(variable.wrong_shape(format!("{emitters} x 3"))),
            _ => return Err(variable.wrong_shape(format!("1 x 3 or {measurements} x 3"))),
        };
        let units = variable.text("Units");
        let has_unit = |unit| units.as_ref().map(|units| units.contains(unit));
        let spherical = match variable.text("Type").as_deref() {
            Some("spherical") => true,
            Some("cartesian") => false,
            None => has_unit("deg").zip(has_unit("rad")).map_or(spherical, |(a, b)| a || b),
            Some(other) => return Err(Problem::field(name, "type spherical or cartesian", other)),
        };
        if spherical && strides[2] == 1 {
            // A plane wave's distance is unknown or infinite.
            let distances = values.iter_mut().skip(2).step_by(3);
            distances.filter(|metres| !metres.is_finite()).for_each(|metres| *metres = 0.0);
        }
        let values = variable.ensure_finite(values)?;
        let degrees = if has_unit("rad") == Some(true) { 1_f64.to_degrees() } else { 1.0 };
        Ok(Some(Self { values, strides, degrees: spherical.then_some(degrees) }))
    }

    fn stored(&self, measurement: usize, emitter: usize) -> Vector {
        let start = measurement * self.strides[0] + emitter * self.strides[1];
        [0, 1, 2].map(|axis| self.values[start + axis * self.strides[2]])
    }

    /// The point in cartesian coordinates.
    fn at(&self, measurement: usize, emitter: usize) -> Vector {
        let stored = self.stored(measurement, emitter);
        self.angles(stored).map_or(stored, |direction| direction.vector().map(|c| c * stored[2]))
    }

    fn direction(&self, measurement: usize) -> Option<Direction> {
        let stored = self.stored(measurement, 0);
        self.angles(stored).or_else(|| Direction::from_vector(stored))
    }

    fn angles(&self, [azimuth, elevation, _]: Vector) -> Option<Direction> {
        self.degrees.map(|unit| Direction::from_azimuth_elevation(azimuth * unit, elevation * unit))
    }
}

/// How a listener or a source is turned.
#[derive(Default)]
struct Pose {
    view: Option<Points>,
    up: Option<Points>,
}

impl Pose {
    fn read(file: &SofaFile, [view, up]: [&str; 2], layout: Layout) -> Result<Self, Problem> {
        let view = Points::read(file, view, layout, false)?;
        let spherical = view.as_ref().is_some_and(|view| view.degrees.is_some());
        Ok(Self { view, up: Points::read(file, up, layout, spherical)? })
    }

    fn at(&self, measurement: usize) -> Orientation {
        let view = self.view.as_ref().and_then(|view| view.direction(measurement));
        let view = view.unwrap_or(Direction::AHEAD);
        let facing =
            |roll| Orientation::from_yaw_pitch_roll(view.azimuth(), view.elevation(), roll);
        // Writers leave the cartesian default in place beside a spherical view.
        let up = self.up.as_ref().filter(|up| up.stored(measurement, 0) != UP);
        match up.and_then(|up| up.direction(measurement)).map(|up| facing(0.0).to_head(up).vector())
        {
            Some([_, y, z]) if y.hypot(z) > 1e-6 => facing((-y).atan2(z).to_degrees()),
            _ => facing(0.0),
        }
    }
}

fn turned(vector: Vector, orientation: Orientation) -> Vector {
    let turn = |direction| orientation.to_room(direction).vector().map(|c| c * length(vector));
    Direction::from_vector(vector).map_or(vector, turn)
}

fn length(vector: Vector) -> f64 {
    vector.iter().map(|c| c * c).sum::<f64>().sqrt()
}
