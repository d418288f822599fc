//! Where sources were, over time.

use super::{
    Plot,
    canvas::{Area, Drawn, Frame, INK, colour, font, is_drawable, range_of, tick},
};
use binaural_core::Direction;
use plotters::prelude::*;
use std::{collections::BTreeMap, ops::Range};

/// The most moments that are kept: one or two for each pixel of the time axis.
const MOMENTS: usize = 1600;
/// A line breaks at a step of more degrees than this, so that a jump does not look like a movement.
const MAX_STEP: f64 = 25.0;
/// The pixels for the azimuth and for the elevation.
const HEIGHTS: [u32; 2] = [270, 170];

/// The azimuth and the elevation of tracked sources over time, with a colour for each id.
///
/// Its memory and its picture are bounded however long it runs. Once it is full, each pair of
/// neighbouring moments gives way to the one with more sources, so that brief sounds stay in view.
#[derive(Clone, Debug, PartialEq)]
pub struct TrackPlot {
    title: String,
    moments: Vec<Moment>,
    /// How many pushes each moment stands for.
    stride: u64,
    pushes: u64,
    end: f64,
}

#[derive(Clone, Debug, PartialEq)]
struct Moment {
    time: f64,
    sources: Vec<(u64, Direction)>,
}

impl Moment {
    fn absorb(&mut self, later: &Self) {
        if later.sources.len() > self.sources.len() {
            self.clone_from(later);
        }
    }
}

/// The directions of one id, each with the index of its moment.
type Track = Vec<(usize, Direction)>;

impl TrackPlot {
    /// A plot of nothing so far.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), moments: Vec::new(), stride: 1, pushes: 0, end: 0.0 }
    }

    /// Adds the id and the direction of each source at the next moment, `time` seconds from the
    /// start. A time that is not finite is left out.
    pub fn push(&mut self, time: f64, sources: impl IntoIterator<Item = (u64, Direction)>) {
        if !is_drawable(time) {
            return;
        }
        if self.pushes == MOMENTS as u64 * self.stride {
            let fuller = |[earlier, later]: &[Moment; 2]| {
                let mut kept = earlier.clone();
                kept.absorb(later);
                kept
            };
            self.moments = self.moments.as_chunks().0.iter().map(fuller).collect();
            self.stride *= 2;
        }
        let moment = Moment { time, sources: sources.into_iter().collect() };
        match self.moments.last_mut() {
            Some(last) if !self.pushes.is_multiple_of(self.stride) => last.absorb(&moment),
            _ => self.moments.push(moment),
        }
        self.pushes += 1;
        self.end = self.end.max(time);
    }

    fn tracks(&self) -> BTreeMap<u64, Track> {
        let mut tracks = BTreeMap::<u64, Track>::new();
        for (index, moment) in self.moments.iter().enumerate() {
            for &(id, direction) in &moment.sources {
                tracks.entry(id).or_default().push((index, direction));
            }
        }
        tracks
    }

    fn draw(&self, area: &Area<'_>, panel: &Panel, tracks: &BTreeMap<u64, Track>) -> Drawn {
        let seconds: Range<f64> = range_of([0.0, self.end.max(0.1)], 0.0);
        let ticks = (-panel.steps..=panel.steps).map(|i| panel.limit * i / panel.steps).collect();
        // Hundredths of a degree, since only an axis of integers takes chosen ticks.
        let degrees = (-panel.limit..panel.limit).with_key_points(ticks);
        let mut axes = ChartBuilder::on(area)
            .margin(12)
            .set_label_area_size(LabelAreaPosition::Left, 60)
            .set_label_area_size(LabelAreaPosition::Bottom, if panel.is_lowest { 40 } else { 0 })
            .build_cartesian_2d(seconds, degrees)?;
        let signed = |hundredths: &i32| format!("{}°", hundredths / 100);
        let mut mesh = axes.configure_mesh();
        mesh.x_desc("Time (s)").x_label_formatter(&tick).label_style(font()).axis_style(INK);
        mesh.y_desc(panel.label).y_label_formatter(&signed).light_line_style(TRANSPARENT);
        mesh.max_light_lines(0).bold_line_style(INK.mix(0.1)).draw()?;

        let point = |&(index, direction): &(usize, Direction)| {
            (self.moments[index].time, (100.0 * (panel.angle)(direction)) as i32)
        };
        let is_joined = |a: &(usize, Direction), b: &(usize, Direction)| {
            b.0 == a.0 + 1 && ((panel.angle)(a.1) - (panel.angle)(b.1)).abs() <= MAX_STEP
        };
        for (series, track) in tracks.values().enumerate() {
            for stretch in track.chunk_by(is_joined) {
                let mut points: Vec<_> = stretch.iter().map(point).collect();
                points.dedup_by_key(|point| axes.backend_coord(point));
                let (area, colour) = (axes.plotting_area(), colour(series));
                match points[..] {
                    [only] => area.draw(&Circle::new(only, 2, colour.filled()))?,
                    _ => area.draw(&PathElement::new(points, colour.stroke_width(3)))?,
                }
            }
        }
        Ok(())
    }
}

