use crate::scene::Image;

/// Supplies the external buffers and images that a glTF file refers to. By default, every URI is an error.
/// Each error message names the cause.
pub trait AssetFiles {
    /// Returns the contents of the buffer at `uri`.
    fn read_buffer(&self, uri: &str) -> Result<Vec<u8>, String> {
        Err(format!("it refers to \"{uri:.80}\""))
    }

    /// Returns the contents of the image at `uri`.
    fn read_image(&self, uri: &str) -> Result<Vec<u8>, String> {
        self.read_buffer(uri)
    }

    /// Validates the encoded image `bytes`, and converts them to a format that can be exported.
    fn prepare_image(&self, bytes: Vec<u8>) -> Result<Image, String>;
}

/// The [`AssetFiles`] of a self-contained asset that has no images.
pub(super) struct NoFiles;

impl AssetFiles for NoFiles {
    fn prepare_image(&self, _: Vec<u8>) -> Result<Image, String> {
        Err("a built-in asset must not have an image".into())
    }
}
