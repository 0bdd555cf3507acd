//! The command-line arguments. Their doc comments are the `--help` text.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anahori::params::Param;
use anahori::{Condition, ExportOptions, Measure, Preset, PrintSize, Search};
use clap::{Args, Parser, Subcommand};

/// Generates caves, mazes and dungeons, and exports them as game-ready .glb
#[derive(Parser)]
#[command(
    name = "anahori",
    version,
    after_help = "Try: anahori export cave -o cave.glb\nTo design a level visually, run anahori-editor."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a level to a file
    Export(ExportArgs),
    /// Describe and measure a level
    Info {
        #[command(flatten)]
        preset_args: PresetArgs,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the seeds whose levels meet some conditions, best first
    Search(SearchArgs),
    /// List the built-in presets
    Presets,
    /// Describe every step, setting and measure
    Steps {
        /// Print the manual's reference page
        #[arg(long)]
        markdown: bool,
    },
    /// Print a JSON Schema for presets
    Schema,
    /// Write the Blender extension that keeps a level linked to its file
    BlenderAddon {
        #[arg(short, long, value_name = "FILE", default_value = "anahori-blender.zip")]
        output: PathBuf,
    },
}

/// The arguments that select a preset and override its settings.
#[derive(Args)]
pub struct PresetArgs {
    /// A built-in name, a .toml, a .glb that Anahori exported, or a .txt or .png plan
    pub preset: PathBuf,
    /// Override the seed, from 0 to 4294967295
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Override the grid size in cells, such as 64x48
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(String, String)>,
    /// Change a setting, such as mesh.style=boxes or walk.floor=0.3; `anahori steps` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
}

impl PresetArgs {
    /// Opens the preset, and applies `--seed`, `--size` and `--set` in that order.
    pub fn open_preset(&self) -> Result<Preset, anahori::Error> {
        let mut preset = Preset::open(&self.preset)?;
        preset.layout.seed = self.seed.unwrap_or(preset.layout.seed);
        if let Some((width, height)) = &self.size {
            preset.set("grid.width", width)?;
            preset.set("grid.height", height)?;
        }
        self.set.iter().try_for_each(|(key, value)| preset.set(key, value))?;
        Ok(preset)
    }
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub preset_args: PresetArgs,
    /// The extension selects the format: .glb .obj .stl .png .svg .json .txt .gif .toml
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Export every seed from A to B, both included. FILE must contain {seed}. Seeds that fail are listed, and the others are written
    #[arg(long, value_name = "A..B", value_parser = parse_seed_range, conflicts_with = "seed")]
    pub seeds: Option<RangeInclusive<u32>>,
    /// Allow FILE to replace PRESET with a changed level
    #[arg(long)]
    pub in_place: bool,
    /// For .stl: the longer side of the print, in millimetres
    #[arg(long, value_name = "MM", value_parser = parse_millimeters)]
    print_size: Option<f64>,
    /// For .stl: the thickness of a flat base under the lowest floor, in millimetres
    #[arg(long, value_name = "MM", value_parser = parse_millimeters)]
    print_base: Option<f64>,
}

impl ExportArgs {
    pub fn to_options(&self) -> ExportOptions {
        let print_size =
            PrintSize { width: self.print_size.unwrap_or(0.0), base: self.print_base.unwrap_or(0.0) };
        ExportOptions::default().with_print_size(print_size)
    }
}

#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.hide(true)))]
pub struct SearchArgs {
    #[command(flatten)]
    pub preset_args: PresetArgs,
    /// Keep the seeds that meet a condition, such as 'route_length>200'. Repeat it to require several
    #[arg(long = "where", value_name = "CONDITION")]
    pub conditions: Vec<Condition>,
    /// Try every seed from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = parse_seed_range, default_value = "1..1000", conflicts_with = "seed")]
    pub seeds: RangeInclusive<u32>,
    /// The measure whose highest value is best
    #[arg(long, value_name = "MEASURE", value_parser = |name: &str| Measure::from_value(&name.into()), default_value = "route_length")]
    pub sort: Measure,
    /// Take the lowest value as best
    #[arg(long)]
    pub lowest: bool,
    /// The maximum number of seeds to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub top: usize,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn parse_size(text: &str) -> Result<(String, String), &'static str> {
    let (width, height) =
        text.split_once(['x', 'X', '×', '*']).ok_or("expected width and height in cells, such as 64x48")?;
    Ok((width.to_owned(), height.to_owned()))
}

fn parse_millimeters(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches("mm").trim().parse().ok();
    number
        .filter(|number| (0.1..=1000.0).contains(number))
        .ok_or("expected millimetres from 0.1 to 1000, such as 90")
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as walk.floor=0.3")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn parse_seed_range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) =
        text.split_once("..=").or(text.split_once("..")).or(text.split_once('-')).unwrap_or((text, text));
    match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
        (Ok(first), Ok(last)) if first > last => {
            Err(format!("the first seed, {first}, is greater than the last, {last}"))
        }
        (Ok(first), Ok(last)) if (last - first) as usize >= Search::MAX_SEED_COUNT => {
            Err(format!("the limit is {} seeds", Search::MAX_SEED_COUNT))
        }
        (Ok(first), Ok(last)) => Ok(first..=last),
        _ => Err("expected two seeds, such as 1..100".into()),
    }
}
