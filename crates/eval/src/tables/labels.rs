//! Lists of recordings with known directions.

use super::sheet::{OPENING_ROWS, Row, Sheet, is_number, quoted};
use crate::Error;
use binaural_core::Direction;
use std::path::{Path, PathBuf};

const COLUMNS: [&str; 3] = ["file", "azimuth", "elevation"];
const MAX_BYTES: u64 = 64 << 20;

/// A recording, and where its sound came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The recording.
    pub file: PathBuf,
    /// The truth.
    pub direction: Direction,
}

/// Reads a table of `file,azimuth,elevation`, of up to 64 MiB. Under a header with these names the
/// columns may come in any order, among others. Files are relative to the table's folder, and angles
/// are in degrees, positive to the left and up.
///
/// # Errors
/// If the file cannot be read or has no labels, a cell or a recording is missing, or an angle is
/// out of range.
pub fn read_labels(path: impl AsRef<Path>) -> Result<Vec<Label>, Error> {
    let path = path.as_ref();
    labels(&Sheet::read(path, MAX_BYTES, |_, _| Ok(()))?, path.parent().unwrap_or(Path::new("")))
}

fn labels(sheet: &Sheet, folder: &Path) -> Result<Vec<Label>, Error> {
    let titles = sheet.rows().take(OPENING_ROWS).position(|row| find_columns(sheet, &row).is_ok());
    // A header in the middle, as where two lists were joined, must not pass the labels above it off as a title.
    let is_title = |row: &Row| row.cells().filter(|cell| is_number(cell)).count() < 2;
    let titles = sheet.rows().take(titles.unwrap_or(0)).take_while(is_title).count();
    let mut rows = sheet.rows().skip(titles).peekable();
    let header = rows.next_if(|row| !row.cells().any(is_number));
    let ([file, azimuth, elevation], width) = match &header {
        Some(header) => (find_columns(sheet, header)?, header.len()),
        None => ([0, 1, 2], COLUMNS.len()),
    };
    let label = |row: Row| {
        // More cells than columns usually means decimal commas among separating ones.
        if row.len() > width {
            return Err(sheet.fault(Some(&row), format!("{width} cells"), row.len()));
        }
        let name = Some(row.cell(file)).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| sheet.fault(Some(&row), "a file's name", "nothing"))?;
        let azimuth = angle(sheet, &row, azimuth, "azimuth", 360.0)?;
        let elevation = angle(sheet, &row, elevation, "elevation", 90.0)?;
        let direction = Direction::from_azimuth_elevation(azimuth, elevation);
        let file = folder.join(name);
        if !file.exists() {
            let found = format!("nothing at {}", file.display());
            return Err(sheet.fault(Some(&row), "a recording", found));
        }
        Ok(Label { file, direction })
    };
    let labels = rows.map(label).collect::<Result<Vec<_>, _>>()?;
    if labels.is_empty() {
        return Err(sheet.fault(None, "rows of file, azimuth and elevation", "none"));
    }
    Ok(labels)
}

fn find_columns(sheet: &Sheet, header: &Row) -> Result<[usize; 3], Error> {
    let find = |name: &str| {
        let cells = header.cells().enumerate();
        let mut matches = cells.filter(|(_, cell)| cell.eq_ignore_ascii_case(name));
        match (matches.next(), matches.next()) {
            (Some((column, _)), None) => Ok(column),
            _ => {
                let found = quoted(&header.cells().collect::<Vec<_>>().join(", "));
                Err(sheet.fault(Some(header), format!("one column named {name:?}"), found))
            }
        }
    };
    let [file, azimuth, elevation] = COLUMNS.map(find);
    Ok([file?, azimuth?, elevation?])
}

fn angle(sheet: &Sheet, row: &Row, column: usize, name: &str, limit: f64) -> Result<f64, Error> {
    let degrees = sheet.number(row, column)?;
    if degrees.abs() > limit {
        return Err(sheet.fault(Some(row), format!("an {name} within ±{limit}°"), degrees));
    }
    Ok(degrees)
}
