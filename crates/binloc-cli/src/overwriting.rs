//! Keeps a command from writing over its own input, or over any file unasked.

use anyhow::{Result, ensure};
use std::{collections::HashSet, path::Path};

/// Fails if one of `outputs` is one of `inputs`, under any name.
pub(crate) fn ensure_spared<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let inputs: HashSet<_> = inputs.into_iter().flat_map(Path::canonicalize).collect();
    for output in outputs {
        let is_input = output.canonicalize().is_ok_and(|path| inputs.contains(&path));
        ensure!(!is_input, "{}: the output would replace an input", output.display());
    }
    Ok(())
}

/// Fails if `output` exists, unless it may be overwritten.
pub(crate) fn ensure_replaceable(output: &Path, overwrite: bool) -> Result<()> {
    ensure!(
        overwrite || !output.exists(),
        "{} exists: replace it with --overwrite",
        output.display()
    );
    Ok(())
}
