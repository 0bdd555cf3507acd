//! Proptest strategies for presets. Each strategy extends the previous one.

use std::collections::BTreeSet;

use anahori::config::{
    Bitmap, CenterFeature, MarkerRule, MarkerSet, PlacementRule, Role, RoomPrefab, StairwellShape, Table,
};
use anahori::params::StoreySet;
use anahori::steps::Action;
use anahori::{CellLocation, CellPos, Preset, Step};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::random_values::{RANDOM_VALUE_COUNT, any_random_values, randomize_table};
use super::{try_generate, with_settings};

prop_compose! {
    /// Generates presets with random steps, grid, shape, route and markers. The grid's width and height are
    /// at most `max_size` cells. Some presets fix the cells of endpoints or markers.
    pub fn any_layout(max_size: u32)(
        (width, height, seed) in (1..=max_size, 1..=max_size, any::<u32>()),
        (grid_values, shape_values, route_values) in (any_random_values(), any_random_values(), any_random_values()),
        steps in prop::collection::vec((0..Action::all().len(), any_random_values(), any_random_values()), 0..4),
        generator_step in (0..4_usize, any_random_values(), Just(vec![0; RANDOM_VALUE_COUNT])),
        markers in prop::collection::vec(any_random_values(), 0..3),
        mask_pixels in prop::collection::vec(prop::bool::weighted(0.75), 49),
    ) -> Preset {
        let mut preset = Preset::default();
        randomize_table(&mut preset, Table::Grid, &grid_values);
        (preset.layout.grid.width, preset.layout.grid.height, preset.layout.seed) = (width, height, seed);
        (preset.layout.grid.storeys, preset.layout.grid.storey_height) = (1, 0.0);
        randomize_table(&mut preset, Table::Shape, &shape_values);
        preset.layout.shape.image = Bitmap::from_fn(7, 7, |x, y| mask_pixels[y * 7 + x]);
        randomize_table(&mut preset, Table::Route, &route_values);
        let generator_index = usize::from(seed % 8 == 0).min(steps.len());
        let all_steps = steps[..generator_index].iter().chain([&generator_step]).chain(&steps[generator_index..]);
        for (index, (kind_index, random_values, option_values)) in all_steps.enumerate() {
            preset.layout.steps.push(Step { id: format!("step{index}"), ..Step::new(Action::all().remove(*kind_index)) });
            randomize_table(&mut preset, Table::Step(index), random_values);
            randomize_table(&mut preset, Table::StepOptions(index), option_values);
        }
        for (index, random_values) in markers.iter().enumerate() {
            preset.layout.markers.push(MarkerSet { name: format!("Set{index}"), rule: MarkerRule::default() });
            randomize_table(&mut preset, Table::Marker(index), random_values);
            let rule = &mut preset.layout.markers[index].rule;
            rule.or_fewer = true;
            if !rule.at.is_empty() {
                rule.place = PlacementRule::Fixed;
            }
        }
        preset
    }
}

prop_compose! {
    /// Extends `any_layout` with painted constraints, which may be out of bounds.
    pub fn any_painted_preset(max_size: u32)(
        mut preset in any_layout(max_size),
        painted_rects in prop::collection::vec((0..max_size, 0..max_size, 1..6_u32, 1..6_u32, any::<bool>(), 0..5), 0..8),
    ) -> Preset {
        let constraints = &mut preset.layout.constraints;
        for (left, top, width, height, value, layer_index) in painted_rects {
            for cell in (top..top + height).flat_map(|y| (left..left + width).map(move |x| CellPos::new(x, y))) {
                match layer_index {
                    0 => constraints.shape.set(cell, Some(value)),
                    1 => constraints.walls.set(anahori::TilePos::new(cell.x as usize, cell.y as usize), Some(value)),
                    _ => constraints.set_cell(cell, Some(value)),
                }
            }
        }
        preset
    }
}

/// Three room prefab templates. The first has walls and connectors (`+`), the second has neither, and the
/// third has a pillar and connectors on floor cells.
const PREFAB_TEMPLATES: [&str; 3] = ["##+##\n#.A.#\n#...+\n#####", "A..\n.", ".+...\n..#..\n.A..+\n....."];

