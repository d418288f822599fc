//! Tables in a report.

use maud::{Markup, html};

/// Rows of text under a header. Columns of numbers are set flush right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    caption: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table without rows.
    pub fn new(caption: impl Into<String>, header: impl IntoIterator<Item: ToString>) -> Self {
        Self { caption: caption.into(), header: crate::plot::texts(header), rows: Vec::new() }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item: ToString>) -> &mut Self {
        self.rows.push(crate::plot::texts(cells));
        self
    }

    pub(super) fn markup(&self) -> Markup {
        let numeric: Vec<bool> = (0..self.header.len()).map(|i| self.is_numeric(i)).collect();
        let is_numeric = |column: usize| numeric.get(column) == Some(&true);
        html! {
            div.scroll { table {
                caption { (self.caption) }
                thead { tr {
                    @for (i, cell) in self.header.iter().enumerate() {
                        th.number[is_numeric(i)] scope="col" { (cell) }
                    }
                } }
                tbody { @for row in &self.rows { tr {
                    @for (i, cell) in row.iter().enumerate() { td.number[is_numeric(i)] { (cell) } }
                } } }
            } }
        }
    }

    /// Whether every cell of a column is empty or starts with a word that is a number.
    fn is_numeric(&self, column: usize) -> bool {
        let cells = self.rows.iter().filter_map(|row| row.get(column)?.split(' ').next());
        let mut words = cells.map(|word| word.trim_end_matches(['°', '%']));
        column > 0 && words.all(|word| word.is_empty() || word.parse::<f64>().is_ok())
    }
}
