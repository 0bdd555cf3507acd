//! The options of an export.

use anahori_mesh::formats::PrintSize;

/// Export settings that are not stored in the preset. A format ignores those that do not apply to it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The physical size of an `.stl`.
    pub print_size: PrintSize,
}

impl ExportOptions {
    /// Returns these options with `print_size` replaced.
    #[must_use]
    pub fn with_print_size(mut self, print_size: PrintSize) -> Self {
        self.print_size = print_size;
        self
    }
}
