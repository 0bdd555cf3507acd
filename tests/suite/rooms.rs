//! Tests regions, the `rooms` step and connecting tunnels.

use std::collections::{BTreeSet, HashSet};

use anahori::level::RegionKind;
use anahori::{CellPos, Preset};
use proptest::prelude::*;

use crate::oracle::{ExportedLevel, FloorGraph, TileCoord, list_adjacent_tiles};
use crate::support::{
    any_preset_with_rooms, create_preset, create_proptest_config, export_json, generate_level, try_generate,
    with_settings,
};

fn generate_parsed_level(kinds: &[&str], settings: &str) -> ExportedLevel {
    ExportedLevel::from_json(&export_json(&create_preset(kinds, settings)))
}

/// Returns the floor tiles that belong to no room.
fn find_passage_tiles(parsed_level: &ExportedLevel) -> HashSet<TileCoord> {
    parsed_level
        .floor_tiles
        .iter()
        .copied()
        .filter(|tile| !parsed_level.rooms.iter().any(|room| room.tiles.contains(tile)))
        .collect()
}

/// Returns whether some `side` × `side` square of tiles in `floor` contains tile `(x, y)`.
fn is_in_square(floor: &HashSet<TileCoord>, (x, y): TileCoord, side: i32) -> bool {
    let iter_square_tiles =
        |left: i32, top: i32| (0..side * side).map(move |index| (left + index % side, top + index / side));
    iter_square_tiles(x + 1 - side, y + 1 - side)
        .any(|(left, top)| iter_square_tiles(left, top).all(|tile| floor.contains(&tile)))
}

proptest! {
    #![proptest_config(create_proptest_config(1000))]

    #[test]
    fn regions_partition_floor_and_each_is_connected(preset in any_preset_with_rooms(24)) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (floor_map, regions, mut visited) = (FloorGraph::from_level(&level), level.regions(), HashSet::new());
        for (id, region) in regions.iter() {
            let tiles = regions.list_tiles(level.grid(), id).into_iter().map(|anahori::TilePos { x, y }| (x as i32, y as i32));
            let region_map = FloorGraph::from_tiles(tiles);
            assert!(region_map.count_components() == 1 && region_map.floor_tiles.iter().all(|&tile| floor_map.floor_tiles.contains(&tile) && visited.insert(tile)));
            assert_eq!(floor_map.iter_cell_tiles().filter(|tile| region_map.floor_tiles.contains(tile)).count(), region.cell_count);
            assert!(region_map.floor_tiles.contains(&floor_map.cell_to_tile(region.center)));
            assert!(region.is_room() || region.role.is_none());
        }
        assert_eq!(floor_map.iter_cell_tiles().filter(|tile| visited.contains(tile)).count(), level.measures().floor_cell_count);
    }
}

#[test]
fn each_carved_room_is_a_region_and_branch_count_matches_leaf_count() {
    for seed in 0..100 {
        let level = generate_level(&with_settings(
            Preset::open("dungeon").unwrap(),
            &format!("seed={seed} rooms.loops=0"),
        ));
        let carved_count =
            level.regions().iter_rooms().filter(|(_, room)| room.kind == RegionKind::Room).count();
        assert_eq!((carved_count, level.measures().room_count), (16, 16), "seed {seed}");

        // A path graph has two leaf nodes, and each branch of a tree adds one.
        let tree =
            create_preset(&["rooms"], &format!("seed={seed} rooms.count=16 rooms.loops=0 rooms.tidy=true"));
        let (parsed_level, measures) =
            (ExportedLevel::from_json(&export_json(&tree)), generate_level(&tree).measures());
        let leaf_count =
            parsed_level.rooms.iter().filter(|room| parsed_level.count_entrances(room) == 1).count();
        assert_eq!(measures.branch_count + 2, leaf_count + 2 * measures.loops, "seed {seed}");
    }
}

#[test]
fn maze_branch_count_equals_extra_junction_exits() {
    for settings in ["grid.walls=thin braid.share=0", "grid.width=31 grid.height=31 maze.algorithm=prim"] {
        let level = generate_level(&create_preset(&["maze", "braid"], settings));
        let floor_map = FloorGraph::from_level(&level);
        let extra_exit_count: usize =
            floor_map.iter_cell_tiles().map(|cell| floor_map.count_neighbors(cell).saturating_sub(2)).sum();
        assert_eq!((level.measures().branch_count, level.measures().room_count), (extra_exit_count, 0));
    }
}

