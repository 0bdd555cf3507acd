//! Runs Anahori and its peers on the same workloads, and prints the ratios as Markdown tables.

mod export;
mod generators;
mod meshing;
mod organic;
mod post_edits;
mod props;
mod scaling;
mod timing;

use anahori::steps::Action;
use anahori::{Preset, Step};

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // knossos recurses once for each cell.
        ["generators"] => std::thread::Builder::new()
            .stack_size(4 << 30)
            .spawn(generators::run_benchmarks)
            .unwrap()
            .join()
            .unwrap(),
        ["meshing"] => meshing::run_benchmarks(),
        ["organic"] => organic::run_benchmarks(),
        ["export"] => export::run_benchmarks(),
        ["scaling"] => scaling::run_benchmarks(),
        ["storeys"] => scaling::run_storey_benchmarks(),
        ["props"] => props::run_benchmarks(),
        ["touchups"] => post_edits::run_benchmarks(),
        ["peak", case, width, height] => {
            scaling::print_peak_memory(case, [width, height].map(|side| side.parse().unwrap()))
        }
        _ => panic!(
            "expected a section argument: generators, meshing, organic, export, scaling, storeys, props or touchups"
        ),
    }
}

/// Builds a `width` × `height` preset from `spec`, a space-separated list of `@name` for a built-in preset,
/// step kinds, and `key=value` settings.
fn build_preset(spec: &str, [width, height]: [usize; 2]) -> Preset {
    let mut preset = Preset::default();
    for token in spec.split_whitespace() {
        match (token.split_once('='), token.strip_prefix('@')) {
            (Some((key, value)), _) => preset.set(key, value).unwrap(),
            (_, Some(name)) => preset = Preset::open(name).unwrap(),
            _ => preset.layout.steps.push(Step::new(Action::from_name(token).unwrap())),
        }
    }
    (preset.layout.grid.width, preset.layout.grid.height) = (width as u32, height as u32);
    preset
}
