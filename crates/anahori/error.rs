//! The library's error type.

use std::io;
use std::path::{Path, PathBuf};

use anahori_core::Cancelled;

/// An error from opening, generating, saving or exporting a preset. Each message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is invalid, or the level cannot be generated.
    #[error("{0}")]
    Level(anahori_core::Error),
    /// A file's name or contents are invalid.
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    File {
        /// The path of the file, or the name that was given for its bytes.
        path: PathBuf,
        /// The 1-based line number. `None` if the error concerns the whole file.
        line: Option<usize>,
        /// The description of the error, without the path and the line number.
        message: String,
    },
    /// Reading a file or an asset failed.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The path of the file or the asset.
        path: PathBuf,
        /// The underlying I/O error.
        cause: io::Error,
    },
    /// Writing to a file or a writer failed.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The path of the file, or `<writer>` for [`Preset::export_to`](crate::Preset::export_to).
        path: PathBuf,
        /// The underlying I/O error.
        cause: io::Error,
    },
    /// An argument is invalid, or the preset lacks an asset that the operation requires.
    #[error("{0}")]
    InvalidInput(String),
    /// The operation was cancelled through its [`Progress`](anahori_core::Progress).
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn invalid_setting(key: &str, message: String) -> Self {
        anahori_core::Error::setting(key, message).into()
    }

    pub(crate) fn invalid_file(path: &Path, message: impl ToString) -> Self {
        Self::File { path: path.to_owned(), line: None, message: message.to_string() }
    }

    pub(crate) fn from_read(path: &Path, cause: io::Error) -> Self {
        Self::Read { path: path.to_owned(), cause }
    }

    /// Returns [`Self::Write`], or [`Self::Cancelled`] if `cause` wraps a [`Cancelled`].
    pub(crate) fn from_write(path: &Path, cause: io::Error) -> Self {
        match cause.downcast::<Cancelled>() {
            Ok(_) => Self::Cancelled,
            Err(cause) => Self::Write { path: path.to_owned(), cause },
        }
    }
}

impl From<anahori_core::Error> for Error {
    fn from(error: anahori_core::Error) -> Self {
        match error {
            anahori_core::Error::Cancelled(_) => Self::Cancelled,
            error => Self::Level(error),
        }
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