#[test]
fn dumbbell_ends_are_chambers_unless_constraints_override() {
    let mut dumbbell = create_preset(&[], "grid.width=30 grid.height=9");
    for cell in (0..270).map(|index| CellPos::new(index % 30, index / 30)) {
        let is_floor = cell.y == 4
            || [4, 25].iter().any(|&x| cell.x.abs_diff(x).pow(2) + cell.y.abs_diff(4).pow(2) <= 18);
        dumbbell.layout.constraints.set_cell(cell, Some(is_floor));
    }
    let list_rooms = |preset: &Preset| -> Vec<_> {
        generate_level(preset)
            .regions()
            .iter_rooms()
            .map(|(_, room)| (room.kind, room.center, room.entrance_count))
            .collect()
    };
    let [left, right] = [4, 25].map(|x| (RegionKind::Chamber, CellPos::new(x, 4), 1));
    assert_eq!(list_rooms(&dumbbell), [left, right]);
    assert_eq!(list_rooms(&with_settings(dumbbell.clone(), "regions.chamber_size=8")), []);
    assert_eq!(list_rooms(&with_settings(dumbbell.clone(), "regions.chambers=false")), []);

    (0..81).for_each(|index| {
        dumbbell.layout.constraints.rooms.set(CellPos::new(index % 9, index / 9), Some(false))
    });
    (14..17).for_each(|x| dumbbell.layout.constraints.rooms.set(CellPos::new(x, 4), Some(true)));
    assert_eq!(list_rooms(&dumbbell), [right, (RegionKind::Room, CellPos::new(15, 4), 2)]);
}

/// Returns the floor cells of a level that is one room of `shape`, and that room's width and height.
///
/// The cells are relative to the room's top left corner.
fn generate_room_cells(shape: &str, settings: &str) -> (BTreeSet<TileCoord>, [i32; 2]) {
    let level =
        generate_level(&create_preset(&["rooms"], &format!("rooms.count=1 rooms.shapes={shape} {settings}")));
    let floor = FloorGraph::from_level(&level).floor_tiles;
    let (columns, rows): (BTreeSet<_>, BTreeSet<_>) = floor.iter().copied().unzip();
    let (left, top) = (columns.first().unwrap(), rows.first().unwrap());
    (floor.iter().map(|(x, y)| (x - left, y - top)).collect(), [columns.len() as i32, rows.len() as i32])
}

/// Returns the cells of a `width` × `height` rectangle for which `contains` returns `true`. `contains`
/// receives the offset from the rectangle's center to the cell's center, in cells.
fn rasterize_shape([width, height]: [i32; 2], contains: impl Fn(f64, f64) -> bool) -> BTreeSet<TileCoord> {
    let to_offset = |index: i32, size: i32| f64::from(index) + 0.5 - f64::from(size) / 2.0;
    let cells = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
    cells.filter(|&(x, y)| contains(to_offset(x, width), to_offset(y, height))).collect()
}

/// Rasterizes the ellipse inscribed in `size`: the points whose distances to the two foci sum to at most the
/// major axis.
fn rasterize_ellipse(size: [i32; 2]) -> BTreeSet<TileCoord> {
    let [a, b] = size.map(|side| f64::from(side) / 2.0);
    let [focus_x, focus_y] = [a * a - b * b, b * b - a * a].map(|square| square.max(0.0).sqrt());
    rasterize_shape(size, |x, y| {
        (x - focus_x).hypot(y - focus_y) + (x + focus_x).hypot(y + focus_y) <= 2.0 * a.max(b) + 1e-9
    })
}

/// Rasterizes a rectangle of `size` with a right isosceles triangle removed from each corner. `leg` is the
/// triangle's leg length in cells.
fn rasterize_octagon(size: [i32; 2], leg: f64) -> BTreeSet<TileCoord> {
    let [a, b] = size.map(|side| f64::from(side) / 2.0);
    rasterize_shape(size, |x, y| x.abs() + y.abs() < a + b - leg)
}

#[test]
fn round_rooms_are_ellipses_and_octagon_rooms_are_near_regular() {
    let squares = (5..=40).map(|side| format!("rooms.min_size={side} rooms.max_size={side}"));
    let rectangles = (0..60).map(|seed| format!("seed={seed} rooms.min_size=9 rooms.max_size=24"));
    let (mut different_count, mut oblong_count) = (0, 0);
    for settings in squares.chain(rectangles) {
        let (round, round_size) = generate_room_cells("round", &settings);
        assert_eq!(round, rasterize_ellipse(round_size), "{settings}");

        // For a regular octagon, the legs of the removed corner triangles are 1 - 1/√2 of its width. The
        // generator rounds this to whole cells.
        let (octagon, size) = generate_room_cells("octagon", &settings);
        let regular_leg = f64::from(size[0].min(size[1])) * (1.0 - std::f64::consts::FRAC_1_SQRT_2);
        let candidates = [regular_leg.floor(), regular_leg.ceil()].map(|leg| rasterize_octagon(size, leg));
        assert!(candidates.contains(&octagon), "{settings}");

        assert_eq!(size, generate_room_cells("rectangle", &settings).1, "{settings}");
        assert_eq!(size, round_size, "{settings}");
        different_count += usize::from(!candidates.contains(&round));
        oblong_count += usize::from(size[0] != size[1]);
    }
    assert!(different_count > 60 && oblong_count > 30, "{different_count} differ, {oblong_count} oblong");
}

