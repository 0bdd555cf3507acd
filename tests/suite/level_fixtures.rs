//! Level fixtures for height tests, and helpers that measure their meshes.

use anahori::scene::Primitive;
use anahori::{CellPos, Level, Model, Preset};

use crate::oracle::{TriangleList, VerticalRaycaster};
use crate::support::{build_model, generate_level, with_settings};

/// Opens the preset `name` and applies the space-separated `key=value` pairs in `settings`.
pub fn open_preset(name: &str, settings: &str) -> Preset {
    with_settings(Preset::open(name).unwrap(), settings)
}

/// Returns a preset with two 11x11 rooms joined by a corridor of 9 cells, with `settings` applied. The right
/// room has the role `Hall`.
pub fn create_two_room_preset(settings: &str) -> Preset {
    let text = "[grid]\nwidth = 31\nheight = 11\n[route]\nstart = [0, 5]\ngoal = [30, 0]\n\
        [[role]]\nname = \"Hall\"\npick = \"at\"\nat = [[25, 5]]";
    let mut preset = Preset::from_toml(text).unwrap();
    for cell in (0..11).flat_map(|y| (0..31).map(move |x| CellPos::new(x, y))) {
        match (cell.x, cell.y) {
            (..11 | 20.., _) => preset.layout.constraints.rooms.set(cell, Some(true)),
            (_, 5) => preset.layout.constraints.cells.set(cell, Some(true)),
            _ => {}
        }
    }
    with_settings(preset, settings)
}

pub fn build_level_and_model(preset: &Preset) -> (Level, Model) {
    let level = generate_level(preset);
    let model = build_model(preset, &level);
    (level, model)
}

/// Returns the heights at which a vertical ray through cell `[x, y]` intersects the shell, in ascending order
/// and rounded to millimeters.
pub fn raycast_cell(preset: &Preset, [x, y]: [u32; 2]) -> Vec<f64> {
    let (level, model) = build_level_and_model(preset);
    let heights = VerticalRaycaster::new(preset, &level, &model, 0.0)
        .raycast_tile(level.metrics.cell_to_tile(CellPos::new(x, y)).to_array());
    heights.into_iter().map(|height| (height * 1e3).round() / 1e3).collect()
}

pub fn collect_triangles<'a>(primitives: impl Iterator<Item = &'a Primitive>) -> TriangleList {
    TriangleList(
        primitives
            .flat_map(|primitive| primitive.triangles())
            .map(|corners| corners.map(|corner| corner.as_dvec3()))
            .collect(),
    )
}
