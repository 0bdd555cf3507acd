//! Tests that levels with arbitrary heights have valid shells and fully walkable floors.

use anahori::level::{HeightMap, TileKind};
use anahori::{CellPos, Direction, Level, Model, Preset, Progress};
use glam::IVec2;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::oracle::{
    TriangleList, VerticalRaycaster, assert_locators_on_surface, assert_valid_lightmaps,
    compute_stretched_fraction,
};
use crate::support::{
    any_preset_with_heights, any_preset_with_mesh, build_model, create_preset, create_proptest_config,
    generate_level, try_generate, with_settings,
};

fn to_tile_position(level: &Level, cell: CellPos) -> IVec2 {
    level.metrics.cell_to_tile(cell).to_array().map(|coordinate| coordinate as i32).into()
}

fn list_floor_cells(preset: &Preset, level: &Level) -> Vec<CellPos> {
    let grid_settings = &preset.layout.grid;
    let cells =
        (0..grid_settings.height).flat_map(|y| (0..grid_settings.width).map(move |x| CellPos::new(x, y)));
    cells.filter(|&cell| level.grid().is_floor_cell(cell)).collect()
}

/// Asserts that `model` is closed, has no self-intersections and has valid UVs and locators. Returns its
/// triangles.
pub fn assert_valid_mesh(preset: &Preset, level: &Level, model: &Model) -> TriangleList {
    let soup = TriangleList::from_model(model);
    soup.assert_closed();
    soup.assert_no_self_intersection(level.metrics.tile_spacing());
    assert!(
        soup.compute_volume() > 0.0 && compute_stretched_fraction(model) < 0.001,
        "{}",
        compute_stretched_fraction(model)
    );
    assert_locators_on_surface(level, model, &soup, 2e-3);
    if preset.mesh.lightmap {
        assert_valid_lightmaps(model);
    }
    soup
}

/// Asserts that all floor connected to Start in the grid is walkable in `model` at slopes up to
/// `max_slope_degrees`, and that every move that the grid allows is possible on the mesh.
pub fn assert_walkable(preset: &Preset, level: &Level, model: &Model, max_slope_degrees: f64) {
    let raycaster = VerticalRaycaster::new(preset, level, model, max_slope_degrees);
    let walkable_tiles = raycaster.find_reachable_tiles(|from, to| raycaster.can_walk(from, to));
    let connected_tiles = raycaster.find_reachable_tiles(|_, _| true);
    for cell in list_floor_cells(preset, level) {
        let tile = to_tile_position(level, cell);
        assert_eq!(walkable_tiles.contains(&tile), connected_tiles.contains(&tile), "cell {cell}");
        for direction in
            Direction::ALL.into_iter().filter(|&direction| level.grid().can_walk(cell, direction))
        {
            assert!(
                raycaster.can_walk(tile, tile + IVec2::from(direction.to_offset())),
                "{direction:?} from {cell}"
            );
        }
    }
    for anahori::TilePos { x, y } in level.grid().doorways() {
        let tile = IVec2::new(x as i32, y as i32);
        assert_eq!(walkable_tiles.contains(&tile), connected_tiles.contains(&tile), "doorway {tile}");
    }
    for pair in level.route.windows(2) {
        assert!(
            Direction::ALL
                .iter()
                .any(|&direction| pair[0].position.to_adjacent(direction) == pair[1].position
                    && level.grid().can_walk(pair[0].position, direction))
        );
    }
}

/// Returns a copy of `level` with floor heights from `get_floor_height` and no stairs. Such a level is harder
/// to mesh than any walkable level.
fn with_floor_heights(level: &Level, get_floor_height: impl Fn([usize; 2]) -> f64) -> Level {
    let mut level = level.clone();
    level.storeys[0].heights = Some(
        HeightMap::from_floors(&level, |tile| get_floor_height(tile.to_array()), &Progress::default())
            .unwrap(),
    );
    level
}

#[test]
#[ignore = "meshes a quarter of a million levels"]
fn every_3x3_grid_with_three_heights_is_one_closed_solid() {
    let empty_preset = create_preset(
        &[],
        "grid.width=3 grid.height=3 route.connect=off mesh.lightmap=false mesh.wall_height=2.5",
    );
    (1..512_u32).into_par_iter().for_each(|floor_mask| {
        let mut roofless_preset = empty_preset.clone();
        (0..9).for_each(|bit| {
            roofless_preset
                .layout
                .constraints
                .cells
                .set(CellPos::new(bit % 3, bit / 3), Some(floor_mask >> bit & 1 == 1))
        });
        let presets = [
            with_settings(roofless_preset.clone(), "mesh.ceiling=true mesh.shell_thickness=1"),
            roofless_preset,
        ];
        let flat = generate_level(&presets[0]);
        for height_digits in 0..3_u32.pow(floor_mask.count_ones()) {
            let count_preceding_cells =
                |[x, y]: [usize; 2]| (floor_mask & ((1 << (3 * y + x - 4)) - 1)).count_ones();
            // The highest floor is above the ceiling of the lowest cell.
            let level = with_floor_heights(&flat, |tile| {
                [0.0, 1.0, 4.0][(height_digits / 3_u32.pow(count_preceding_cells(tile)) % 3) as usize]
            });
            let soup = TriangleList::from_model(&build_model(&presets[height_digits as usize % 2], &level));
            soup.assert_closed();
            soup.assert_no_self_intersection(100.0);
        }
    });
}

