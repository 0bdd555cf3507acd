//! Property tests that a post-edit changes only the area that it covers.

use std::collections::{BTreeMap, HashSet};

use anahori::config::ConnectMode;
use anahori::internal::{Area, AreaTransform};
use anahori::level::{Flight, TileKind};
use anahori::scene::{Node, NodeKind};
use anahori::{CellLocation, CellPos, Direction, Level, Model, Preset, Progress, Warning};
use proptest::prelude::*;

use crate::oracle::ExportedLevel;
use crate::support::{
    any_preset_with_heights, any_preset_with_mesh, any_preset_with_rooms, build_model,
    create_proptest_config, export_json, list_locators, try_generate, with_settings, with_storeys,
};
use crate::terrain::{assert_valid_mesh, assert_walkable};

/// A tile's storey, column and row.
type StoreyTile = (u8, i32, i32);

prop_compose! {
    /// Adds random post-edits to `presets`: rectangles of floor or wall, and single wall tiles. Some extend
    /// outside the grid.
    pub fn with_random_post_edits(presets: impl Strategy<Value = Preset>)(
        mut preset in presets,
        strokes in prop::collection::vec((any::<[u8; 3]>(), 1..9_u32, 1..3_u32, any::<[bool; 2]>(), 0..5), 1..5),
    ) -> Preset {
        let (grid_settings, post_edits) = (&preset.layout.grid, &mut preset.layout.post_edits);
        for ([storey, x, y], length, width, [is_vertical, is_floor], layer) in strokes {
            let (storey, [x, y]) = (storey % grid_settings.storeys as u8, [x, y].map(u32::from));
            if layer == 0 {
                let tiles = anahori::level::GridMetrics::from_settings(grid_settings).tile_counts.map(|tiles| tiles as u32);
                let x = if is_vertical { 0 } else { x % tiles[0] };
                post_edits.walls.set(anahori::TileLocation::new(storey, [x as usize, (y % tiles[1]) as usize].into()), Some(is_floor));
                continue;
            }
            for (length_offset, width_offset) in (0..length).flat_map(|length_offset| (0..width).map(move |width_offset| (length_offset, width_offset))) {
                let [dx, dy] = if is_vertical { [width_offset, length_offset] } else { [length_offset, width_offset] };
                post_edits.cells.set(CellLocation::new(storey, CellPos::new(x % grid_settings.width + dx, y % grid_settings.height + dy)), Some(is_floor));
            }
        }
        preset
    }
}

pub fn any_built_in_preset() -> impl Strategy<Value = Preset> {
    let names = ["crypt", "crypt", "keep", "dungeon", "hedge-maze", "abyss", "labyrinth"];
    (prop::sample::select(names.to_vec()), 0..1000_u32)
        .prop_map(|(name, seed)| with_settings(Preset::open(name).unwrap(), &format!("seed={seed}")))
}

pub fn without_post_edits(preset: &Preset) -> Preset {
    let mut unedited = preset.clone();
    unedited.layout.post_edits = Default::default();
    unedited
}

fn collect_floor_tiles(level: &Level) -> HashSet<StoreyTile> {
    let [column_count, row_count] = level.metrics.tile_counts.map(|tiles| tiles as i32);
    let tiles = (0..level.storeys.len() as u8)
        .flat_map(|storey| (0..row_count).flat_map(move |y| (0..column_count).map(move |x| (storey, x, y))));
    tiles.filter(|&(storey, x, y)| level.storey(storey).grid.get_tile(x, y) == TileKind::Floor).collect()
}

fn to_storey_tile(level: &Level, location: CellLocation) -> StoreyTile {
    let anahori::TilePos { x, y } = level.metrics.cell_to_tile(location.position);
    (location.storey, x as i32, y as i32)
}

/// Returns all tiles within the Chebyshev distance `radius` of `tiles`.
fn dilate_tiles(tiles: impl IntoIterator<Item = StoreyTile>, radius: i32) -> HashSet<StoreyTile> {
    let iter_neighborhood = |(storey, x, y)| {
        (-radius..=radius).flat_map(move |dy| (-radius..=radius).map(move |dx| (storey, x + dx, y + dy)))
    };
    tiles.into_iter().flat_map(iter_neighborhood).collect()
}

