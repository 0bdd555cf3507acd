//! Writes an `.obj` with its sidecar files: one `.mtl`, and a texture for each material.
//!
//! The `.mtl` starts with a manifest that lists a checksum of each sidecar file, including itself. A later
//! export of the same `.obj` overwrites only the files that still match their checksums. Any other existing
//! file is preserved, and the new sidecar file gets a numeric suffix.

use std::io::{self, Write};
use std::path::Path;

use anahori_core::Progress;
use anahori_mesh::formats;
use anahori_mesh::scene::{MaterialId, SceneStream, TextureSlot};

use crate::assets::texture::apply_tint;
use crate::error::Error;
use crate::file_system::{self, AtomicFile};
use crate::paths;
use crate::preset::Preset;

/// The start of a manifest entry, which continues with a checksum and a file name.
const MANIFEST_PREFIX: &str = "# Anahori wrote ";

struct SidecarFile {
    name: String,
    bytes: Vec<u8>,
}

impl Preset {
    /// Writes `scene` to `file`, the temporary file for `path`. The sidecar files are committed only after every
    /// file has been written.
    pub(super) fn write_obj(
        &self,
        scene: &SceneStream,
        path: &Path,
        file: AtomicFile,
        progress: &Progress,
    ) -> Result<AtomicFile, Error> {
        let target = ObjTarget::new(path);
        let (library_name, mut replaceable_names) = target.choose_material_library_name();
        replaceable_names.retain(|name| !self.is_source_file(&target.directory.join(name)));

        let textures = target.create_textures(scene, &replaceable_names, progress)?;
        let library = target
            .format_material_library(scene, &library_name, &textures)
            .map_err(|cause| Error::from_write(path, cause))?;

        let file = file.write(|out| formats::write_obj(scene, &library_name, out, progress))?;
        let mut sidecars: Vec<_> = textures.into_iter().map(|(_, texture)| texture).collect();
        sidecars.push(SidecarFile { name: library_name, bytes: library.into() });
        let stage_sidecar = |sidecar: &SidecarFile| {
            self.create_output_file(&target.directory.join(&sidecar.name))?
                .write(|out| out.write_all(&sidecar.bytes))
        };
        for staged in sidecars.iter().map(stage_sidecar).collect::<Result<Vec<_>, _>>()? {
            staged.commit()?;
        }
        for stale_name in
            replaceable_names.iter().filter(|name| sidecars.iter().all(|sidecar| sidecar.name != **name))
        {
            // A stale texture that cannot be removed is harmless.
            let _ = file_system::remove_file(&target.directory.join(stale_name));
        }
        Ok(file)
    }
}

/// The output path of an `.obj`.
struct ObjTarget<'a> {
    path: &'a Path,
    directory: &'a Path,
    file_name: String,
    /// The prefix of the sidecar files' names.
    stem: String,
}

impl<'a> ObjTarget<'a> {
    fn new(path: &'a Path) -> Self {
        // OBJ has no quoting: a space ends a name, `#` starts a comment and `-` an option.
        let is_special = |c: char| c.is_whitespace() || c.is_control() || "#\\".contains(c);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(is_special, "_");
        Self {
            path,
            directory: paths::get_directory(path),
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            stem: stem.strip_prefix('-').map_or_else(|| stem.clone(), |suffix| format!("_{suffix}")),
        }
    }

    /// Returns a texture file for each level material of `scene` that has a base color image, with the
    /// material's tint applied. Each file name is either unused or in `replaceable_names`.
    fn create_textures(
        &self,
        scene: &SceneStream,
        replaceable_names: &[String],
        progress: &Progress,
    ) -> Result<Vec<(MaterialId, SidecarFile)>, Error> {
        let mut textures = Vec::new();
        for (id, material) in scene.list_level_materials() {
            if let Some(texture) = material.get_texture(TextureSlot::BaseColor) {
                let material_name = material.name.replace(['*', '?', '<', '>', '|'], "_");
                let preferred_name = format!("{}_{material_name}.{}", self.stem, texture.image.extension());
                let is_usable =
                    |name: &String| replaceable_names.contains(name) || self.is_file_name_unused(name);
                let name = paths::iter_numbered_names(&preferred_name).find(is_usable).unwrap_or_default();
                let [red, green, blue, _] = material.base_color;
                let bytes = apply_tint(&texture.image, [red, green, blue])
                    .map_err(|error| Error::invalid_file(self.path, error))?;
                textures.push((id, SidecarFile { name, bytes }));
            }
            progress.check_cancelled()?;
        }
        Ok(textures)
    }

    /// Returns the text of the `.mtl` file `library_name`: its own manifest entry, one entry for each of
    /// `textures`, and then the material definitions.
    fn format_material_library(
        &self,
        scene: &SceneStream,
        library_name: &str,
        textures: &[(MaterialId, SidecarFile)],
    ) -> io::Result<String> {
        let get_texture_name = |material| {
            textures.iter().find(|(id, _)| *id == material).map(|(_, texture)| texture.name.as_str())
        };
        let mut materials = Vec::new();
        formats::write_mtl(scene, get_texture_name, &mut materials)?;
        let mut text: String = textures
            .iter()
            .map(|(_, texture)| self.format_manifest_entry(&texture.name, &texture.bytes))
            .collect();
        text += &String::from_utf8_lossy(&materials);
        Ok(self.format_manifest_entry(library_name, text.as_bytes()) + &text)
    }

    /// Returns whether the output directory has no entry called `name`.
    fn is_file_name_unused(&self, name: &str) -> bool {
        !file_system::has_directory_entry(&self.directory.join(name))
    }

    /// Returns the manifest line for the file `name` with `bytes`. The checksum also covers the name of the
    /// `.obj`, so that the export of another `.obj` does not replace the file.
    fn format_manifest_entry(&self, name: &str, bytes: &[u8]) -> String {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.file_name.as_bytes());
        hasher.update(bytes);
        format!("{MANIFEST_PREFIX}{:08x} {name}\n", hasher.finalize())
    }

    /// Returns the file name for the `.mtl`. If an earlier export wrote that file, also returns the names of
    /// its unmodified textures, which can be overwritten.
    fn choose_material_library_name(&self) -> (String, Vec<String>) {
        let try_name = |name: String| {
            let texture_names = if self.is_file_name_unused(&name) {
                Vec::new()
            } else {
                self.list_unmodified_textures(&name)?
            };
            Some((name, texture_names))
        };
        paths::iter_numbered_names(&format!("{}.mtl", self.stem)).find_map(try_name).unwrap_or_default()
    }

    /// Returns the textures in the manifest of `library_name` that still match their checksums, or `None` if
    /// that file was edited or belongs to another `.obj`.
    fn list_unmodified_textures(&self, library_name: &str) -> Option<Vec<String>> {
        let text =
            String::from_utf8(file_system::read_file(&self.directory.join(library_name)).ok()?).ok()?;
        let (first_line, body) = text.split_at(text.find('\n')? + 1);
        if first_line != self.format_manifest_entry(library_name, body.as_bytes()) {
            return None;
        }
        let verify_entry = |line: &str| {
            let (_, name) = line.strip_prefix(MANIFEST_PREFIX)?.trim_end().split_once(' ')?;
            if !name.starts_with(&self.stem) || name.contains(['/', '\\']) {
                return None;
            }
            let bytes = file_system::read_file(&self.directory.join(name)).ok()?;
            (line == self.format_manifest_entry(name, &bytes)).then(|| name.to_owned())
        };
        Some(body.split_inclusive('\n').filter_map(verify_entry).collect())
    }
}
