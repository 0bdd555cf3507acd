//! Shared test helpers and proptest strategies for presets.

mod error_oracle;
mod random_presets;
mod random_values;

use anahori::scene::{Mesh, Node, NodeKind};
use anahori::steps::Action;
use anahori::{Level, Model, Preset, Progress, Step};
use proptest::test_runner::{Config, RngSeed};

pub use self::error_oracle::try_generate;
pub use self::random_presets::{
    any_layout, any_painted_preset, any_preset_with_heights, any_preset_with_mesh, any_preset_with_rooms,
    with_storeys,
};

/// Returns a proptest configuration with a fixed seed, so that runs are deterministic. The `PROPTEST_CASES`
/// environment variable overrides `default_case_count`.
pub fn create_proptest_config(default_case_count: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(default_case_count, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 400,
        ..Config::default()
    }
}

/// Creates a preset with one default step per entry of `kinds`, then applies the space-separated `key=value`
/// pairs in `settings`.
pub fn create_preset(kinds: &[&str], settings: &str) -> Preset {
    let mut preset = Preset::default();
    for kind in kinds {
        preset.layout.steps.push(Step {
            id: preset.layout.generate_unique_name(kind),
            ..Step::new(Action::from_name(kind).unwrap())
        });
    }
    with_settings(preset, settings)
}

/// Returns `preset` with the space-separated `key=value` pairs in `settings` applied.
pub fn with_settings(mut preset: Preset, settings: &str) -> Preset {
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        preset.set(key, value).unwrap();
    }
    preset
}

/// Returns the world-space vertices of `prop`, three per triangle.
pub fn list_prop_vertices(model: &Model, prop: &Node) -> Vec<glam::Vec3> {
    model[prop.mesh.unwrap()].transform_triangles(prop.world_transform).flatten().collect()
}

/// Returns each detail mesh of `model`, with the exported name of its node.
pub fn list_details(model: &Model) -> Vec<(String, &Mesh)> {
    let details = model.mesh_nodes().filter(|(node, _)| matches!(node.kind, NodeKind::Detail(_)));
    details.map(|(node, mesh)| (anahori_mesh::formats::gltf::format_node_name(node), mesh)).collect()
}

/// Returns the nodes of Start, Goal and the markers, in that order.
pub fn list_locators(model: &Model) -> impl Iterator<Item = &Node> {
    [&model.start, &model.goal].into_iter().chain(&model.markers).map(|&id| &model[id])
}

pub fn generate_level(preset: &Preset) -> Level {
    preset.generate(&Progress::default()).unwrap()
}

/// Returns the error message from generating `preset`. Panics if generation succeeds.
pub fn expect_generation_error(preset: &Preset) -> String {
    preset.generate(&Progress::default()).unwrap_err().to_string()
}

/// Exports `preset` as `.json` and returns the parsed file.
pub fn export_json(preset: &Preset) -> serde_json::Value {
    let file = tempfile::Builder::new().suffix(".json").tempfile().unwrap().into_temp_path();
    preset.export(&file, &Progress::default()).unwrap();
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

pub fn build_model(preset: &Preset, level: &Level) -> Model {
    preset.model(level, &Progress::default()).unwrap()
}
