//! Rows, cells and numbers of a delimited text file.

use crate::Error;
use std::{
    cell::Cell,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

/// In order of precedence: a line of decimal commas also splits at its commas.
const SEPARATORS: [u8; 3] = *b";\t,";
/// The rows that the form of a table is judged by.
pub(super) const OPENING_ROWS: usize = 10;
const MAX_LINE_BYTES: usize = 1 << 20;
/// A spreadsheet runs a cell that starts with one of these as a formula, except for the last, which
/// makes it text.
const ACTIVE_CHARACTERS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// The text of a table.
pub(super) struct Sheet {
    path: PathBuf,
    text: String,
    separator: u8,
    /// The columns that are left empty as a margin or a gap, in ascending order.
    gaps: Vec<usize>,
    /// The decimal mark of the numbers read so far.
    decimal_mark: Cell<Option<char>>,
}

/// A row that is not blank, less any empty cells at its end.
pub(super) struct Row {
    record: csv::StringRecord,
    /// In bytes; it may point at line ends before the row.
    offset: usize,
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.record.len()
    }

    /// A cell without the space around it; empty past the row's end.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.record.get(column).unwrap_or_default().trim()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(str::trim)
    }

    /// How many cells are not empty.
    pub(super) fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    fn without(mut self, gaps: &[usize]) -> Self {
        if !gaps.is_empty() {
            let is_kept = |&i: &usize| gaps.binary_search(&i).is_err() || !self.cell(i).is_empty();
            self.record = (0..self.len()).filter(is_kept).map(|i| self.cell(i)).collect();
        }
        self
    }
}

impl Sheet {
    /// `check_start` may refuse the first row, or much of it, before the rest of the file is read.
    pub(super) fn read(
        path: &Path,
        max_bytes: u64,
        check_start: fn(&Self, &Row) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
        let fault = |line, expected: &str, found: &str| Error::Table {
            path: path.to_owned(),
            line,
            expected: expected.to_owned(),
            found: found.to_owned(),
        };
        let too_long = || fault(None, &format!("at most {} MiB", max_bytes >> 20), "more");
        let file = File::open(path).map_err(unreadable)?;
        let claimed = file.metadata().map_err(unreadable)?.len();
        if claimed > max_bytes {
            return Err(too_long());
        }
        let (mut file, mut bytes) = (file.take(max_bytes + 1), Vec::new());
        file.by_ref().take(MAX_LINE_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let start = Self::new(path, String::from_utf8_lossy(&bytes).into_owned());
        start.rows().next().map_or(Ok(()), |row| check_start(&start, &row))?;

        bytes.reserve_exact((claimed as usize).saturating_sub(bytes.len()));
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > max_bytes {
            return Err(too_long());
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
            fault(Some(line), "text in UTF-8 (save it as \"CSV UTF-8\")", "other bytes")
        })?;
        let is_long = |line: &str| line.len() > MAX_LINE_BYTES;
        if text.lines().filter(|line| is_long(line)).any(|line| line.split('\r').any(is_long)) {
            return Err(fault(None, "lines of at most 1 MiB", "a longer one"));
        }
        Ok(Self::new(path, text))
    }