/// Returns the cells reachable from Start. The player collects each reachable key and cannot climb ledges.
fn find_reachable_cells(level: &Level) -> HashSet<CellLocation> {
    let (mut reached, mut previous_count) = (HashSet::from([level.start]), 0);
    while previous_count < reached.len() {
        previous_count = reached.len();
        let is_locked =
            |lock: usize| !reached.contains(&level.markers[level.key_marker_indices[lock]].location());
        let doors = level.doors.iter().filter(|door| door.lock.is_some_and(is_locked));
        let locked_tiles: HashSet<_> = doors
            .flat_map(|door| {
                door.tiles.iter().map(|&anahori::TilePos { x, y }| (door.storey, x as i32, y as i32))
            })
            .collect();
        let mut stack: Vec<_> = reached.iter().copied().collect();
        while let Some(location) = stack.pop() {
            let (storey, x, y) = to_storey_tile(level, location);
            let is_open = |direction: &Direction| {
                level.storey(storey).grid.can_walk(location.position, *direction)
                    && !locked_tiles.contains(&(
                        storey,
                        x + direction.to_offset()[0],
                        y + direction.to_offset()[1],
                    ))
            };
            let neighbors = Direction::ALL
                .into_iter()
                .filter(is_open)
                .map(|direction| CellLocation::new(storey, location.position.to_adjacent(direction)));
            let links = level
                .stairwells
                .iter()
                .map(|stairwell| stairwell.get_storey_link())
                .filter(|link| link.contains(&location))
                .flatten();
            stack.extend(neighbors.chain(links).filter(|&next| reached.insert(next)).collect::<Vec<_>>());
        }
    }
    reached
}

pub fn is_fully_reachable(level: &Level) -> bool {
    find_reachable_cells(level).len() == level.measures().floor_cell_count
}

/// Returns the location and node of Start, Goal and each marker, keyed by node name.
pub fn collect_locators(preset: &Preset, level: &Level) -> BTreeMap<String, (CellLocation, Node)> {
    let locations =
        [level.start, level.goal].into_iter().chain(level.markers.iter().map(|marker| marker.location()));
    let model = Model::build_without_meshes(level, &preset.mesh, &Progress::default()).unwrap();
    let to_entry = |(location, node): (CellLocation, &Node)| {
        // The index of a marker changes when an earlier one is removed.
        let mut node = node.clone();
        if let NodeKind::Marker(marker) | NodeKind::Key { marker, .. } = &mut node.kind {
            marker.index = 0;
        }
        (node.name.clone(), (location, node))
    };
    locations.zip(list_locators(&model)).map(to_entry).collect()
}

