//! Exports a preset's level to a writer or, atomically, to a file.

pub(crate) mod format;
mod obj;
pub(crate) mod options;

use std::io::Write;
use std::path::Path;

use anahori_core::params::Params;
use anahori_core::{Level, Progress, Warning};
use anahori_mesh::{Model, PropConfig, compute_route_positions, formats};

use self::format::Format;
use self::options::ExportOptions;
use crate::error::Error;
use crate::file_system::{AtomicFile, write_buffered};
use crate::map_export::{json, png, svg, text};
use crate::preset::Preset;

/// The approximate limit, in bytes, on the mesh data that an export keeps in memory. Mesh chunks that exceed
/// it are discarded and rebuilt when they are written.
const MESH_BUDGET_BYTES: u64 = 64 << 20;

/// The path that error messages show for the writer of [`Preset::export_to`].
const WRITER_NAME: &str = "<writer>";

impl Preset {
    /// Generates the level and writes it atomically to `path`, whose extension selects the [`Format`].
    ///
    /// Returns the warnings about the level and the export.
    pub fn export(&self, path: &Path, progress: &Progress) -> Result<Vec<Warning>, Error> {
        self.export_with_options(path, &ExportOptions::default(), progress)
    }

    /// Exports to `path` as [`Self::export`] does, with explicit `options`.
    pub fn export_with_options(
        &self,
        path: &Path,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Vec<Warning>, Error> {
        options.print_size.validate()?;
        let format = Format::from_path(path)?;
        if format == Format::Toml {
            return self.save(path).map(|()| Vec::new());
        }
        let file = self.create_output_file(path)?;
        let (file, warnings) = if format == Format::Obj {
            self.export_obj(file, path, progress)?
        } else {
            let warnings = self.write_format(format, &mut file.as_writer(), path, options, progress)?;
            (file, warnings)
        };
        progress.check_cancelled()?;
        file.commit()?;
        Ok(warnings)
    }

    /// Generates the level and streams it to `writer` in `format`, with no file system access.
    ///
    /// The output is identical to what [`Self::export_with_options`] writes to a new file. It is buffered and
    /// flushed. After an error, `writer` may contain partial output. Returns the warnings about the level and
    /// the export.
    ///
    /// # Errors
    /// Returns [`Error::InvalidInput`] if the output needs additional files. This is always the case for
    /// [`Format::Obj`], and for [`Format::Toml`] if the preset references a texture, a model or a kit file.
    pub fn export_to(
        &self,
        format: Format,
        mut writer: impl Write,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Vec<Warning>, Error> {
        options.print_size.validate()?;
        let warnings = self.write_format(format, &mut writer, Path::new(WRITER_NAME), options, progress)?;
        progress.check_cancelled()?;
        Ok(warnings)
    }

    /// Writes a single-file `format` to `writer`. `path` is for error messages.
    fn write_format(
        &self,
        format: Format,
        writer: &mut dyn Write,
        path: &Path,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Vec<Warning>, Error> {
        let mut warnings = Vec::new();
        let mut generate_level = || self.generate_with_warnings(&mut warnings, progress);
        match format {
            Format::Glb => {
                self.check_assets_are_loaded()?;
                let level = generate_level()?;
                let preset_text = self.to_toml();
                self.check_round_trip(&preset_text, path)?;
                let prop_rules = self.collect_prop_rules();
                let mesher = self.create_mesher(&level, &prop_rules, progress)?;
                warnings.extend_from_slice(mesher.warnings());
                warnings.extend(self.list_settings_warnings(&level));
                let scene = mesher.into_stream(MESH_BUDGET_BYTES)?;
                write_buffered(writer, path, |writer| {
                    formats::write_glb(&scene, &preset_text, writer, progress)
                })
            }
            Format::Stl => {
                let level = generate_level()?;
                warnings.extend(self.list_ignored_setting_warnings());
                let mut print_preset = self.clone();
                // A nonzero `shell_thickness` omits the solid tiles far from the floor, which would leave
                // holes in the base plate.
                if options.print_size.base > 0.0 {
                    print_preset.mesh.shell_thickness = 0.0;
                }
                let no_prop_rules = PropConfig::default();
                let mesher = print_preset.create_mesher(&level, &no_prop_rules, progress)?;
                let scene = mesher.into_stream_without_rooms(MESH_BUDGET_BYTES)?;
                write_buffered(writer, path, |writer| {
                    formats::write_stl(&scene, &options.print_size, writer, progress)
                })
            }
            Format::Png => {
                let level = generate_level()?;
                write_buffered(writer, path, |writer| png::write_png(&level, writer))
            }
            Format::Svg => {
                let level = generate_level()?;
                write_buffered(writer, path, |writer| svg::write_svg(&level, writer))
            }
            Format::Txt => {
                let level = generate_level()?;
                write_buffered(writer, path, |writer| text::write_text(&level, writer))
            }
            Format::Json => {
                let level = generate_level()?;
                let model = Model::build_without_meshes(&level, &self.mesh, progress)?;
                let route = compute_route_positions(&level, &self.mesh, progress)?;
                let route_heights = route.iter().map(|position| position.y);
                write_buffered(writer, path, |writer| {
                    json::write_json(&level, &model, route_heights, self.mesh.origin, writer)
                })
            }
            #[cfg(feature = "gif")]
            Format::Gif => {
                let (level, (layout, limits)) = (generate_level()?, self.resolve_layout());
                let timeline = crate::timeline::Timeline::from_layout(&layout, &limits, progress)?;
                write_buffered(writer, path, |writer| {
                    crate::map_export::gif::write_gif(&layout, &limits, &level, &timeline, writer, progress)
                })
            }
            #[cfg(not(feature = "gif"))]
            Format::Gif => {
                Err(Error::InvalidInput("GIF export requires the `gif` feature of the anahori crate".into()))
            }
            Format::Toml => {
                let text = self.to_standalone_toml(path)?;
                write_buffered(writer, path, |writer| writer.write_all(text.as_bytes()))
            }
            Format::Obj => Err(Error::InvalidInput(
                "an .obj needs a .mtl and textures as side files: export it to a path, or use Format::Glb"
                    .into(),
            )),
        }?;
        Ok(warnings)
    }

    /// Writes the `.obj` to `file`, and commits its `.mtl` and texture files. Returns `file`, uncommitted,
    /// and the warnings.
    fn export_obj(
        &self,
        file: AtomicFile,
        path: &Path,
        progress: &Progress,
    ) -> Result<(AtomicFile, Vec<Warning>), Error> {
        let mut warnings = Vec::new();
        let level = self.generate_with_warnings(&mut warnings, progress)?;
        warnings.extend(self.list_ignored_setting_warnings());
        let no_prop_rules = PropConfig::default();
        let mesher = self.create_mesher(&level, &no_prop_rules, progress)?;
        warnings.extend_from_slice(mesher.warnings());
        let scene = mesher.into_stream_without_rooms(MESH_BUDGET_BYTES)?;
        let file = self.write_obj(&scene, path, file, progress)?;
        Ok((file, warnings))
    }

    /// Generates the level, and moves its warnings to the end of `warnings`.
    fn generate_with_warnings(
        &self,
        warnings: &mut Vec<Warning>,
        progress: &Progress,
    ) -> Result<Level, Error> {
        let mut level = self.generate(progress)?;
        warnings.append(&mut level.warnings);
        Ok(level)
    }
}
