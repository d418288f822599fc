//! Checking a setting or a size.

use crate::Error;
use std::{fmt::Display, ops::RangeInclusive};

/// Checks that `value` is in `range`, which NaN never is.
///
/// # Errors
/// [`Error::Invalid`], with `name`, the range and the value.
pub fn check_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(name, format!("{} to {}", range.start(), range.end()), value))
}
