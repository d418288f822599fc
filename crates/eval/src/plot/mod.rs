//! Plots as SVG.

mod bars;
mod canvas;
mod chart;
mod heat_map;
mod tracks;

pub use bars::BarChart;
pub use chart::Chart;
pub use heat_map::HeatMap;
pub use tracks::TrackPlot;

/// Something that can be drawn.
pub trait Plot {
    /// An SVG image, fit for a file of its own and for a place in a page.
    fn to_svg(&self) -> String;
}

pub(crate) fn texts(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
