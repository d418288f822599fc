//! Square matrices with named rows and columns.

use super::{
    layout::{Layout, titles},
    sheet::{Row, Sheet, cell_from_name, name_from_cell, quoted},
};
use crate::{Error, HeatMap};
use binaural_core::write_atomically;
use ndarray::{Array2, ArrayView2, Axis};
use std::{collections::HashSet, path::Path};

const MAX_BYTES: u64 = 1 << 30;

/// How well each head's model (column) does on each head (row), from 0 to 1; or any other square
/// matrix of finite similarities. This is the orientation that affinity propagation takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Similarity {
    names: Vec<String>,
    values: Array2<f64>,
}

impl Similarity {
    /// The most rows that a file may have. It may take up to 1 GiB.
    pub const MAX_POINTS: usize = 10_000;

    /// Names the rows, and equally the columns, of `values`.
    ///
    /// # Errors
    /// If there are no names, one repeats, the shape is not theirs, or a value is not finite.
    pub fn new(names: Vec<String>, values: Array2<f64>) -> Result<Self, Error> {
        let invalid = |expected: &str, found: &str| Error::invalid("similarity", expected, found);
        if names.is_empty() || values.dim() != (names.len(), names.len()) {
            let found = format!("{:?} values for {} names", values.dim(), names.len());
            return Err(invalid("a square matrix with a name for each row", &found));
        }
        if let Some(name) = repeated(&names) {
            return Err(invalid("different names", &format!("{} twice", quoted(name))));
        }
        if let Some((at, value)) = values.indexed_iter().find(|(_, value)| !value.is_finite()) {
            return Err(invalid("finite numbers", &format!("{value} at {at:?}")));
        }
        Ok(Self { names, values })
    }

    /// Reads a matrix with names above it, beside it, both or neither. Without any, the names are
    /// `0`, `1` and so on.
    ///
    /// # Errors
    /// If the file cannot be read, is over a limit or is not a square of finite numbers, or if the
    /// rows are not in the order of the columns.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_sheet(&Sheet::read(path.as_ref(), MAX_BYTES, |sheet, first| {
            ensure_narrow(sheet, first, 1)
        })?)
    }

    fn from_sheet(sheet: &Sheet) -> Result<Self, Error> {
        let titles = titles(sheet);
        let first =
            sheet.rows().nth(titles).ok_or_else(|| sheet.fault(None, "a matrix", "no rows"))?;
        let layout = Layout::of(sheet, titles, &first);
        let skipped = usize::from(layout.row_names);
        let mut body = sheet.rows().skip(titles + usize::from(layout.header)).peekable();
        let size = match body.peek() {
            Some(row) if row.len() > skipped => {
                ensure_narrow(sheet, row, skipped).map(|()| row.len() - skipped)
            }
            row => Err(sheet.fault(row.or(Some(&first)), "rows of numbers", "only text")),
        }?;
        let mut names = if layout.header { header(sheet, &first, size, layout)? } else { vec![] };

        let mut values = Vec::new();
        for (index, row) in body.enumerate() {
            let count = row.len() - skipped;
            if index == size {
                return Err(sheet.fault(Some(&row), square(size), "a further row"));
            } else if count != size {
                return Err(sheet.fault(Some(&row), format!("{size} numbers, as above"), count));
            }
            for column in skipped..row.len() {
                values.push(sheet.number(&row, column)?);
            }
            let name = layout.row_names.then(|| name_from_cell(row.cell(0)));
            match (names.get(index), name) {
                (Some(column), Some(name)) if column.to_lowercase() != name.to_lowercase() => {
                    let expected = format!("the row {}, in the columns' order", quoted(column));
                    return Err(sheet.fault(Some(&row), expected, quoted(name)));
                }
                (Some(_), _) => {}
                (None, name) => names.push(name.map_or_else(|| index.to_string(), str::to_owned)),
            }
        }
        let rows = values.len() / size;
        let values = Array2::from_shape_vec((size, size), values)
            .map_err(|_| sheet.fault(None, square(size), format!("{rows} x {size}")))?;
        match repeated(&names).map(|name| format!("{} twice", quoted(name))) {
            Some(found) => {
                Err(sheet.fault(layout.header.then_some(&first), "different names", found))
            }
            None => Ok(Self { names, values }),
        }
    }

    /// Writes the matrix under the header `tested_on,NAME,...`, with as many decimals as it takes to
    /// read back exactly. A name that a spreadsheet would run as a formula gets a leading `'`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let names: Vec<String> = self.names.iter().map(|name| cell_from_name(name)).collect();
        Ok(write_atomically(path, |file| {
            let mut writer = csv::Writer::from_writer(file);
            writer.write_field("tested_on")?;
            writer.write_record(&names)?;
            for (name, row) in names.iter().zip(self.values.rows()) {
                writer.write_field(name)?;
                writer.write_record(row.iter().copied().map(exact_decimal))?;
            }
            writer.flush()
        })?)
    }

    /// The name of each row and column.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The similarities.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.values.view()
    }

    /// A picture of the matrix as accuracies in percent. Given each head's cluster in `labels`, it is
    /// ordered by cluster and the clusters are outlined.
    pub fn heat_map(&self, title: impl Into<String>, labels: Option<&[usize]>) -> HeatMap {
        let label = |&head: &usize| labels.and_then(|labels| labels.get(head));
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        order.sort_by_key(label);
        let clusters = order.chunk_by(|a, b| label(a) == label(b));
        let blocks = clusters.filter(|heads| label(&heads[0]).is_some()).map(<[usize]>::len);
        let names = || order.iter().map(|&head| &self.names[head]);
        HeatMap::new(title, self.values.select(Axis(0), &order).select(Axis(1), &order) * 100.0)
            .rows("Tested on", names())
            .columns("Trained on", names())
            .scale("Accuracy (%)", 0.0, 100.0)
            .diagonal_blocks(blocks.collect())
    }
}

/// The names of `size` columns. The corner above the rows' names may be missing, as R writes it.
fn header(sheet: &Sheet, row: &Row, size: usize, layout: Layout) -> Result<Vec<String>, Error> {
    let corner = usize::from(layout.row_names && row.len() != size);
    let names = row.cells().skip(corner).map(|cell| name_from_cell(cell).to_owned());
    let names: Vec<String> = names.collect();
    if names.len() != size {
        let expected = format!("{size} names, one for each number in the next row");
        return Err(sheet.fault(Some(row), expected, names.len()));
    }
    Ok(names)
}

fn square(size: usize) -> String {
    format!("a square matrix of {size} x {size}")
}

/// Refuses a row with too many cells after its `names`.
fn ensure_narrow(sheet: &Sheet, row: &Row, names: usize) -> Result<(), Error> {
    if row.len() > Similarity::MAX_POINTS + names {
        let expected = format!("at most {} columns", Similarity::MAX_POINTS);
        return Err(sheet.fault(Some(row), expected, row.len()));
    }
    Ok(())
}

fn repeated(names: &[String]) -> Option<&String> {
    let mut seen = HashSet::new();
    names.iter().find(|name| !seen.insert(*name))
}

fn exact_decimal(value: f64) -> String {
    let short = format!("{value:.4}");
    if short.parse() == Ok(value) { short } else { value.to_string() }
}
