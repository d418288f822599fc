//! Telling the names around a matrix from its numbers.

use super::sheet::{OPENING_ROWS, Row, Sheet, is_number};

/// The rows after the first that tell whether rows have names.
const SAMPLE_ROWS: usize = 25;

/// How many rows of title or notes stand above a matrix. Those start with text, and are too
/// short to be a header. No row of the matrix can be lost so, since the rest must still be square.
pub(super) fn titles(sheet: &Sheet) -> usize {
    let width = sheet.rows().take(OPENING_ROWS).map(|row| row.filled()).max().unwrap_or(0);
    // A header may lack the corner.
    let narrowest = width.saturating_sub(1).max(2).min(width);
    sheet.rows().take_while(|row| !is_number(row.cell(0)) && row.filled() < narrowest).count()
}

/// Where a matrix has names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The first row names the columns.
    pub(super) header: bool,
    /// The first column names the rows.
    pub(super) row_names: bool,
}

impl Layout {
    /// Names may be numbers, and a number may be mistyped, so no single cell decides.
    pub(super) fn of(sheet: &Sheet, titles: usize, first: &Row) -> Self {
        let top: Vec<String> = first.cells().map(str::to_owned).collect();
        let later_rows = sheet.rows().skip(titles + 1).take(SAMPLE_ROWS);
        let side: Vec<String> = later_rows.map(|row| row.cell(0).to_owned()).collect();

        if !is_number(&top[0]) && !side.is_empty() && top[1..].iter().take(SAMPLE_ROWS).eq(&side) {
            return Self { header: true, row_names: true };
        }
        let row_names = mostly_text(&side);
        // pandas numbers the columns from 0.
        let is_numbered = top.iter().enumerate().all(|(i, cell)| *cell == i.to_string());
        let header = mostly_text(&top[usize::from(row_names)..])
            || (is_numbered && sheet.rows().nth(titles + top.len()).is_some());
        Self { header, row_names }
    }
}

fn mostly_text(cells: &[String]) -> bool {
    2 * cells.iter().filter(|cell| !is_number(cell)).count() > cells.len()
}
