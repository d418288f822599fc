//! Lines and points on two numeric axes.

use super::{
    Plot,
    canvas::{Area, Axes, Drawn, Frame, PLOT_HEIGHT, colour, is_drawable, range_of},
};
use plotters::prelude::*;
use std::{collections::HashSet, ops::Range};

/// A line with no more points than this shows them.
const MARKED_POINTS: usize = 50;
const RADIUS: i32 = 3;

type Point = (f64, f64);

/// A line and scatter plot. Points outside its ranges, and those that are not finite, are left out
/// and break a line. Points that would hide one another are drawn once.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Chart {
    frame: Frame,
    series: Vec<Series>,
    x_range: Option<Range<f64>>,
    y_range: Option<Range<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Series {
    name: String,
    points: Vec<Point>,
    joined: bool,
}

impl Chart {
    /// A chart without data.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        let frame = Frame { title: title.into(), x_label: x_label.into(), y_label: y_label.into() };
        Self { frame, series: Vec::new(), x_range: None, y_range: None }
    }

    /// Adds a line through `points`. An empty name stays out of the legend.
    pub fn line(self, name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(Series { name: name.into(), points: points.into_iter().collect(), joined: true })
    }

    /// Adds separate points. An empty name stays out of the legend.
    pub fn points(self, name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(Series { name: name.into(), points: points.into_iter().collect(), joined: false })
    }

    /// Fixes the horizontal axis, which otherwise fits the data.
    pub fn x_range(self, low: f64, high: f64) -> Self {
        Self { x_range: Some(range_of([low, high], 0.0)), ..self }
    }

    /// Fixes the vertical axis, which otherwise fits the data.
    pub fn y_range(self, low: f64, high: f64) -> Self {
        Self { y_range: Some(range_of([low, high], 0.0)), ..self }
    }

    fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    fn draw(&self, area: &Area<'_>) -> Drawn {
        let all = || self.series.iter().flat_map(|series| &series.points);
        let x = self.x_range.clone().unwrap_or_else(|| range_of(all().map(|p| p.0), 0.02));
        let y = self.y_range.clone().unwrap_or_else(|| range_of(all().map(|p| p.1), 0.06));
        let within = |range: &Range<f64>, v| is_drawable(v) && range.start <= v && v <= range.end;
        let is_shown = |point: &Point| within(&x, point.0) && within(&y, point.1);
        let mut axes = self.frame.axes(area, [x.clone(), y.clone()], 44, 12)?;
        for (index, series) in self.series.iter().enumerate() {
            let stretches = series.points.split(|point| !is_shown(point));
            if series.joined {
                for stretch in stretches.clone().filter(|stretch| stretch.len() > 1) {
                    draw_line(&mut axes, stretch, colour(index))?;
                }
            }
            let all_marked = !series.joined || series.points.len() <= MARKED_POINTS;
            let marked = stretches.filter(|stretch| all_marked || stretch.len() == 1).flatten();
            draw_points(&mut axes, marked.copied().collect(), colour(index))?;
        }
        Ok(())
    }
}

impl Plot for Chart {
    fn to_svg(&self) -> String {
        let names: Vec<&str> = self.series.iter().map(|series| series.name.as_str()).collect();
        self.frame.image(&names, PLOT_HEIGHT, &|area| self.draw(area))
    }
}

fn draw_line(axes: &mut Axes<'_, '_>, points: &[Point], colour: RGBColor) -> Drawn {
    let mut points = points.to_vec();
    points.dedup_by_key(|point| axes.backend_coord(point));
    axes.draw_series([PathElement::new(points, colour.stroke_width(2))]).map(drop)
}

fn draw_points(axes: &mut Axes<'_, '_>, mut points: Vec<Point>, colour: RGBColor) -> Drawn {
    let mut covered = HashSet::new();
    points.retain(|point| {
        let (x, y) = axes.backend_coord(point);
        covered.insert((x / RADIUS, y / RADIUS))
    });
    let circles = points.into_iter().map(|point| Circle::new(point, RADIUS, colour.filled()));
    axes.draw_series(circles).map(drop)
}
