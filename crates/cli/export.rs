//! The `export` command.

use std::path::Path;

use anahori::internal::{is_externally_modified, is_same_file};
use anahori::{Error, ExportOptions, Format, Preset, Warning};
use anyhow::bail;

use crate::args::ExportArgs;
use crate::batch::{SEED_PLACEHOLDER, export_seeds, substitute_seed};
use crate::console;
use crate::signals::{PROGRESS, install_signal_handler};

pub fn run_export(args: &ExportArgs) -> anyhow::Result<()> {
    if Format::from_path(&args.output)? != Format::Stl
        && args.to_options().print_size != ExportOptions::default().print_size
    {
        bail!("--print-size and --print-base apply only to STL: use an output file that ends in .stl");
    }
    let preset = args.preset_args.open_preset()?;
    install_signal_handler();

    let Some(seeds) = args.seeds.clone() else {
        let warnings = console::run_with_progress_bar(&PROGRESS, || export_level(args, &preset))?;
        warnings.iter().for_each(console::print_warning);
        return Ok(());
    };
    if !args.output.to_string_lossy().contains(SEED_PLACEHOLDER) && seeds.start() != seeds.end() {
        bail!(
            "with --seeds, the file name must contain {SEED_PLACEHOLDER}, such as -o 'level-{SEED_PLACEHOLDER}.glb'"
        );
    }
    export_seeds(seeds, &args.output, &PROGRESS, |seed| {
        let mut preset = preset.clone();
        preset.layout.seed = seed;
        export_level(args, &preset)
    })
}

/// Exports `preset` to the output path for its seed.
fn export_level(args: &ExportArgs, preset: &Preset) -> Result<Vec<Warning>, Error> {
    let path = substitute_seed(&args.output, preset.layout.seed);
    if !args.in_place
        && is_same_file(&args.preset_args.preset, &path)
        && let Some(reason) = describe_data_loss(&path, preset)?
    {
        let path = path.display();
        return Err(Error::InvalidInput(format!(
            "{path} is the input, and {reason}: choose another name, or add --in-place"
        )));
    }
    preset.export_with_options(&path, &args.to_options(), &PROGRESS)
}

/// Returns why exporting `preset` over `input_path` would lose data, or `None` if it would not.
fn describe_data_loss(input_path: &Path, preset: &Preset) -> Result<Option<&'static str>, Error> {
    let is_map = !matches!(Format::from_path(input_path)?, Format::Glb | Format::Toml);
    Ok(if is_externally_modified(input_path) {
        Some("another program has saved it, so this would lose what was edited there")
    } else if is_map || Preset::open(input_path)? != *preset {
        Some("this would change it")
    } else {
        None
    })
}
