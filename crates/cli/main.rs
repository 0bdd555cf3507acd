//! The `anahori` command.

mod args;
mod batch;
mod console;
mod export;
mod report;
mod signals;

use std::io::{self, Write};
use std::process::ExitCode;

use anahori::{BuiltIn, Progress, reference};
use clap::Parser;

use crate::args::{Cli, Command};
use crate::signals::INTERRUPTED_EXIT_CODE;

fn main() -> ExitCode {
    let Err(error) = run_command(Cli::parse().command, &mut io::stdout().lock()) else {
        return ExitCode::SUCCESS;
    };
    // A broken pipe is not a failure: a reader such as `head` closes its input early.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    console::print_error(format_args!("{error:#}"));
    if matches!(error.downcast_ref(), Some(anahori::Error::Cancelled)) {
        ExitCode::from(INTERRUPTED_EXIT_CODE)
    } else {
        ExitCode::FAILURE
    }
}

fn run_command(command: Command, stdout: &mut impl Write) -> anyhow::Result<()> {
    match command {
        Command::Export(args) => export::run_export(&args)?,
        Command::Info { preset_args, json } => report::print_info(&preset_args.open_preset()?, json, stdout)?,
        Command::Search(args) => report::run_search(&args, &Progress::default(), stdout)?,
        Command::Presets => {
            for built_in in BuiltIn::ALL {
                writeln!(stdout, "{:<14}{}", built_in.name, built_in.description())?;
            }
        }
        Command::Steps { markdown } => stdout.write_all(
            if markdown { reference::render_markdown() } else { reference::render_text() }.as_bytes(),
        )?,
        Command::Schema => stdout.write_all(reference::render_json_schema().as_bytes())?,
        Command::BlenderAddon { output } => {
            anahori::write_blender_addon(&output)?;
            writeln!(
                stdout,
                "Wrote {}. In Blender: Edit > Preferences > Get Extensions > Install from Disk.",
                output.display()
            )?;
        }
    }
    Ok(stdout.flush()?)
}