prop_compose! {
    /// Extends `any_painted_preset` with random roles, doors, locks, room prefabs and painted rooms.
    pub fn any_preset_with_rooms(max_size: u32)(
        mut preset in any_painted_preset(max_size),
        (region_values, door_values, lock_values, lock_count) in (any_random_values(), any_random_values(), any_random_values(), 0..4_u32),
        roles in prop::collection::vec(any_random_values(), 0..3),
        prefab in prop::option::weighted(0.3, (prop::sample::select(&PREFAB_TEMPLATES[..]), any_random_values())),
        painted_room in prop::option::weighted(0.3, (0..max_size, 0..max_size, any::<bool>())),
        uses_role in any::<[bool; 5]>(),
    ) -> Preset {
        randomize_table(&mut preset, Table::Regions, &region_values);
        randomize_table(&mut preset, Table::Doors, &door_values);
        randomize_table(&mut preset, Table::Locks, &lock_values);
        (preset.layout.locks.count, preset.layout.locks.or_fewer) = (lock_count, true);
        let prefab_name = if prefab.is_some() { "Own" } else { "" };
        if let Some((template, random_values)) = prefab {
            preset.layout.room_prefabs.push(RoomPrefab { name: "Own".into(), rule: Default::default() });
            randomize_table(&mut preset, Table::RoomPrefab(0), &random_values);
            preset.set("Own.plan", template).unwrap();
            preset.layout.room_prefabs[0].rule.or_fewer = true;
        }
        if let Some((left, top, is_room)) = painted_room {
            (0..12).for_each(|index| preset.layout.constraints.rooms.set(CellPos::new(left + index % 4, top + index / 4), Some(is_room)));
        }
        for (index, random_values) in roles.iter().enumerate() {
            preset.layout.roles.push(Role { name: format!("Role{index}"), rule: Default::default() });
            randomize_table(&mut preset, Table::Role(index), random_values);
            let rule = &mut preset.layout.roles[index].rule;
            rule.room.0 = prefab_name.into();
            (rule.floor, rule.ceiling, rule.middle) = (0.0, 0.0, CenterFeature::Flat);
        }
        let keys = ["route.start_role", "route.goal_role", "locks.key_role", "Set0.role", "Set1.outside_role"];
        for (index, key) in keys.into_iter().enumerate().take(3 + preset.layout.markers.len()) {
            if uses_role[index] && !roles.is_empty() {
                preset.set(key, &format!("Role{}", index % roles.len())).unwrap();
            }
        }
        preset
    }
}

prop_compose! {
    /// Extends `any_preset_with_rooms` with random mesh settings for `style`.
    pub fn any_preset_with_mesh(max_size: u32, style: &'static str)(mut preset in any_preset_with_rooms(max_size), mesh_values in any_random_values(), chunk_size_index in 0..4_usize) -> Preset {
        randomize_table(&mut preset, Table::Mesh, &mesh_values);
        preset.mesh.chunk_size = [0.0, 0.01, 20.0, 128.0][chunk_size_index];
        with_settings(preset, &format!("mesh.style={style} mesh.shell_thickness=0"))
    }
}

prop_compose! {
    /// Extends `any_preset_with_mesh` with random heights, water and shell thickness.
    pub fn any_preset_with_heights(max_size: u32, style: &'static str)(
        mut preset in any_preset_with_mesh(max_size, style),
        (height_values, water_values, water_level, thickness_index) in (any_random_values(), any_random_values(), -4.0..1.0, 0..4_usize),
        role_heights in prop::collection::vec((-3..3_i32, 0..8_u8, prop::sample::select(CenterFeature::ALL)), 3),
        painted_rects in prop::collection::vec((0..max_size, 0..max_size, 1..5_u32, 1..5_u32, -300..300), 0..5),
    ) -> Preset {
        randomize_table(&mut preset, Table::Height, &height_values);
        randomize_table(&mut preset, Table::Water, &water_values);
        preset.layout.water.level = water_level;
        preset.mesh.shell_thickness = [0.0, 0.0, 0.1, 5.0][thickness_index];
        for (role, (floor, ceiling, center_feature)) in preset.layout.roles.iter_mut().zip(role_heights) {
            (role.rule.floor, role.rule.ceiling, role.rule.middle) = (floor.into(), ceiling.into(), center_feature);
        }
        for (left, top, width, height, centimeters) in painted_rects {
            for cell in (top..top + height).flat_map(|y| (left..left + width).map(move |x| CellPos::new(x, y))) {
                preset.layout.constraints.heights.set(cell, Some(f64::from(centimeters) / 100.0));
            }
        }
        if !preset.layout.has_heights() {
            preset.layout.height.descent = 3.0;
        }
        preset
    }
}

/// Extends `presets` to 2 to 4 storeys, and discards those that fail to generate so that no property passes
/// vacuously. [`try_generate`] validates the error of each discarded preset.
pub fn with_storeys(presets: impl Strategy<Value = Preset>) -> impl Strategy<Value = Preset> {
    with_storeys_unfiltered(presets)
        .prop_filter("the preset fails to generate", |preset| try_generate(preset).is_some())
}

