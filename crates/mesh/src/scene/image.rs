use std::borrow::Cow;

/// An encoded PNG or JPEG image.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    /// The file name, with no directory.
    pub name: String,
    /// The contents of the file.
    pub bytes: Cow<'static, [u8]>,
    /// The width and height in pixels.
    pub size: [u32; 2],
}

impl Image {
    /// Returns `true` for a PNG, and `false` for a JPEG.
    pub fn is_png(&self) -> bool {
        self.bytes.starts_with(b"\x89PNG")
    }

    /// Returns the file extension of the image's format, with no dot.
    pub fn extension(&self) -> &'static str {
        if self.is_png() { "png" } else { "jpg" }
    }
}
