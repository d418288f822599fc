//! Matrices as colours.
//!
//! All cells of one colour form one SVG path, which takes a tenth of the bytes of the rectangles that
//! plotters would write.

use super::{
    Plot,
    canvas::{printable, range_of, tick, tick_label, widest},
    texts,
};
use maud::{Markup, html};
use ndarray::{Array2, s};
use plotters::{
    coord::{ranged1d::Ranged, types::RangedCoordf64},
    style::colors::colormaps::ViridisRGB,
};
use std::ops::Range;

/// The side of the matrix, in pixels.
const SIDE: f64 = 560.0;
const TOP: f64 = 34.0;
const COLOURS: usize = 64;
/// Larger matrices are averaged down to this many cells a side.
const MAX_CELLS: usize = 280;
/// With more rows or columns than this, only some are named.
const MAX_NAMES: usize = 48;

/// A matrix as colours, row 0 on top, with a colour bar. Cells that are NaN stay grey.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct HeatMap {
    title: String,
    values: Array2<f64>,
    rows: Side,
    columns: Side,
    unit: String,
    range: Range<f64>,
    blocks: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Side {
    label: String,
    names: Vec<String>,
}

impl Side {
    fn new(label: &str, names: &[String]) -> Self {
        Self { label: printable(label), names: names.iter().map(|n| tick_label(n)).collect() }
    }

    /// The names to show for `count` cells, each with its distance along the side.
    fn ticks(&self, count: usize) -> impl Iterator<Item = (f64, &String)> {
        let names = self.names.iter().take(count).enumerate();
        // Numbered cells then show round numbers.
        let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|step| step * 10usize.pow(power)));
        let step = steps.find(|step| count <= step * MAX_NAMES);
        let shown = names.step_by(step.unwrap_or(1));
        shown.map(move |(index, name)| (((index as f64 + 0.5) * SIDE / count as f64).round(), name))
    }

    /// The pixels that the names and the label take.
    fn room(&self) -> f64 {
        f64::from(widest(&self.names)) + 36.0
    }
}

impl HeatMap {
    /// A picture of `values`, with colours that span them.
    pub fn new(title: impl Into<String>, values: Array2<f64>) -> Self {
        Self {
            title: printable(&title.into()),
            range: range_of(values.iter().copied(), 0.0),
            values,
            rows: Side::default(),
            columns: Side::default(),
            unit: String::new(),
            blocks: Vec::new(),
        }
    }

    /// Labels the vertical axis and names the rows.
    pub fn rows(self, label: impl Into<String>, names: impl IntoIterator<Item: ToString>) -> Self {
        Self { rows: Side::new(&label.into(), &texts(names)), ..self }
    }

    /// Labels the horizontal axis and names the columns.
    pub fn columns(
        self,
        label: impl Into<String>,
        names: impl IntoIterator<Item: ToString>,
    ) -> Self {
        Self { columns: Side::new(&label.into(), &texts(names)), ..self }
    }

    /// Labels the colour bar and fixes its ends.
    pub fn scale(self, label: impl Into<String>, low: f64, high: f64) -> Self {
        Self { unit: printable(&label.into()), range: range_of([low, high], 0.0), ..self }
    }

    /// Outlines squares of these sizes along the diagonal.
    pub(crate) fn diagonal_blocks(self, blocks: Vec<usize>) -> Self {
        Self { blocks, ..self }
    }

    /// Where `value` lies on the colour bar, from 0 to 1.
    fn height(&self, value: f64) -> f64 {
        (value - self.range.start) / (self.range.end - self.range.start)
    }

    /// The path of each colour, in units of cells.
    fn paths(&self) -> Vec<String> {
        let (rows, columns) = self.values.dim();
        let [down, across] = [rows, columns].map(|count| count.div_ceil(MAX_CELLS).max(1));
        let mut paths = vec![String::new(); COLOURS];
        for y in (0..rows).step_by(down) {
            for x in (0..columns).step_by(across) {
                let cells = s![y..rows.min(y + down), x..columns.min(x + across)];
                if let Some(mean) = self.values.slice(cells).mean().filter(|mean| !mean.is_nan()) {
                    let colour = ((self.height(mean) * COLOURS as f64) as usize).min(COLOURS - 1);
                    paths[colour] += &format!("M{x} {y}h{across}v{down}H{x}z");
                }
            }
        }
        paths
    }

    fn cells(&self) -> Markup {
        let (rows, columns) = self.values.dim();
        let starts =
            self.blocks.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        html! {
            rect width=(SIDE) height=(SIDE) fill="#e3e7ec" {}
            svg width=(SIDE) height=(SIDE) viewBox={ "0 0 " (columns) " " (rows) }
                preserveAspectRatio="none" shape-rendering="crispEdges" {
                @for (colour, path) in self.paths().iter().enumerate() {
                    @if !path.is_empty() { path fill=(viridis(colour)) d=(path) {} }
                }
                @for (start, size) in starts.zip(&self.blocks) {
                    rect x=(start) y=(start) width=(size) height=(size) fill="none" stroke="#fff"
                        stroke-width="2" vector-effect="non-scaling-stroke" {}
                }
            }
        }
    }

    fn axes(&self) -> Markup {
        let (rows, columns) = self.values.dim();
        html! {
            g text-anchor="end" {
                @for (y, name) in self.rows.ticks(rows) { text x="-6" y=(y) dy=".35em" { (name) } }
                g transform="rotate(-90)" {
                    @for (x, name) in self.columns.ticks(columns) {
                        text x=(-SIDE - 6.0) y=(x) dy=".35em" { (name) }
                    }
                }
            }
            (upright_label(&self.rows.label, 14.0 - self.rows.room()))
            text x=(SIDE / 2.0) y=(SIDE + self.columns.room() - 8.0) text-anchor="middle"
                font-size="14" { (self.columns.label) }
        }
    }

    fn colour_bar(&self) -> Markup {
        let (left, step) = (SIDE + 16.0, SIDE / COLOURS as f64);
        html! {
            g shape-rendering="crispEdges" {
                @for colour in 0..COLOURS {
                    rect x=(left) y=(SIDE - (colour + 1) as f64 * step) width="16" height=(step)
                        fill=(viridis(colour)) {}
                }
            }
            @for value in RangedCoordf64::from(self.range.clone()).key_points(8) {
                text x=(left + 21.0) y=((SIDE * (1.0 - self.height(value))).round()) dy=".35em" {
                    (tick(&value))
                }
            }
            (upright_label(&self.unit, left + 72.0))
        }
    }
}

impl Plot for HeatMap {
    fn to_svg(&self) -> String {
        let (width, height) = (self.rows.room() + SIDE + 96.0, TOP + SIDE + self.columns.room());
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="12"
                fill="#1c2430" {
                rect width=(width) height=(height) fill="#fff" {}
                text y="18" font-size="15" font-weight="bold" { (self.title) }
                g transform={ "translate(" (self.rows.room()) " " (TOP) ")" } {
                    (self.cells()) (self.axes()) (self.colour_bar())
                }
            }
        };
        svg.into_string()
    }
}

/// A label that reads upwards, at `x` and halfway down the matrix.
fn upright_label(label: &str, x: f64) -> Markup {
    html! {
        text transform="rotate(-90)" x=(-SIDE / 2.0) y=(x) text-anchor="middle" font-size="14" {
            (label)
        }
    }
}

fn viridis(colour: usize) -> String {
    let rgb = ViridisRGB::get_color(colour as f64 / (COLOURS - 1) as f64);
    format!("#{:02x}{:02x}{:02x}", rgb.0, rgb.1, rgb.2)
}
