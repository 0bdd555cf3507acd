//! Tests that water and lava cover the expected floor and leave the route walkable.

use anahori::level::TileKind;
use anahori::scene::{NodeKind, Primitive, Surface};
use anahori::{CellPos, Model, Warning};
use glam::{Vec3, Vec3Swizzles};

use crate::level_fixtures::{build_level_and_model, create_two_room_preset, open_preset};
use crate::support::{generate_level, with_settings};

fn get_liquid_primitive(model: &Model) -> &Primitive {
    &model.mesh_nodes().find(|(node, _)| matches!(node.kind, NodeKind::Liquid(_))).unwrap().1.primitives[0]
}

#[test]
fn goal_in_lava_pit_gets_causeway_and_markers_avoid_lava() {
    let mut preset = create_two_room_preset(
        "route.goal=25,5 Hall.middle=pit Hall.middle_height=2 Hall.flooded=true water.kind=lava",
    );
    preset.layout.markers.push(anahori::config::MarkerSet { name: "Coin".into(), rule: Default::default() });
    let preset = with_settings(preset, "Coin.role=Hall Coin.count=200 Coin.spacing=0 Coin.or_fewer=true");
    let (level, model) = build_level_and_model(&preset);
    assert!(
        level.warnings.is_empty()
            && level.route.iter().all(|location| level.get_floor_height(location.position) == 0.0)
    );
    assert!(
        level.markers.len() > 90
            && level.markers.iter().all(|marker| level.get_floor_height(marker.cell) == 0.0)
    );
    let water = get_liquid_primitive(&model);
    assert!(
        model[water.material].name == "Lava"
            && water.triangles().flatten().all(|corner| (corner.y + 0.3).abs() < 0.01)
    );
}

#[test]
fn center_feature_height_is_relative_to_rim_and_water_is_contained() {
    let mut full_height_count = 0;
    for seed in 0..300 {
        let level = generate_level(&open_preset("crypt", &format!("seed={seed} height.descent=9")));
        let heights = level.heights().unwrap();
        for (id, room) in level.regions().iter_rooms() {
            let requested_offset = match level.get_role_name(room) {
                Some("Boss") => 1.0,
                Some("Hall" | "Cistern") => -1.4,
                _ => continue,
            };
            let center = level.metrics.cell_to_tile(room.center);
            let rim = heights.get_room_heights(center).unwrap().floor.unwrap();
            let fraction = (heights.get_floor_height(center) - rim) / requested_offset;
            assert!(
                (-0.001..1.001).contains(&fraction),
                "seed {seed}, {:?}: {fraction}",
                level.get_role_name(room)
            );
            full_height_count += usize::from(fraction > 0.999);
            for tile @ anahori::TilePos { x, y } in level
                .regions()
                .list_tiles(level.grid(), id)
                .into_iter()
                .filter(|&tile| heights.get_water_height(tile).is_some())
            {
                let surface = heights.get_water_height(tile).unwrap();
                let is_water_contained = |next: [usize; 2]| {
                    let is_wall = level.grid().get_tile(next[0] as i32, next[1] as i32) == TileKind::Wall;
                    is_wall
                        || heights.get_water_height(next.into()) == Some(surface)
                        || heights.get_floor_range(next.into())[0] >= surface
                };
                assert!(
                    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].into_iter().all(is_water_contained),
                    "seed {seed} at {tile:?}"
                );
            }
        }
    }
    assert!(full_height_count > 600, "{full_height_count}");
}

#[test]
fn center_marker_in_lava_pit_gets_island() {
    let mut preset = create_two_room_preset("Hall.middle=pit Hall.flooded=true water.kind=lava");
    preset.layout.markers.push(anahori::config::MarkerSet { name: "Idol".into(), rule: Default::default() });
    let level = generate_level(&with_settings(
        preset,
        "Idol.role=Hall Idol.place=center Idol.count=1 Idol.or_fewer=true",
    ));
    assert_eq!(
        (level.markers[0].cell, level.get_floor_height(level.markers[0].cell)),
        (CellPos::new(25, 5), 0.0)
    );
    assert_eq!(level.get_floor_height(CellPos::new(25, 3)), -1.0);
}

#[test]
fn water_covers_submerged_floor_and_is_lowered_for_route() {
    for name in ["cave", "maze", "cavern"] {
        let preset = open_preset(
            name,
            "height.rolling=3 water.flood=true water.level=1.2 water.wade=0.3 mesh.shell_thickness=1",
        );
        let (level, model) = build_level_and_model(&preset);
        let [Warning::WaterLowered { centimeters }] = level.warnings[..] else {
            panic!("{:?}", level.warnings)
        };
        let surface = 1.2 - f64::from(centimeters) / 100.0;
        let max_depth = level
            .route
            .iter()
            .map(|location| surface - level.get_floor_height(location.position))
            .fold(f64::MIN, f64::max);
        assert!((0.24..=0.301).contains(&max_depth), "{name}: {max_depth}");

        let quads = get_liquid_primitive(&model).vertices.as_chunks::<6>().0;
        let faces: Vec<_> = quads.iter().map(|quad| quad.map(|vertex| vertex.position)).collect();
        let count_covering_quads = |point: Vec3| {
            faces
                .iter()
                .filter(|face| point.xz().cmpge(face[0].xz()).all() && point.xz().cmplt(face[2].xz()).all())
                .count()
        };
        let floors = model
            .primitives()
            .filter(|primitive| primitive.surface == Some(Surface::Floor))
            .flat_map(|primitive| primitive.triangles());
        for [a, b, c] in floors.filter(|&[a, b, c]| (b - a).cross(c - a).y > 0.0) {
            let centroid = (a + b + c) / 3.0;
            assert!(
                f64::from(centroid.y) > surface - 0.01 || count_covering_quads(centroid) == 1,
                "{name}: submerged point {centroid} is not covered by exactly one water quad"
            );
        }
        assert!(faces.as_flattened().iter().all(|corner| (f64::from(corner.y) - surface).abs() < 0.01));
    }
}
