//! Bars over categories.

use super::{
    Plot,
    canvas::{
        Area, Axes, Drawn, Frame, INK, PLOT_HEIGHT, WIDTH, colour, font, is_drawable, range_of,
        tick_label, widest,
    },
    texts,
};
use crate::Estimate;
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

/// The share of a category's width that its bars fill.
const FILL: f64 = 0.8;
/// About the width of the plot between its margins, in pixels.
const PLOT_WIDTH: u32 = WIDTH - 90;
const LINE_HEIGHT: u32 = 14;

/// Groups of bars, with whiskers for confidence intervals.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct BarChart {
    frame: Frame,
    categories: Vec<String>,
    series: Vec<(String, Vec<Estimate>)>,
}

impl BarChart {
    /// A chart without bars.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        categories: impl IntoIterator<Item: ToString>,
    ) -> Self {
        let frame = Frame { title: title.into(), x_label: x_label.into(), y_label: y_label.into() };
        let categories = texts(categories).iter().map(|name| tick_label(name)).collect();
        Self { frame, categories, series: Vec::new() }
    }

    /// Adds a bar to each category, except where the value is NaN. An empty name stays out of the
    /// legend.
    pub fn series(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: Into<Estimate>>,
    ) -> Self {
        let values = values.into_iter().take(self.categories.len()).map(Into::into);
        self.series.push((name.into(), values.collect()));
        self
    }

    /// Whether the categories' names are too wide to stand side by side.
    fn turns_names(&self) -> bool {
        widest(&self.categories) as usize * self.categories.len() > PLOT_WIDTH as usize
    }

    fn name_height(&self) -> u32 {
        if self.turns_names() { widest(&self.categories) } else { LINE_HEIGHT }
    }

    fn draw(&self, area: &Area<'_>) -> Drawn {
        let bars = self.series.iter().flat_map(|(_, values)| values);
        let heights = bars.flat_map(|bar| bar.ci95.into_iter().flatten().chain([bar.value]));
        let y = range_of(heights.map(|height| 1.05 * height).chain([0.0]), 0.0);
        let x = 0.0..self.categories.len().max(1) as f64;
        let mut axes = self.frame.axes(area, [x, y.clone()], self.name_height() + 30, 0)?;
        for index in 0..self.series.len() {
            self.draw_series(&mut axes, index)?;
        }
        let style = if self.turns_names() {
            font().transform(FontTransform::Rotate270).pos(Pos::new(HPos::Right, VPos::Center))
        } else {
            font().pos(Pos::new(HPos::Center, VPos::Top))
        };
        let step = self.categories.len().div_ceil((PLOT_WIDTH / LINE_HEIGHT) as usize).max(1);
        for (index, name) in self.categories.iter().enumerate().step_by(step) {
            let (x, y) = axes.backend_coord(&(index as f64 + 0.5, y.start));
            area.draw_text(name, &style, (x, y + 8 - area.get_base_pixel().1))?;
        }
        Ok(())
    }

    fn draw_series(&self, axes: &mut Axes<'_, '_>, index: usize) -> Drawn {
        let width = FILL / self.series.len() as f64;
        let bars = self.series[index].1.iter().enumerate();
        for (category, bar) in bars.filter(|(_, bar)| is_drawable(bar.value)) {
            let left = category as f64 + (1.0 - FILL) / 2.0 + index as f64 * width;
            let corners = [(left, 0.0), (left + width, bar.value)];
            axes.draw_series([Rectangle::new(corners, colour(index).filled())])?;
            if let Some(ends) = bar.ci95.filter(|ends| ends.iter().copied().all(is_drawable)) {
                let whisker = ends.map(|end| (left + width / 2.0, end));
                axes.draw_series([PathElement::new(whisker, INK.stroke_width(2))])?;
            }
        }
        Ok(())
    }
}

impl Plot for BarChart {
    fn to_svg(&self) -> String {
        let names: Vec<&str> = self.series.iter().map(|(name, _)| name.as_str()).collect();
        self.frame.image(&names, PLOT_HEIGHT + self.name_height(), &|area| self.draw(area))
    }
}