    fn new(path: &Path, text: String) -> Self {
        let separator = separator_of(&text);
        let gaps = gaps_of(&text, separator);
        Self { path: path.to_owned(), text, separator, gaps, decimal_mark: Cell::new(None) }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row> {
        rows(&self.text, self.separator).map(|row| row.without(&self.gaps))
    }

    /// The finite number in a cell. All numbers of a file must have the same decimal mark.
    pub(super) fn number(&self, row: &Row, column: usize) -> Result<f64, Error> {
        let cell = row.cell(column);
        let fault = |expected: &str| {
            let column = self.gaps.iter().fold(column, |at, &gap| at + usize::from(gap <= at));
            self.fault(Some(row), format!("{expected} in column {}", column + 1), quoted(cell))
        };
        let number = parse_number(cell).filter(|number| number.is_finite());
        let number = number.ok_or_else(|| fault("a finite number"))?;
        let Some(mark) = cell.bytes().find(|byte| matches!(byte, b'.' | b',')).map(char::from)
        else {
            return Ok(number);
        };
        match self.decimal_mark.replace(Some(mark)) {
            Some(earlier) if earlier != mark => {
                Err(fault(&format!("the decimal mark \"{earlier}\", as in earlier cells,")))
            }
            None if self.separator != b';' && may_group_thousands(cell) => {
                Err(fault("a decimal point, and no comma that could group thousands,"))
            }
            _ => Ok(number),
        }
    }

    /// An error at `row`, or with the whole file.
    pub(super) fn fault(
        &self,
        row: Option<&Row>,
        expected: impl ToString,
        found: impl ToString,
    ) -> Error {
        let line = row.map(|row| {
            let bytes = self.text.as_bytes();
            let line_ends = bytes[row.offset..].iter().take_while(|b| b"\r\n".contains(b)).count();
            line_at(bytes, row.offset + line_ends)
        });
        let (expected, found) = (expected.to_string(), found.to_string());
        Error::Table { path: self.path.clone(), line, expected, found }
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    // Rows of any length, from valid text in memory, cannot fail to read.
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(|mut record| {
        let padding = record.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
        record.truncate(record.len() - padding);
        let row = Row { offset: record.position()?.byte() as usize, record };
        // Excel's hint at the separator is not a row.
        let is_blank = row.len() == 0 || (row.len() == 1 && row.cell(0).starts_with("sep="));
        (!is_blank).then_some(row)
    })
}

/// The separator that sets the most numbers free in the first rows. Names may hold spaces, so the
/// space only counts where no other does.
fn separator_of(text: &str) -> u8 {
    let numbers = |separator: u8| -> usize {
        let count = |row: Row| row.cells().filter(|cell| is_number(cell)).count();
        rows(text, separator).take(OPENING_ROWS).map(count).sum()
    };
    let counted = SEPARATORS.into_iter().rev().map(|separator| (separator, numbers(separator)));
    match counted.max_by_key(|&(_, count)| count) {
        Some((separator, 1..)) => separator,
        _ if numbers(b' ') > 0 => b' ',
        _ => b',',
    }
}

/// The columns that are empty in the first rows, apart from any title.
fn gaps_of(text: &str, separator: u8) -> Vec<usize> {
    let sample = rows(text, separator).take(OPENING_ROWS);
    let sample: Vec<Row> = sample.filter(|row| row.filled() > 1).collect();
    let width = sample.iter().map(Row::len).max().unwrap_or(0);
    (0..width).filter(|&column| sample.iter().all(|row| row.cell(column).is_empty())).collect()
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line = |&i: &usize| match bytes[i] {
        b'\r' => bytes.get(i + 1) != Some(&b'\n'),
        byte => byte == b'\n',
    };
    1 + (0..offset).filter(ends_line).count()
}

fn parse_number(cell: &str) -> Option<f64> {
    let localised = || cell.trim_end_matches('°').replace(',', ".").replace('−', "-").parse();
    cell.parse().or_else(|_| localised()).ok()
}

/// Whether a cell reads as a number, finite or not.
pub(super) fn is_number(cell: &str) -> bool {
    parse_number(cell).is_some()
}

/// Whether a number such as 1,234 has two readings.
fn may_group_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '−', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

/// A cell as an error message shows it.
pub(super) fn quoted(cell: &str) -> String {
    match cell {
        "" => "nothing".to_owned(),
        _ => format!("{:?}", cell.chars().take(60).collect::<String>()),
    }
}

/// The cell that a spreadsheet shows as `name` and does not run.
pub(super) fn cell_from_name(name: &str) -> String {
    let guard = if name.trim_start_matches(' ').starts_with(ACTIVE_CHARACTERS) { "'" } else { "" };
    format!("{guard}{name}")
}

/// The inverse of [`cell_from_name`].
pub(super) fn name_from_cell(cell: &str) -> &str {
    let guarded = |name: &&str| name.trim_start_matches(' ').starts_with(ACTIVE_CHARACTERS);
    cell.strip_prefix('\'').filter(guarded).unwrap_or(cell)
}