fn assert_post_edits_are_local(preset: &Preset) {
    let Some((before, after)) = try_generate(&without_post_edits(preset)).zip(try_generate(preset)) else {
        return;
    };
    let (post_edits, wall_margin) = (&preset.layout.post_edits, before.metrics.pitch as i32 - 1);
    let mut covered = dilate_tiles(
        post_edits.cells.iter().map(|(location, _)| to_storey_tile(&before, location)),
        wall_margin,
    );
    covered.extend(dilate_tiles(
        post_edits
            .walls
            .iter()
            .map(|(location, _)| (location.storey, location.position.x as i32, location.position.y as i32)),
        wall_margin,
    ));
    let (old_floor, new_floor) = (collect_floor_tiles(&before), collect_floor_tiles(&after));
    let changed: HashSet<_> = old_floor.symmetric_difference(&new_floor).copied().collect();

    let [column_count, row_count] = before.metrics.cell_counts();
    for (location, is_floor) in post_edits
        .cells
        .iter()
        .filter(|(location, _)| location.position.x < column_count && location.position.y < row_count)
    {
        let has_stairwell_warning =
            after.warnings.iter().any(|warning| matches!(warning, Warning::EditOnStairwell { .. }));
        assert!(
            new_floor.contains(&to_storey_tile(&after, location)) == is_floor || has_stairwell_warning,
            "{location}"
        );
    }

    // Outside the edited area, the only changes are tunnels that reconnect the level, and doorways whose
    // floor was removed.
    let (mut unconnected_layout, _) = preset.resolve_layout();
    unconnected_layout.route.connect = ConnectMode::Off;
    let unconnected_level = unconnected_layout.apply_post_edits(&before, &Progress::default()).unwrap();
    let near_edit_tiles = dilate_tiles(covered.iter().copied(), 2);
    for storey_tile @ &(storey, x, y) in collect_floor_tiles(&unconnected_level)
        .symmetric_difference(&old_floor)
        .filter(|storey_tile| !covered.contains(storey_tile))
    {
        let was_doorway =
            before.storey(storey).grid.doorways().any(|tile| tile == [x as usize, y as usize].into());
        assert!(was_doorway && near_edit_tiles.contains(storey_tile), "{storey_tile:?}");
    }
    assert!(
        collect_floor_tiles(&unconnected_level).is_subset(&new_floor)
            && (!is_fully_reachable(&unconnected_level)
                || collect_floor_tiles(&unconnected_level) == new_floor)
    );
    let is_connectivity_warning = |warning: &Warning| {
        matches!(
            warning,
            Warning::DisconnectedByEdit { .. } | Warning::KeyUnreachable { .. } | Warning::NoRoute
        )
    };
    if is_fully_reachable(&before) && preset.layout.route.connect != ConnectMode::Off {
        assert!(
            is_fully_reachable(&after) || after.warnings.iter().any(is_connectivity_warning),
            "{:?}",
            after.warnings
        );
    }

    let affected = dilate_tiles(changed.iter().copied(), 1);
    let new_locators = collect_locators(preset, &after);
    for (name, (location, old)) in collect_locators(preset, &before) {
        let is_wall_mounted =
            before.markers.iter().any(|marker| marker.location() == location && marker.wall.is_some());
        if !(if is_wall_mounted { &affected } else { &changed }).contains(&to_storey_tile(&before, location))
        {
            let (new_location, new) = &new_locators[&name];
            assert!(*new_location == location && (new.kind.yaw() == old.kind.yaw()), "{name}");
        }
    }
    assert!(
        after.markers.len() <= before.markers.len()
            && after.key_marker_indices.len() == before.key_marker_indices.len()
    );

    let [old_model, new_model] = [&before, &after]
        .map(|level| Model::build_without_meshes(level, &preset.mesh, &Progress::default()).unwrap());
    let get_key_name = |model: &Model, door_index: usize| {
        model[model.doors[door_index]].kind.as_door().unwrap().key.map(|key| model[key].name.clone())
    };
    for (index, door) in before.doors.iter().enumerate() {
        if !door
            .tiles
            .iter()
            .any(|&anahori::TilePos { x, y }| covered.contains(&(door.storey, x as i32, y as i32)))
        {
            let name = &old_model[old_model.doors[index]].name;
            let new_index = new_model.doors.iter().position(|&id| new_model[id].name == *name).unwrap();
            assert_eq!(
                (&after.doors[new_index].tiles, get_key_name(&new_model, new_index)),
                (&door.tiles, get_key_name(&old_model, index))
            );
        }
    }
    let describe_room =
        |node: &Node| (node.name.clone(), node.kind.as_room().map(|room| (room.role.clone(), room.region)));
    for &room in &new_model.rooms {
        assert!(
            old_model
                .rooms
                .iter()
                .any(|&old| describe_room(&old_model[old]) == describe_room(&new_model[room]))
        );
    }

    assert_eq!(after.stairwells, before.stairwells);
    for &(index, x, y) in old_floor
        .intersection(&new_floor)
        .filter(|storey_tile| !affected.contains(storey_tile) && !covered.contains(storey_tile))
    {
        let ([old, new], tile) =
            ([&before, &after].map(|level| level.storey(index)), [x as usize, y as usize]);
        assert_eq!(
            old.regions().find_by_tile(&old.grid, tile.into()),
            new.regions().find_by_tile(&new.grid, tile.into())
        );
        if let Some((old, new)) = old.heights.as_ref().zip(new.heights.as_ref()) {
            let iter_flight_tiles = |flight: &Flight| {
                flight.iter_tiles().map(|anahori::TilePos { x, y }| (index, x as i32, y as i32))
            };
            let is_on_affected_flight = old.flights().iter().any(|flight| {
                dilate_tiles(iter_flight_tiles(flight), wall_margin).contains(&(index, x, y))
                    && !dilate_tiles(iter_flight_tiles(flight), 1 + wall_margin).is_disjoint(&changed)
            });
            let is_doorway = before.storey(index).grid.doorways().any(|doorway| doorway == tile.into());
            let is_unchanged = (old.get_floor_range(tile.into()), old.get_water_height(tile.into()))
                == (new.get_floor_range(tile.into()), new.get_water_height(tile.into()));
            assert!(is_unchanged || is_on_affected_flight || is_doorway, "{index} {tile:?}");
        }
    }
}

pub fn assert_valid_mesh_if_generated(preset: &Preset) {
    let Some(level) = try_generate(preset) else { return };
    let model = build_model(preset, &level);
    assert_valid_mesh(preset, &level, &model);
    let is_single_connected_storey = level.component_count == 1 && level.storeys.len() == 1;
    if is_single_connected_storey
        && level.heights().is_some()
        && preset.mesh.style == anahori::config::Style::Solid
    {
        assert_walkable(preset, &level, &model, f64::from(preset.layout.height.slope));
    }
}