proptest! {
    #![proptest_config(create_proptest_config(250))]

    #[test]
    fn arbitrary_floor_heights_form_one_closed_solid(
        mut preset in any_preset_with_mesh(9, "solid"),
        floors in prop::collection::vec(0..4, 400),
        is_trimmed in any::<bool>(),
    ) {
        let Some(mut flat) = try_generate(&preset) else { return Ok(()) };
        flat.markers.retain(|marker| marker.offset == [0.0; 2] && marker.wall.is_none());
        (flat.key_marker_indices, flat.doors) = Default::default();
        preset.mesh.shell_thickness = f64::from(is_trimmed) / 10.0;
        let get_floor_height = |[x, y]: [usize; 2]| 1.5 * f64::from(floors[y * 20 + x]);
        let level = with_floor_heights(&flat, get_floor_height);
        let model = build_model(&preset, &level);
        assert_valid_mesh(&preset, &level, &model);

        let raycaster = VerticalRaycaster::new(&preset, &level, &model, 0.0);
        for tile in list_floor_cells(&preset, &level).into_iter().map(|cell| level.metrics.cell_to_tile(cell)) {
            let heights = raycaster.raycast_tile(tile.to_array());
            assert_eq!(heights.len(), if preset.mesh.ceiling { 4 } else { 2 });
            assert!((heights[1] - get_floor_height(tile.to_array())).abs() < 1e-4);
        }
    }

    #[test]
    fn terraces_have_valid_walkable_mesh(preset in any_preset_with_heights(18, "solid")) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let model = build_model(&preset, &level);
        assert_valid_mesh(&preset, &level, &model);
        assert_walkable(&preset, &level, &model, preset.layout.height.slope.into());
    }

    #[test]
    fn heights_preserve_tiles_and_doors_and_leave_stairs_unobstructed(preset in any_preset_with_heights(30, "solid")) {
        let mut flat = preset.clone();
        (flat.layout.height, flat.layout.water, flat.layout.constraints.heights) = Default::default();
        for role in &mut flat.layout.roles {
            (role.rule.floor, role.rule.ceiling, role.rule.middle) = (0.0, 0.0, anahori::config::CenterFeature::Flat);
        }
        let Some(flat) = try_generate(&flat) else { return Ok(()) };
        let level = generate_level(&preset);
        assert!((0..level.grid().row_count()).all(|y| level.grid().iter_row(y).eq(flat.grid().iter_row(y))));
        assert_eq!((&level.doors, level.start, level.goal), (&flat.doors, flat.start, flat.goal));
        assert_eq!(level.route.is_empty(), flat.route.is_empty());

        let heights = level.heights().unwrap();
        for door in &level.doors {
            for &anahori::TilePos { x, y } in &door.tiles {
                for side in [-1, 0, 1] {
                    let [dx, dy] = door.facing.to_offset().map(|coordinate| (coordinate * side) as isize);
                    let tile = [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)];
                    let is_level = heights.get_flight(tile.into()).is_none() && heights.get_floor_height(tile.into()) == heights.get_floor_height(door.tiles[0]);
                    assert!(is_level || level.grid().get_tile(tile[0] as i32, tile[1] as i32) == TileKind::Wall, "{door:?}");
                }
            }
        }
        for flight in heights.flights() {
            assert!(flight.heights[0] < flight.heights[1]);
            for anahori::TilePos { x, y } in flight.iter_tiles().filter(|&anahori::TilePos { x, y }| level.grid().get_tile(x as i32, y as i32) == TileKind::Floor) {
                for (direction, height) in [(flight.up.opposite(), flight.heights[0]), (flight.up, flight.heights[1])] {
                    let next = [x.wrapping_add_signed(direction.to_offset()[0] as isize), y.wrapping_add_signed(direction.to_offset()[1] as isize)];
                    let is_floor = level.grid().get_tile(next[0] as i32, next[1] as i32) == TileKind::Floor;
                    let is_landing = heights.get_flight(next.into()).is_none() && heights.get_floor_height(next.into()) == height;
                    assert!(!is_floor || heights.get_flight(next.into()) == Some(flight) || is_landing, "{flight:?}");
                }
            }
        }
        let wade = if preset.layout.water.kind == anahori::config::Liquid::Water { preset.layout.water.wade } else { 0.0 };
        for tile in level.route.iter().map(|location| level.metrics.cell_to_tile(location.position)) {
            assert!(heights.get_water_height(tile).is_none_or(|surface| surface - heights.get_floor_height(tile) <= wade + 0.006));
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(120))]

    #[test]
    fn slopes_have_valid_walkable_mesh(preset in any_preset_with_heights(7, "organic")) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        assert_valid_mesh(&preset, &level, &build_model(&preset, &level));
        if level.metrics.cell_size < 0.8 {
            return Ok(()); // No character fits, and the floor consists of sliver triangles.
        }
        // The slope limit applies to the base terrain. Roughness adds displacement, and thin triangles add a
        // few degrees.
        let smooth = with_settings(preset, "mesh.roughness=0");
        assert_walkable(&smooth, &level, &build_model(&smooth, &level), f64::from(smooth.layout.height.slope) + 4.0);
    }
}

#[test]
fn built_in_presets_with_heights_are_walkable() {
    (0..12).into_par_iter().for_each(|seed| {
        for (name, settings) in [
            ("crypt", ""),
            ("abyss", "mesh.detail=1"),
            ("maze", "height.descent=9"),
            ("cave", "height.descent=6 height.rolling=2"),
        ] {
            let preset = with_settings(Preset::open(name).unwrap(), &format!("seed={seed} {settings}"));
            let level = generate_level(&preset);
            assert_walkable(&preset, &level, &build_model(&preset, &level), 35.0);
        }
    });
}
