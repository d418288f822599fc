//! What clustering can fail with.

/// Why a matrix could not be clustered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The matrix is empty or not square.
    #[error(
        "expected a square matrix of at least one point, found {rows} rows and {columns} columns"
    )]
    Shape {
        /// Its rows.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
    /// An entry is NaN, infinite, or so large that sums of entries could be.
    #[error("entry [{row}, {column}]: expected a number between -1e30 and 1e30, found {value:?}")]
    Entry {
        /// Its row, from 0.
        row: usize,
        /// Its column, from 0.
        column: usize,
        /// The entry.
        value: f64,
    },
    /// A setting or an argument is out of range.
    #[error("{what}: expected {expected}, found {found}")]
    Parameter {
        /// Its name.
        what: &'static str,
        /// What it has to be.
        expected: String,
        /// What it is.
        found: String,
    },
    /// The adaptive search met no clustering that it may choose.
    #[error(
        "found no clustering with two or more clusters of at least {min_cluster_size} points each"
    )]
    NoCandidate {
        /// The least number of points that was asked of a cluster.
        min_cluster_size: usize,
    },
}

impl Error {
    /// An [`Error::Parameter`] unless `holds`.
    pub(crate) fn unless(
        holds: bool,
        what: &'static str,
        expected: impl ToString,
        found: impl ToString,
    ) -> Result<(), Self> {
        if holds {
            return Ok(());
        }
        Err(Self::Parameter { what, expected: expected.to_string(), found: found.to_string() })
    }
}
