//! SOFA (AES69). Only what decides the responses and their directions is read, so that faults in
//! other metadata do no harm.

mod delay;
mod file;
mod geometry;
mod impulse;
mod sections;
mod transfer;
mod write;

pub use write::write_sofa;

use crate::Problem;
use binaural_core::Head;
use file::{SofaFile, Variable};
use std::path::Path;

pub(crate) fn has_signature(start: &[u8]) -> bool {
    start.starts_with(b"\x89HDF\r\n\x1a\n")
}

pub(crate) fn read(path: &Path) -> Result<Head, Problem> {
    let file = SofaFile::open(path)?;
    let convention = file.text("SOFAConventions").unwrap_or_else(|| "none".into());
    let holds = |what: &str| Problem::NotAHead(format!("{what} (SOFA convention: {convention})"));
    if convention.contains("Headphone") {
        return Err(Problem::Unrelated("headphone responses"));
    }
    if convention.contains("Directivity") {
        return Err(Problem::Unrelated("a source's directivity"));
    }
    let data =
        ["Data.IR", "Data.Real", "Data.SOS"].iter().find_map(|name| file.find(name).transpose());
    let data = data.ok_or_else(|| holds("no Data.IR, Data.Real or Data.SOS"))??;
    let layout = Layout::of(&data, &file).map_err(|what| holds(&what))?;
    let (directions, distances) = geometry::sources(&file, layout)?;
    let responses = match data.name.as_str() {
        "Data.IR" => impulse::read(&file, &data, layout)?,
        "Data.Real" => transfer::read(&file, &data, layout)?,
        _ => sections::read(&file, &data, layout)?,
    };
    let head = delay::apply(&file, layout, responses)?.into_head(directions)?;
    match distances {
        Some(distances) => head.with_distances(distances).map_err(Problem::malformed),
        None => Ok(head),
    }
}

/// The dimensions of the data. Each emitter of each measurement becomes a measurement of the head.
#[derive(Clone, Copy)]
struct Layout {
    measurements: usize,
    emitters: usize,
    /// Taps, frequencies or coefficients.
    length: usize,
    /// Whether the order is M, R, N, E, and not M, R, E, N as in SOFA 1.0's `FIRE`.
    emitters_last: bool,
}

impl Layout {
    /// Fails with a description of what the data is.
    fn of(data: &Variable, file: &SofaFile) -> Result<Self, String> {
        let emitters_last = file.text("DataType").is_none_or(|kind| kind != "FIRE");
        let (measurements, length, emitters) = match data.shape[..] {
            [m, 2, n] => (m, n, 1),
            [m, 2, n, e] if emitters_last => (m, n, e),
            [m, 2, e, n] => (m, n, e),
            [_, receivers, _] | [_, receivers, _, _] => {
                return Err(format!("{receivers} receiver(s)"));
            }
            _ => return Err(format!("{} of shape {:?}", data.name, data.shape)),
        };
        Ok(Self { measurements, emitters, length, emitters_last })
    }

    /// The head's measurements.
    fn count(self) -> usize {
        self.measurements.saturating_mul(self.emitters)
    }

    /// The measurement, ear and emitter of the head's response `index`; left and right alternate.
    fn split(self, index: usize) -> (usize, usize, usize) {
        (index / 2 / self.emitters, index % 2, index / 2 % self.emitters)
    }

    /// The values of the head's response `index`.
    fn response<T: Copy>(self, values: &[T], index: usize) -> impl Iterator<Item = T> {
        let (measurement, ear, emitter) = self.split(index);
        let (offset, step) =
            if self.emitters_last { (emitter, self.emitters) } else { (emitter * self.length, 1) };
        let values = &values[(2 * measurement + ear) * self.emitters * self.length + offset..];
        (0..self.length).map(move |n| values[n * step])
    }
}