prop_compose! {
    /// Extends `presets` to 2 to 4 storeys, and distributes their constraints, steps and fixed cells among
    /// the storeys.
    pub(super) fn with_storeys_unfiltered(presets: impl Strategy<Value = Preset>)(
        mut preset in presets,
        (storey_count, stairwell_count, shape) in (2..=4_u8, 1..=3_u32, prop::sample::select(StairwellShape::ALL)),
        (start_storey, goal_storey) in (prop::option::of(0..4_u8), prop::option::of(0..4_u8)),
        (tile_size, slope, storey_height) in (1.0..4.0, 20..=45_u32, prop::sample::select(&[0.0, 0.0, 0.0, 9.0][..])),
        storey_selectors in any::<[u8; 4]>(),
    ) -> Preset {
        let Preset { layout, mesh, .. } = &mut preset;
        (layout.grid.storeys, layout.grid.storey_height) = (storey_count.into(), storey_height);
        (layout.stairwells.count, layout.stairwells.shape) = (stairwell_count, shape);
        (layout.route.start_storey.0, layout.route.goal_storey.0) = (start_storey, goal_storey);
        // Enlarge the grid and limit the heights, so that stairwells usually fit.
        (layout.grid.width, layout.grid.height) = (layout.grid.width + 7, layout.grid.height + 7);
        (layout.grid.tile_size, layout.grid.corridor_width, layout.height.slope) = (tile_size, tile_size, slope);
        (mesh.wall_height, mesh.vault) = (mesh.wall_height.min(4.0), mesh.vault.min(0.5));
        (mesh.floor_thickness, mesh.ceiling_thickness) = (mesh.floor_thickness.min(1.0), mesh.ceiling_thickness.min(1.0));

        for (step, selector) in layout.steps.iter_mut().zip(storey_selectors).skip(1) {
            step.options.storeys = StoreySet::from_indices((0..storey_count).filter(|storey| selector >> storey & 1 == 1));
        }
        let marker_locations = layout.markers.iter_mut().flat_map(|set| &mut set.rule.at);
        let role_locations = layout.roles.iter_mut().flat_map(|role| &mut role.rule.at);
        for (location, selector) in marker_locations.chain(role_locations).zip(storey_selectors.into_iter().cycle()) {
            location.storey = selector % storey_count;
        }
        let constraints = &mut layout.constraints;
        for (layer, selector) in [&mut constraints.cells, &mut constraints.shape, &mut constraints.rooms].into_iter().zip(storey_selectors) {
            for (location, value) in std::mem::take(layer).iter() {
                layer.set(CellLocation::new(selector % storey_count, location.position), Some(value));
            }
        }
        preset
    }
}

pub(super) fn sample_presets(presets: impl Strategy<Value = Preset>, sample_count: usize) -> Vec<Preset> {
    let mut runner = TestRunner::deterministic();
    (0..sample_count).map(|_| presets.new_tree(&mut runner).unwrap().current()).collect()
}

#[test]
fn random_presets_vary_every_parameter_except_exclusions() {
    // These tables are randomized by their own tests.
    let is_excluded = |table: &Table| {
        matches!(
            table,
            Table::MarkerAppearance(_)
                | Table::Kit
                | Table::Material(_)
                | Table::LockedAreas
                | Table::PostEdits
        )
    };
    let excluded_keys = ["paint.doorways", "stairwells.at"];

    let (mut declared_keys, mut varied_keys) = (BTreeSet::new(), BTreeSet::new());
    for preset in sample_presets(with_storeys_unfiltered(any_preset_with_heights(12, "organic")), 400) {
        for table in preset.list_tables().into_iter().filter(|table| !is_excluded(table)) {
            let name = match table {
                Table::Step(index) => preset.layout.steps[index].action.kind(),
                _ => table.header(),
            };
            let params = preset.get_params(table);
            for (index, spec) in params.specs().iter().enumerate() {
                let key = format!("{name}.{}", spec.name);
                if params.get(index) != params.get_default(index) {
                    varied_keys.insert(key.clone());
                }
                declared_keys.insert(key);
            }
        }
    }
    assert_eq!(declared_keys.difference(&varied_keys).collect::<Vec<_>>(), excluded_keys);
}

/// A property passes vacuously on a preset that fails to generate, so most presets must succeed.
#[test]
fn enough_random_presets_generate_successfully() {
    let flat_count = sample_presets(any_preset_with_rooms(20), 300).iter().filter_map(try_generate).count();
    assert!(flat_count >= 150, "only {flat_count} of 300 presets generate");

    let multi_storey_levels: Vec<_> = sample_presets(with_storeys(any_preset_with_rooms(12)), 300)
        .iter()
        .filter_map(try_generate)
        .collect();
    assert_eq!(multi_storey_levels.len(), 300);
    // The filter in `with_storeys` must not discard all complex levels.
    let feature_counts = [
        multi_storey_levels.iter().filter(|level| level.storeys.len() == 4).count(),
        multi_storey_levels.iter().filter(|level| level.stairwells.len() >= level.storeys.len()).count(),
        multi_storey_levels.iter().filter(|level| !level.key_marker_indices.is_empty()).count(),
        multi_storey_levels.iter().filter(|level| level.grid().doorways().next().is_some()).count(),
    ];
    assert!(feature_counts.iter().all(|&count| count >= 30), "{feature_counts:?} of 300");
}
