//! What this crate can fail with.

use std::{fmt::Display, ops::RangeInclusive};

/// An unusable setting or buffer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is outside its range.
    #[error("{what}: expected {expected}, found {found}")]
    OutOfRange {
        /// The setting's name.
        what: &'static str,
        /// Its range.
        expected: String,
        /// Its value.
        found: String,
    },
    /// A slice has the wrong length.
    #[error("{what}: expected {expected} values, found {found}")]
    Length {
        /// The slice's name.
        what: &'static str,
        /// The length that it has to have.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
}

/// Refuses a value outside `range`, and NaN.
pub(crate) fn check_range<T: PartialOrd + Display>(
    what: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let expected = format!("{} to {}", range.start(), range.end());
    Err(Error::OutOfRange { what, expected, found: value.to_string() })
}

pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}
