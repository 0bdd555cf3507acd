//! The Blender extension, embedded in the library and written as a ZIP archive.

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::Error;
use crate::file_system::AtomicFile;
use crate::paths::get_extension;

/// The name and the contents of each file in the archive.
const ADDON_FILES: [(&str, &str); 8] = [
    ("copies.py", include_str!("../../assets/blender/anahori_link/copies.py")),
    ("materials.py", include_str!("../../assets/blender/anahori_link/materials.py")),
    ("lamps.py", include_str!("../../assets/blender/anahori_link/lamps.py")),
    ("names.py", include_str!("../../assets/blender/anahori_link/names.py")),
    ("weld.py", include_str!("../../assets/blender/anahori_link/weld.py")),
    ("blender_manifest.toml", include_str!("../../assets/blender/anahori_link/blender_manifest.toml")),
    ("__init__.py", include_str!("../../assets/blender/anahori_link/__init__.py")),
    ("level.py", include_str!("../../assets/blender/anahori_link/level.py")),
];

/// Writes the Blender extension to `path`, which must end in `.zip`, for Blender's *Install from Disk*.
///
/// Requires the `blender-addon` feature.
pub fn write_blender_addon(path: &Path) -> Result<(), Error> {
    if get_extension(path) != "zip" {
        return Err(Error::invalid_file(path, "expected the extension .zip, which Blender requires"));
    }
    AtomicFile::new(path)?.write(|writer| writer.write_all(&build_archive()?))?.commit()
}

fn build_archive() -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in ADDON_FILES {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}
