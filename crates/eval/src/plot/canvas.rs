//! What all plots share: size, colours, text and axes.

use plotters::{
    coord::{Shift, types::RangedCoordf64},
    prelude::*,
};
use std::{io, ops::Range};

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Axes<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;

pub(super) const WIDTH: u32 = 900;
pub(super) const PLOT_HEIGHT: u32 = 340;
/// The mean width of a character of a label, in pixels.
pub(super) const CHARACTER_WIDTH: u32 = 7;
pub(super) const INK: RGBColor = RGBColor(0x1c, 0x24, 0x30);
const GRID: RGBColor = RGBColor(0xe3, 0xe7, 0xec);
const TITLE_HEIGHT: i32 = 30;
const LEGEND_LINE: i32 = 20;
const MARGIN: i32 = 64;
/// Longer labels are cut short, so that they leave room for the plot.
const MAX_LABEL: usize = 28;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x44, 0x44, 0x44),
    RGBColor(0xb5, 0xa9, 0x1a),
];

pub(super) fn colour(series: usize) -> RGBColor {
    PALETTE[series % PALETTE.len()]
}

pub(super) fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

/// `text` without the control characters that XML forbids.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A name as an axis shows it: its end, where names usually differ.
pub(super) fn tick_label(name: &str) -> String {
    let excess = name.chars().count().saturating_sub(MAX_LABEL);
    let kept: String = printable(name).chars().skip(excess).collect();
    if excess > 0 { format!("…{kept}") } else { kept }
}

/// The width of the widest label, in pixels.
pub(super) fn widest(labels: &[String]) -> u32 {
    labels.iter().map(|label| label.chars().count() as u32).max().unwrap_or(0) * CHARACTER_WIDTH
}

/// A number without the trailing zeros and rounding noise of a computed tick.
pub(super) fn tick(value: &f64) -> String {
    ((value * 1e9).round() / 1e9 + 0.0).to_string()
}

/// A range that an axis can show: that of the finite `values`, widened by `padding` of itself.
pub(super) fn range_of(values: impl IntoIterator<Item = f64>, padding: f64) -> Range<f64> {
    let bounds = values.into_iter().filter(|value| is_drawable(*value)).map(|value| (value, value));
    let (low, high) = bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
    let is_flat = high - low <= 1e-9 * high.abs().max(1.0);
    let margin = if is_flat { (0.1 * high.abs()).max(1.0) } else { padding * (high - low) };
    low - margin..high + margin
}

/// Whether arithmetic on the value stays finite.
pub(super) fn is_drawable(value: f64) -> bool {
    value.abs() < 1e100
}

/// The words around a plot with two axes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    pub(super) title: String,
    pub(super) x_label: String,
    pub(super) y_label: String,
}

impl Frame {
    /// An image with the title, a legend of the series that have a name, and below them `height`
    /// pixels that `draw` fills.
    pub(super) fn image(
        &self,
        series: &[&str],
        height: u32,
        draw: &dyn Fn(&Area<'_>) -> Drawn,
    ) -> String {
        let legend = legend_layout(series);
        let top = legend.last().map_or(TITLE_HEIGHT, |entry| entry.at.1 + LEGEND_LINE);
        let mut svg = String::new();
        let image = |area: Area<'_>| -> Drawn {
            area.fill(&WHITE)?;
            let bold = ("sans-serif", 18, FontStyle::Bold).into_font().color(&INK);
            area.draw_text(&printable(&self.title), &bold, (0, 6))?;
            for Entry { label, colour, at: (x, y) } in legend {
                area.draw(&Rectangle::new([(x, y), (x + 11, y + 11)], colour.filled()))?;
                area.draw_text(&label, &font(), (x + 16, y + 1))?;
            }
            draw(&area.split_vertically(top).1)?;
            area.present()
        };
        image(SVGBackend::with_string(&mut svg, (WIDTH, top as u32 + height)).into_drawing_area())
            .expect("drawing into a string cannot fail");
        svg
    }

    /// Draws the axes. `x_room` pixels are left for labels under the plot; it gets numbers if
    /// `x_ticks` is not 0.
    pub(super) fn axes<'a, 'b>(
        &self,
        area: &'a Area<'b>,
        [x, y]: [Range<f64>; 2],
        x_room: u32,
        x_ticks: usize,
    ) -> Drawn<Axes<'a, 'b>> {
        let mut builder = ChartBuilder::on(area);
        builder.margin_top(8).margin_right(20).y_label_area_size(MARGIN).x_label_area_size(x_room);
        let mut axes = builder.build_cartesian_2d(x, y)?;
        axes.configure_mesh()
            .max_light_lines(0)
            .x_labels(x_ticks)
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(INK)
            .label_style(font())
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc(printable(&self.x_label))
            .y_desc(printable(&self.y_label))
            .draw()?;
        Ok(axes)
    }
}

struct Entry {
    label: String,
    colour: RGBColor,
    at: (i32, i32),
}

/// Flows the legend into lines. It ends where the colours begin to repeat.
fn legend_layout(series: &[&str]) -> Vec<Entry> {
    let (mut x, mut y) = (MARGIN, TITLE_HEIGHT);
    let named = series.iter().zip(PALETTE).filter(|(name, _)| !name.is_empty());
    let place = |(name, colour): (&&str, RGBColor)| {
        let width = (name.chars().count() as u32 * CHARACTER_WIDTH + 32) as i32;
        if x > MARGIN && x + width > WIDTH as i32 {
            (x, y) = (MARGIN, y + LEGEND_LINE);
        }
        x += width;
        Entry { label: printable(name), colour, at: (x - width, y) }
    };
    named.map(place).collect()
}