prop_compose! {
    /// Adds a post-edit to `presets` that moves, rotates, mirrors or copies a random area.
    fn with_random_area_transform(presets: impl Strategy<Value = Preset>)(
        mut preset in presets,
        (corner, size, to) in (any::<[u8; 2]>(), [0..12_u32, 0..12_u32], any::<[u8; 2]>()),
        (turn_count, is_mirrored, is_copy) in (0..4_usize, any::<bool>(), any::<bool>()),
    ) -> Preset {
        if let Some(level) = try_generate(&preset) {
            let [column_count, row_count] = level.metrics.cell_counts();
            let min = CellPos::new(u32::from(corner[0]) % column_count, u32::from(corner[1]) % row_count);
            let max = CellPos::new((min.x + size[0]).min(column_count - 1), (min.y + size[1]).min(row_count - 1));
            let top_left = [i32::from(to[0]) % column_count as i32 - 1, i32::from(to[1]) % row_count as i32 - 1];
            let transform = AreaTransform { top_left, quarter_turns: turn_count, is_mirrored, is_copy };
            preset.layout.post_edits.transform_area([&level; 2], Area { storey: 0, corners: [min, max] }, transform);
        }
        preset
    }
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn post_edits_on_flat_levels_are_local(preset in with_random_post_edits(any_preset_with_rooms(20))) {
        assert_post_edits_are_local(&preset);
    }

    #[test]
    fn post_edits_on_terraces_are_local_and_keep_mesh_valid(preset in with_random_post_edits(any_preset_with_heights(16, "solid"))) {
        assert_post_edits_are_local(&preset);
        assert_valid_mesh_if_generated(&preset);
    }

    #[test]
    fn post_edits_on_built_in_presets_are_local(preset in with_random_post_edits(any_built_in_preset())) {
        assert_post_edits_are_local(&preset);
    }

    #[test]
    fn area_transform_keeps_mesh_valid_and_round_trips(preset in with_random_area_transform(any_preset_with_heights(16, "solid"))) {
        assert_valid_mesh_if_generated(&preset);
        prop_assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap().layout.post_edits, preset.layout.post_edits);
    }

    #[test]
    fn lock_bypass_is_reported(preset in with_random_post_edits((0..1000).prop_map(|seed| with_settings(Preset::open("dungeon").unwrap(), &format!("seed={seed} grid.width=30 grid.height=24 rooms.or_fewer=true locks.count=2 locks.or_fewer=true"))))) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let [old, new] = [&without_post_edits(&preset), &preset].map(|preset| ExportedLevel::from_json(&export_json(preset)));
        let locked_door_tiles: HashSet<_> = old.key_by_locked_tile.keys().collect();
        let has_bypass = old.keys.iter().any(|(key, _)| {
            let [before, after] = [&old, &new].map(|parsed_level| parsed_level.find_reachable_tiles(|other| other != key));
            after.iter().any(|tile| old.floor_tiles.contains(tile) && !before.contains(tile) && !locked_door_tiles.contains(tile))
        });
        let are_start_and_keys_unchanged = (old.start, &old.keys) == (new.start, &new.keys);
        let is_reported = level.warnings.iter().any(|warning| matches!(warning, Warning::LockBypassed { .. }));
        prop_assert!(is_reported || !has_bypass || !are_start_and_keys_unchanged);
    }

    #[test]
    fn locking_area_leaves_level_unchanged_and_preserves_area_for_new_seed(
        mut preset in any_preset_with_rooms(20),
        corners in any::<[[u8; 4]; 2]>(),
    ) {
        for corners in corners {
            let Some(level) = try_generate(&preset) else { return Ok(()) };
            let [column_count, row_count] = level.metrics.cell_counts();
            let [min, max] = [0, 2].map(|first| CellPos::new(u32::from(corners[first]) % column_count, u32::from(corners[first + 1]) % row_count));
            let area = Area { storey: 0, corners: [CellPos::new(min.x.min(max.x), min.y.min(max.y)), max] };
            let json = export_json(&preset);
            preset.layout.lock_cells(&level, area.iter_locations());
            prop_assert_eq!(export_json(&preset), json);

            preset.layout.seed = preset.layout.seed.wrapping_add(1);
            let Some(regenerated) = try_generate(&preset) else { return Ok(()) };
            prop_assert!(area.iter_locations().all(|location| regenerated.grid().is_floor_cell(location.position) == level.grid().is_floor_cell(location.position)));
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(40))]

    #[test]
    fn post_edits_on_multiple_storeys_are_local_and_keep_mesh_valid(preset in with_random_post_edits(with_storeys(any_preset_with_heights(10, "solid")))) {
        assert_post_edits_are_local(&preset);
        assert_valid_mesh_if_generated(&preset);
    }

    #[test]
    fn post_edits_on_organic_levels_are_local_and_keep_mesh_valid(mut preset in with_random_post_edits(prop_oneof![any_preset_with_heights(8, "organic"), any_preset_with_mesh(8, "organic")])) {
        preset.mesh.detail = preset.mesh.detail.min(2);
        assert_post_edits_are_local(&preset);
        assert_valid_mesh_if_generated(&preset);
    }
}