/// The plot of one angle.
struct Panel {
    label: &'static str,
    angle: fn(Direction) -> f64,
    /// The end of the axis in hundredths of a degree, and the number of ticks up to it.
    limit: i32,
    steps: i32,
    is_lowest: bool,
}

impl Plot for TrackPlot {
    fn to_svg(&self) -> String {
        let tracks = self.tracks();
        let is_frontal = tracks.values().flatten().all(|(_, direction)| direction.is_frontal());
        let (limit, steps) = if is_frontal { (9000, 3) } else { (18_000, 4) };
        let label = "Azimuth (left is positive)";
        let azimuth = Panel { label, angle: Direction::azimuth, limit, steps, is_lowest: false };
        let (label, angle) = ("Elevation", Direction::elevation);
        let elevation = Panel { label, angle, limit: 9000, steps: 2, is_lowest: true };

        let names: Vec<String> = tracks.keys().map(|id| format!("Source {id}")).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let title = self.title.clone();
        let frame = Frame { title, x_label: String::new(), y_label: String::new() };
        frame.image(&names, HEIGHTS.iter().sum(), &|area| {
            let (upper, lower) = area.split_vertically(HEIGHTS[0]);
            self.draw(&upper, &azimuth, &tracks)?;
            self.draw(&lower, &elevation, &tracks)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(azimuth: f64) -> Direction {
        Direction::from_azimuth_elevation(azimuth, 0.0)
    }

    #[test]
    fn ten_hours_stay_small_and_keep_a_brief_sound() {
        let mut plot = TrackPlot::new("");
        for update in 0..720_000_u32 {
            let steady = (u64::from(update / 100), at(f64::from(update % 359)));
            let brief = (update == 123_457).then_some((u64::MAX, at(10.0)));
            plot.push(f64::from(update) / 20.0, [steady].into_iter().chain(brief));
            assert!(plot.moments.len() <= MOMENTS);
        }
        assert!(plot.moments.len() > MOMENTS / 2 && plot.tracks().contains_key(&u64::MAX));
        assert!(plot.to_svg().len() < 400_000);
    }

    #[test]
    fn a_line_breaks_at_a_pause_and_behind_the_head() {
        let mut plot = TrackPlot::new("<a>.wav");
        let path = [Some(160.0), Some(175.0), Some(-170.0), Some(-160.0), None, Some(-155.0)];
        for (time, azimuth) in (1..).zip(path) {
            plot.push(f64::from(time), azimuth.map(|azimuth| (7, at(azimuth))));
        }
        let svg = plot.to_svg();
        // The elevation does not break behind the head, and the last point stands alone in both.
        assert_eq!(svg.matches(r#"stroke-width="3""#).count(), 2 + 1);
        assert_eq!(svg.matches("<circle").count(), 2);
        for text in ["Source 7", "Time (s)", "Azimuth", "Elevation", "-180°", "&lt;a&gt;.wav"] {
            assert!(svg.contains(text), "{text}");
        }
    }
}
