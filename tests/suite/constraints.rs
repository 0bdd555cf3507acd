//! Tests painted constraints, which fix cells and walls before generation.

use anahori::config::MaskLayer;
use anahori::level::TileKind;
use anahori::params::Param;
use anahori::{CellPos, Warning};
use proptest::prelude::*;

use crate::oracle::FloorGraph;
use crate::support::{
    any_painted_preset, create_preset, create_proptest_config, generate_level, try_generate, with_settings,
};

proptest! {
    #![proptest_config(create_proptest_config(1500))]

    #[test]
    fn constraints_override_generators(preset in any_painted_preset(20)) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (floor_map, layout) = (FloorGraph::from_level(&level), &preset.layout);
        for (cell, is_floor) in layout.constraints.cells.iter().map(|(location, is_set)| (location.position, is_set)).filter(|(cell, _)| cell.x < layout.grid.width && cell.y < layout.grid.height) {
            assert_eq!(floor_map.contains_cell(cell), is_floor, "{cell}");
        }
        // A thin wall must match its painted constraint if both adjacent cells are floor.
        for (tile, is_open) in layout.constraints.walls.iter().map(|(location, is_set)| (location.position, is_set)).filter(|(tile, _)| level.metrics.pitch == 2 && tile.x % 2 != tile.y % 2) {
            let (x, y) = (tile.x as i32, tile.y as i32);
            if [-1, 1].iter().all(|side| level.grid().get_tile(x + side * (y % 2), y + side * (x % 2)) == TileKind::Floor) {
                assert_eq!(level.grid().get_tile(x, y) == TileKind::Floor, is_open, "{tile}");
            }
        }
        if level.component_count > 1 && layout.route.connect != anahori::config::ConnectMode::Off {
            assert!(level.warnings.iter().any(|warning| matches!(warning, Warning::Islands(_) | Warning::DisconnectedByConstraints { .. })));
        }
        assert_eq!(MaskLayer::from_value(&layout.constraints.cells.to_value()).unwrap(), layout.constraints.cells);
    }
}

#[test]
fn disconnecting_wall_constraint_warns_with_location() {
    let mut preset =
        create_preset(&["maze"], "grid.width=21 grid.height=21 route.start=0,0 route.goal=20,20");
    (0..21).for_each(|y| preset.layout.constraints.set_cell(CellPos::new(10, y), Some(false)));
    let level = generate_level(&preset);
    let [Warning::DisconnectedByConstraints { near, .. }, Warning::NoRoute] = &level.warnings[..] else {
        panic!("{:?}", level.warnings)
    };
    assert_eq!(near.x, 10);
    preset.layout.constraints.set_cell(*near, None);
    assert_eq!(generate_level(&preset).warnings, []);
}

#[test]
fn captured_area_is_unchanged_by_new_seed() {
    for (kind, walls) in [("walk", "thick"), ("walk", "thin"), ("maze", "thin"), ("maze", "thick")] {
        let mut preset = create_preset(&[kind], &format!("grid.walls={walls} grid.width=30 grid.height=30"));
        let before = generate_level(&preset);
        let is_in_area = |cell: CellPos| (5..18).contains(&cell.x) && (8..20).contains(&cell.y);
        (0..900)
            .map(|index| CellPos::new(index % 30, index / 30))
            .filter(|&cell| is_in_area(cell))
            .for_each(|cell| preset.layout.constraints.capture_cell(before.grid(), cell, is_in_area));
        let after = generate_level(&with_settings(preset, "seed=99"));
        let [anahori::TilePos { x: left, y: top }, anahori::TilePos { x: right, y: bottom }] =
            [CellPos::new(5, 8), CellPos::new(17, 19)].map(|cell| before.metrics.cell_to_tile(cell));
        assert!((top..=bottom).all(|y| {
            before
                .grid()
                .iter_row(y)
                .zip(after.grid().iter_row(y))
                .take(right + 1)
                .skip(left)
                .all(|(a, b)| a == b)
        }));
        assert_ne!(
            before.grid().iter_row(3).collect::<Vec<_>>(),
            after.grid().iter_row(3).collect::<Vec<_>>()
        );
    }
}

#[test]
fn sequentially_captured_areas_preserve_shared_walls() {
    let quadrants = [(0..6, 0..6), (6..12, 6..12), (6..12, 0..6), (0..6, 6..12)];
    let mut preset = create_preset(&["maze"], "grid.walls=thin grid.width=12 grid.height=12");
    let before = generate_level(&preset);
    for (columns, rows) in quadrants {
        let is_in_area = |cell: CellPos| columns.contains(&cell.x) && rows.contains(&cell.y);
        for cell in
            (0..144).map(|index| CellPos::new(index % 12, index / 12)).filter(|&cell| is_in_area(cell))
        {
            preset.layout.constraints.capture_cell(before.grid(), cell, is_in_area);
        }
    }
    assert_eq!(
        FloorGraph::from_level(&generate_level(&with_settings(preset, "seed=99"))).floor_tiles,
        FloorGraph::from_level(&before).floor_tiles
    );
}

#[test]
fn wall_constraint_changes_cave_only_locally() {
    let mut preset = create_preset(&["walk"], "seed=7 route.connect=off");
    let before = FloorGraph::from_level(&generate_level(&preset));
    (0..40).for_each(|x| preset.layout.constraints.set_cell(CellPos::new(x, 30), Some(false)));
    assert!(
        FloorGraph::from_level(&generate_level(&preset))
            .floor_tiles
            .symmetric_difference(&before.floor_tiles)
            .count()
            < 100
    );
}

#[test]
fn doorway_is_never_carved_through_wall_constraint() {
    let mut preset = create_preset(
        &["maze"],
        "grid.width=9 grid.height=21 shape.kind=circle route.doors=true route.ends=opposite",
    );
    for anahori::TilePos { x, y } in generate_level(&preset).grid().doorways() {
        preset.layout.constraints.set_cell(CellPos::new(x.max(1) as u32 - 1, y as u32 - 1), Some(false));
    }
    let floor_map = FloorGraph::from_level(&generate_level(&preset));
    let is_floor: Vec<_> = preset
        .layout
        .constraints
        .cells
        .iter()
        .map(|(location, _)| floor_map.contains_cell(location.position))
        .collect();
    assert_eq!(is_floor, [false; 2]);
}