#[test]
fn room_shapes_match_expected_outlines() {
    let render_shape = |shape: &str| {
        let room_settings = "grid.width=7 grid.height=7 rooms.count=1 rooms.min_size=7 rooms.max_size=7";
        let floor_map = FloorGraph::from_level(&generate_level(&create_preset(
            &["rooms"],
            &format!("{room_settings} rooms.shapes={shape}"),
        )));
        let render_row = |y: u32| {
            (0..7)
                .map(|x| if floor_map.contains_cell(CellPos::new(x, y)) { '.' } else { '#' })
                .collect::<String>()
        };
        (0..7).map(render_row).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(render_shape("cross"), "##...## ##...## ....... ....... ....... ##...## ##...##");
    assert_eq!(render_shape("hall"), "....... .#.#.#. ....... ....... ....... .#.#.#. .......");
    assert_eq!(render_shape("l").matches('#').count(), 9);
}

#[test]
fn corridors_have_requested_width_throughout() {
    for (seed, width) in (0..90).zip([1, 2, 3].into_iter().cycle()) {
        let room_settings = format!(
            "rooms.count=9 rooms.min_size=5 rooms.tidy={} rooms.corridor_width={width}",
            seed % 2 == 0
        );
        let parsed_level = generate_parsed_level(&["rooms"], &format!("seed={seed} {room_settings}"));
        assert_eq!(
            (
                parsed_level.rooms.len(),
                FloorGraph::from_tiles(parsed_level.floor_tiles.clone()).count_components()
            ),
            (9, 1),
            "seed {seed}"
        );
        assert!(
            find_passage_tiles(&parsed_level).iter().all(|&tile| is_in_square(
                &parsed_level.floor_tiles,
                tile,
                width
            )),
            "seed {seed}"
        );
    }
}

#[test]
fn tidy_corridors_avoid_room_corners_and_walls() {
    for (seed, width) in (0..300).zip([1, 2, 3].into_iter().cycle()) {
        let parsed_level = generate_parsed_level(
            &["rooms"],
            &format!(
                "seed={seed} rooms.min_size=5 rooms.loops=0.4 rooms.tidy=true rooms.corridor_width={width}"
            ),
        );
        for room in &parsed_level.rooms {
            let is_opening =
                |tile: &TileCoord| parsed_level.floor_tiles.contains(tile) && !room.tiles.contains(tile);
            let is_corner = |tile: &&TileCoord| {
                list_adjacent_tiles(**tile).iter().filter(|next| room.tiles.contains(next)).count() == 2
            };
            assert!(
                !room
                    .tiles
                    .iter()
                    .filter(is_corner)
                    .flat_map(|&tile| list_adjacent_tiles(tile))
                    .any(|tile| is_opening(&tile)),
                "seed {seed}"
            );
            let openings = FloorGraph::from_tiles(
                room.tiles.iter().flat_map(|&tile| list_adjacent_tiles(tile)).filter(is_opening),
            );
            assert!(
                openings.floor_tiles.iter().all(|&tile| openings.compute_distances(tile).len() == width),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn keep_apart_separates_rooms_of_different_steps() {
    for seed in 0..100 {
        let separation_settings =
            "rooms.corridors=false rooms2.corridors=false rooms2.keep_apart=true rooms2.gap=3 rooms.gap=3";
        let parsed_level = generate_parsed_level(
            &["rooms", "rooms"],
            &format!("seed={seed} rooms.count=6 rooms2.count=6 route.connect=off {separation_settings}"),
        );
        assert_eq!(parsed_level.rooms.len(), 12);
        for (room, other) in parsed_level
            .rooms
            .iter()
            .enumerate()
            .flat_map(|(index, room)| parsed_level.rooms[..index].iter().map(move |other| (room, other)))
        {
            assert!(
                room.tiles
                    .iter()
                    .all(|a| other.tiles.iter().all(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) > 3))
            );
        }
    }
}

#[test]
fn tunnel_settings_vary_path_and_width() {
    for seed in 0..30 {
        // Returns the number of rows that a tunnel between two isolated cells spans, and the set of its
        // widths.
        let measure_tunnel = |settings: &str| {
            let grid_settings =
                format!("seed={seed} grid.width=70 grid.height=41 route.start=2,20 route.goal=67,20");
            let floor_map = FloorGraph::from_level(&generate_level(&create_preset(
                &[],
                &format!("{grid_settings} {settings}"),
            )));
            assert_eq!(floor_map.count_components(), 1);
            let measure_width = |x: i32| floor_map.floor_tiles.iter().filter(|tile| tile.0 == x).count();
            (
                floor_map.floor_tiles.iter().map(|tile| tile.1).collect::<BTreeSet<_>>().len(),
                (10..60).map(measure_width).collect::<BTreeSet<_>>(),
            )
        };
        assert_eq!(measure_tunnel(""), (1, [1].into()));
        assert_eq!(measure_tunnel("route.tunnel_width=3"), (3, [3].into()));
        assert!(measure_tunnel("route.tunnel_wander=1").0 >= 4, "seed {seed}");
        let widths = measure_tunnel("route.tunnel_width=2 route.tunnel_swell=3").1;
        assert!(
            widths.len() > 1 && widths.iter().all(|width| (2..=5).contains(width)),
            "seed {seed}: {widths:?}"
        );
    }
}
