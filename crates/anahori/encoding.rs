//! Checks the size of input files and decodes their text.

use std::path::Path;

use crate::error::Error;

/// The maximum size in bytes of a preset, map, image or model file.
pub(crate) const MAX_FILE_BYTES: u64 = 128 << 20;

/// Returns an error that names `path` if `bytes` is longer than [`MAX_FILE_BYTES`].
pub(crate) fn check_file_size(bytes: &[u8], path: &Path) -> Result<(), Error> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let message = format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Error::invalid_file(path, message));
    }
    Ok(())
}

/// Decodes `bytes` in the encoding of their byte order mark, or as UTF-8 if they have none. Line endings are
/// converted to `\n`.
pub(crate) fn decode_text(bytes: &[u8], path: &Path) -> Result<String, Error> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        return Err(Error::invalid_file(path, "the file is not valid UTF-8: save it again as UTF-8"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
