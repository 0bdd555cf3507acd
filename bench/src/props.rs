//! Benchmarks the cost of props: an export with props and lights against the same level without them.

use anahori::config::{Appearance, PropRule, PropSet, Socket};
use anahori::params::WeightedModels;
use anahori::{Preset, Progress};

use crate::build_preset;
use crate::timing::{consume_result, format_milliseconds, measure_interleaved, print_table_header};

/// Adds kit-style rules to `preset`. Built-in models substitute for a kit's, because the cost per instance is
/// independent of the model.
fn with_kit(mut preset: Preset) -> Preset {
    for (socket, model) in [(Socket::Walls, "door"), (Socket::Floors, "crate"), (Socket::Pillars, "pillar")] {
        let appearance = Appearance { model: WeightedModels::from_name(model), ..Appearance::default() };
        let rule = PropRule { on: socket, appearance, ..PropRule::default() };
        preset.prop_config.props.push(PropSet { name: socket.name().into(), rule });
    }
    preset
}

fn without_props(mut preset: Preset) -> Preset {
    preset.prop_config.props.clear();
    preset.layout.markers.iter_mut().for_each(|set| set.rule.appearance = Appearance::default());
    preset
}

pub fn run_benchmarks() {
    print_table_header("Level | Props and lights | Its `.glb` | With none | For each");
    let output_directory = tempfile::tempdir().unwrap();
    let export_preset = |preset: &Preset, seed: u32| {
        let mut preset = preset.clone();
        preset.layout.seed = seed;
        consume_result(
            preset.export(&output_directory.path().join("level.glb"), &Progress::default()).unwrap(),
        );
    };
    for (name, prop_preset) in [
        ("`crypt`", build_preset("@crypt", [56, 46])),
        ("`abyss`", build_preset("@abyss", [84, 72])),
        ("`crypt`, 400 rooms", build_preset("@crypt rooms.count=400", [300, 200])),
        ("`dungeon` from a kit", with_kit(build_preset("@dungeon", [56, 44]))),
        ("The same, 160 rooms", with_kit(build_preset("@dungeon rooms.count=160", [177, 139]))),
        ("The same, 1,600 rooms", with_kit(build_preset("@dungeon rooms.count=1600", [560, 440]))),
    ] {
        let (progress, baseline_preset) = (&Progress::default(), without_props(prop_preset.clone()));
        let model = prop_preset.model(&prop_preset.generate(progress).unwrap(), progress).unwrap();
        let instance_count =
            model.props().count() + model.nodes.iter().filter(|node| node.light.is_some()).count();
        let [prop_time, baseline_time] =
            measure_interleaved([&mut |seed| export_preset(&prop_preset, seed), &mut |seed| {
                export_preset(&baseline_preset, seed)
            }]);
        let microseconds_per_instance = (prop_time - baseline_time) / instance_count as f64 * 1e6;
        println!(
            "| {name} | {instance_count} | {} | {} | {microseconds_per_instance:.1} µs |",
            format_milliseconds(prop_time),
            format_milliseconds(baseline_time)
        );
    }
}
