//! Tests that cached and incrementally updated results equal fresh ones, and that a change recomputes only
//! what it affects.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anahori::config::Style;
use anahori::level::RegionId;
use anahori::scene::{DetailKind, NodeKind};
use anahori::{CellPos, Direction, Level, MeshCache, Model, Preset, Progress};
use proptest::prelude::*;

use crate::post_edits::{any_built_in_preset, with_random_post_edits, without_post_edits};
use crate::support::{
    any_preset_with_heights, any_preset_with_mesh, any_preset_with_rooms, build_model, create_preset,
    create_proptest_config, generate_level, try_generate, with_settings, with_storeys,
};

fn build_cached_model(preset: &Preset, level: &Arc<Level>, cache: &mut MeshCache) -> Model {
    preset.model_with_cache(level, cache, &Progress::default()).unwrap()
}

/// Counts the meshes of `after` that are not shared with `before`. Door surrounds (the wall around a door
/// frame) are excluded, because they depend on the frame model and are rebuilt with the props.
fn count_rebuilt_meshes([before, after]: [&Model; 2]) -> usize {
    let old_meshes: HashSet<_> = before.level_geometry().map(|(_, mesh)| std::ptr::from_ref(mesh)).collect();
    let cached =
        after.level_geometry().filter(|(node, _)| node.kind != NodeKind::Detail(DetailKind::DoorSurround));
    cached.filter(|&(_, mesh)| !old_meshes.contains(&std::ptr::from_ref(mesh))).count()
}

fn assert_cached_model_equals_uncached(mut edited: Preset) {
    (edited.mesh.chunk_size, edited.mesh.detail) = (6.0, 1);
    let (unedited, mut cache) = (without_post_edits(&edited), MeshCache::default());
    for preset in [&unedited, &edited, &unedited] {
        let Some(level) = try_generate(preset).map(Arc::new) else { return };
        assert!(build_cached_model(preset, &level, &mut cache) == build_model(preset, &level));
    }
}

fn iter_cells(level: &Level) -> impl Iterator<Item = CellPos> {
    let [column_count, row_count] = level.metrics.cell_counts();
    (0..row_count).flat_map(move |y| (0..column_count).map(move |x| CellPos::new(x, y)))
}

/// Counts the entrances of each region of `level`. An entrance is a group of adjacent cell edges on the
/// boundary with one other region.
fn count_entrances(level: &Level) -> BTreeMap<RegionId, usize> {
    let (grid, find_region) = (level.grid(), |cell| level.regions().find_by_cell(level.grid(), cell));
    let find_edge_regions = |(cell, direction): (CellPos, Direction)| {
        let regions =
            grid.can_walk(cell, direction).then(|| [cell, cell.to_adjacent(direction)].map(find_region))?;
        (regions[0] != regions[1]).then_some(regions)
    };
    let edges = iter_cells(level).flat_map(|cell| Direction::ALL.map(|direction| (cell, direction)));
    let mut unvisited: HashSet<_> = edges.filter(|&edge| find_edge_regions(edge).is_some()).collect();
    let mut counts = BTreeMap::new();
    while let Some(&first) = unvisited.iter().next() {
        *counts.entry(find_region(first.0).unwrap()).or_default() += 1;
        let mut stack = vec![first];
        while let Some(edge @ (cell, direction)) = stack.pop() {
            if !unvisited.contains(&edge) || find_edge_regions(edge) != find_edge_regions(first) {
                continue;
            }
            unvisited.remove(&edge);
            for side in [direction.rotate_clockwise(1), direction.rotate_clockwise(3)] {
                let (forward_cell, side_cell) = (cell.to_adjacent(direction), cell.to_adjacent(side));
                if grid.can_walk(cell, side)
                    && grid.can_walk(forward_cell, side)
                    && grid.can_walk(side_cell, direction)
                {
                    stack.extend([
                        (side_cell, direction),
                        (cell, side),
                        (forward_cell.to_adjacent(side), side.opposite()),
                    ]);
                }
            }
        }
    }
    counts
}

#[test]
fn color_light_or_prop_change_rebuilds_no_mesh() {
    for (name, setting) in [
        ("crypt", "wall.color=#804020"),
        // Removing too many lights would increase the chunk size.
        ("crypt", "Brazier.light=false"),
        ("crypt", "Torch.light_strength=2"),
        ("crypt", "Chest.model=barrel"),
        ("abyss", "floor.roughness=0.3"),
    ] {
        let (preset, mut cache) = (Preset::open(name).unwrap(), MeshCache::default());
        let (level, changed) = (Arc::new(generate_level(&preset)), with_settings(preset.clone(), setting));
        let [before, after] =
            [&preset, &changed].map(|preset| build_cached_model(preset, &level, &mut cache));
        assert_eq!(count_rebuilt_meshes([&before, &after]), 0, "{setting}");
        assert!(after != before && after == build_model(&changed, &level), "{setting}");
    }
}

#[test]
fn post_edit_rebuilds_only_its_chunk() {
    for style in [Style::Solid, Style::Boxes] {
        let mut preset = create_preset(
            &["walk"],
            "grid.width=60 grid.height=60 grid.tile_size=1 walk.floor=1 mesh.chunk_size=20",
        );
        preset.mesh.style = style;
        let mut cache = MeshCache::default();
        let before = build_cached_model(&preset, &Arc::new(generate_level(&preset)), &mut cache);
        preset.layout.post_edits.cells.set(CellPos::new(30, 30), Some(false));
        let after = build_cached_model(&preset, &Arc::new(generate_level(&preset)), &mut cache);
        assert!(after.objects.len() >= 9);
        assert_eq!(count_rebuilt_meshes([&before, &after]), 1);
    }
}

proptest! {
    #![proptest_config(create_proptest_config(60))]

    #[test]
    fn cached_model_equals_uncached_model(
        preset in with_random_post_edits(prop_oneof![
            4 => any_preset_with_heights(20, "solid"),
            2 => any_preset_with_mesh(20, "solid"),
            2 => with_storeys(any_preset_with_heights(10, "solid")),
            2 => any_preset_with_mesh(16, "boxes"),
            1 => any_preset_with_heights(8, "organic"),
            1 => any_built_in_preset(),
        ]),
    ) {
        assert_cached_model_equals_uncached(preset);
    }
}

proptest! {
    #![proptest_config(create_proptest_config(300))]

    #[test]
    fn region_statistics_are_correct_after_post_edits(preset in with_random_post_edits(any_preset_with_rooms(24))) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (regions, entrances) = (level.regions(), count_entrances(&level));
        for (id, region) in regions.iter() {
            let cells = iter_cells(&level).filter(|&cell| regions.find_by_cell(level.grid(), cell) == Some(id));
            prop_assert_eq!(region.cell_count, cells.count());
            prop_assert_eq!(region.entrance_count, entrances.get(&id).copied().unwrap_or(0));
        }
    }
}
