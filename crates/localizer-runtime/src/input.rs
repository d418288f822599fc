//! Reading a file of limited size.

use crate::Error;
use std::{fs::File, io::Read, path::Path};

/// How far into a file its signature may end.
const OPENING: u64 = 64;

/// Gives the bytes of a file to `parse`, and names the file in any error.
///
/// Of a file whose opening lacks `signature`, `parse` gets the opening alone, to refuse it by.
pub(crate) fn parse<T>(
    path: &Path,
    what: &'static str,
    limit: u64,
    signature: &[u8],
    parse: impl FnOnce(&[u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
    let in_file = |cause| Error::File { path: path.to_owned(), cause: Box::new(cause) };
    let ensure_small = |found| match found > limit {
        true => Err(in_file(Error::TooLarge { what, limit, found })),
        false => Ok(()),
    };
    let file = File::open(path).map_err(unreadable)?;
    ensure_small(file.metadata().map_err(unreadable)?.len())?;
    let mut bytes = Vec::new();
    (&file).take(OPENING).read_to_end(&mut bytes).map_err(unreadable)?;
    if (0..=bytes.len()).any(|start| bytes[start..].starts_with(signature)) {
        // A pipe has no size to ask for.
        file.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
        ensure_small(bytes.len() as u64)?;
    }
    parse(&bytes).map_err(in_file)
}
