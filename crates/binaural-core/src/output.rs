//! Writing files whole or not at all.

use crate::Error;
use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

/// Lets `write` fill a temporary file beside `path`, then syncs it and renames it to `path`. A
/// failure, a full disk or a kill leaves whatever was at `path` untouched.
///
/// # Errors
/// [`Error::Write`], with the cause.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let attempt = || {
        let folder = path.parent().unwrap_or(Path::new(""));
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let temporary = tempfile::Builder::new().prefix(".partial").make_in(folder, create)?;
        let mut writer = BufWriter::new(temporary.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        temporary.as_file().sync_all()?;
        temporary.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write_atomically(&path, |file| file.write_all(b"old")).unwrap();
        let failure = write_atomically(&path, |file| {
            file.write_all(b"new")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failure.unwrap_err().to_string().contains("out.txt"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
