//! All of the library's file system access: size-limited reads, atomic writes and path queries.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::encoding::{MAX_FILE_BYTES, check_file_size, decode_text};
use crate::error::Error;
use crate::paths::get_directory;

/// The delay in milliseconds before each retry of replacing a file that is in use. The total is five seconds.
const RETRY_DELAYS_MS: [u64; 9] = [10, 20, 40, 80, 150, 300, 600, 1300, 2500];
const WRITE_BUFFER_BYTES: usize = 1 << 16;

/// Opens the file at `path` for random access, with no size limit.
pub(crate) fn open_file(path: &Path) -> Result<impl Read + Seek + use<>, Error> {
    File::open(path).map_err(|cause| Error::from_read(path, cause))
}

/// Reads up to [`MAX_FILE_BYTES`] + 1 bytes from `path`. The extra byte lets the caller detect an oversized
/// file.
pub(crate) fn read_file_truncated(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads the file at `path`. A file larger than [`MAX_FILE_BYTES`] is an error.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_file_truncated(path).map_err(|cause| Error::from_read(path, cause))?;
    check_file_size(&bytes, path)?;
    Ok(bytes)
}

/// Reads the file at `path` and decodes it with [`decode_text`].
pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    decode_text(&read_file(path)?, path)
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Returns whether `path` exists, following symlinks.
pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

/// Returns whether `path` has a directory entry, which may be a dangling symlink.
pub(crate) fn has_directory_entry(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Returns whether `path` is a regular file, following symlinks.
pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// Returns whether the paths `a` and `b` resolve to the same existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((canonicalize_path(a), canonicalize_path(b)), (Ok(a), Ok(b)) if a == b)
}

/// Returns the absolute form of an existing `path`, with symlinks resolved.
pub(crate) fn canonicalize_path(path: &Path) -> Result<PathBuf, Error> {
    dunce::canonicalize(path).map_err(|cause| Error::from_read(path, cause))
}

/// Returns the absolute form of `path`, which need not exist. Only its directory is canonicalized, so a
/// symlink keeps its own name.
pub(crate) fn to_absolute_path(path: &Path) -> PathBuf {
    canonicalize_path(get_directory(path))
        .map(|directory| directory.join(path.file_name().unwrap_or_default()))
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

/// A buffered writer of any destination. Dynamic dispatch occurs once per full buffer.
pub(crate) type BufferedWriter<'a> = BufWriter<&'a mut dyn Write>;

/// Calls `write_contents` with a `BufWriter` that wraps `writer`, and then flushes it. `path` is for error
/// messages.
pub(crate) fn write_buffered(
    writer: &mut dyn Write,
    path: &Path,
    write_contents: impl FnOnce(&mut BufferedWriter) -> io::Result<()>,
) -> Result<(), Error> {
    let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, writer);
    write_contents(&mut writer).and_then(|()| writer.flush()).map_err(|cause| Error::from_write(path, cause))
}

/// A temporary file that [`Self::commit`] renames over its target. Dropping it uncommitted deletes it.
pub(crate) struct AtomicFile {
    temp_file: NamedTempFile,
    target: PathBuf,
}

impl AtomicFile {
    /// Creates the temporary file in the directory of `path`, so an unwritable `path` fails early.
    pub fn new(path: &Path) -> Result<Self, Error> {
        // If `path` is a symlink, its target is replaced and the symlink is kept.
        let target = canonicalize_path(path).unwrap_or_else(|_| path.to_owned());
        let temp_file = create_temp_file(&target).map_err(|cause| Error::from_write(path, cause))?;
        Ok(Self { temp_file, target })
    }

    /// Returns an unbuffered writer of the temporary file.
    pub fn as_writer(&self) -> impl Write {
        self.temp_file.as_file()
    }

    /// Calls `write_contents` with a buffered writer of the temporary file.
    pub fn write(
        self,
        write_contents: impl FnOnce(&mut BufferedWriter) -> io::Result<()>,
    ) -> Result<Self, Error> {
        write_buffered(&mut self.as_writer(), &self.target, write_contents)?;
        Ok(self)
    }

    /// Flushes the temporary file to disk (`fsync`), for data that must survive a power failure.
    pub fn sync(self) -> Result<Self, Error> {
        self.temp_file.as_file().sync_all().map_err(|cause| Error::from_write(&self.target, cause))?;
        Ok(self)
    }

    /// Renames the temporary file over the target. On Windows, retries while the target is in use.
    pub fn commit(self) -> Result<(), Error> {
        self.commit_with_retry(is_sharing_error)
    }

    /// Renames the temporary file to `target`. While `is_transient` returns `true` for the error, retries
    /// after each delay in [`RETRY_DELAYS_MS`].
    fn commit_with_retry(self, is_transient: impl Fn(&io::Error) -> bool) -> Result<(), Error> {
        let (mut temp_file, mut delays_ms) = (self.temp_file, RETRY_DELAYS_MS.into_iter());
        while let Err(failure) = temp_file.persist(&self.target) {
            match delays_ms.next() {
                Some(delay_ms) if is_transient(&failure.error) => {
                    std::thread::sleep(Duration::from_millis(delay_ms));
                }
                _ => return Err(Error::from_write(&self.target, failure.error)),
            }
            temp_file = failure.file;
        }
        Ok(())
    }
}

/// Creates a temporary file in the directory of `target`, with the permissions of `target` if that exists.
fn create_temp_file(target: &Path) -> io::Result<NamedTempFile> {
    let (metadata, directory) = (fs::metadata(target).ok(), get_directory(target));
    match &metadata {
        Some(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        None if !directory.is_dir() => return Err(io::Error::other("its directory does not exist")),
        _ => {}
    }
    // Game engines ignore hidden files, so they never import a partially written one.
    let temp_file = tempfile::Builder::new()
        .prefix(".anahori-")
        .suffix(".tmp")
        .make_in(directory, |path| File::create_new(path))?;
    if let Some(metadata) = metadata {
        temp_file.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(temp_file)
}

/// Returns whether `error` is a Windows sharing violation or access-denied error. These occur if another
/// process, such as a game engine's importer, has the file open.
fn is_sharing_error(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::AtomicFile;

    #[test]
    fn commit_retries_after_a_transient_error() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("level.glb");
        let file = AtomicFile::new(&path).unwrap().write(|writer| writer.write_all(b"new")).unwrap();
        // A directory at the target path makes the rename fail on every platform.
        fs::create_dir(&path).unwrap();
        file.commit_with_retry(|_| fs::remove_dir(&path).is_ok()).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}
