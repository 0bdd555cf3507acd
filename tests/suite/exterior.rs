//! Tests the exterior of a level: the outer walls limited by `mesh.shell_thickness`, the roof and the
//! surrounding ground.

use anahori::level::TileKind;
use glam::DVec2;

use crate::cli_fixture::CliFixture;
use crate::level_fixtures::{build_level_and_model, collect_triangles, open_preset};
use crate::oracle::VerticalRaycaster;

use crate::support::list_details;

#[test]
fn trimmed_shell_keeps_only_tiles_near_floor() {
    for (name, thickness, radius) in [("dungeon", 2.0, 1), ("dungeon", 2.1, 2), ("cavern", 3.0, 2)] {
        let preset = open_preset(name, &format!("mesh.ceiling=true mesh.shell_thickness={thickness}"));
        let (level, model) = build_level_and_model(&preset);
        let (raycaster, grid) = (VerticalRaycaster::new(&preset, &level, &model, 0.0), level.grid());
        let mut trimmed_count = 0;
        for [x, y] in
            (0..grid.row_count() as i32).flat_map(|y| (0..grid.column_count() as i32).map(move |x| [x, y]))
        {
            let has_floor_within = |radius: i32| {
                (-radius..=radius)
                    .any(|dy| (-radius..=radius).any(|dx| grid.get_tile(x + dx, y + dy) == TileKind::Floor))
            };
            let has_geometry = !raycaster.raycast_tile([x as usize, y as usize]).is_empty();
            // Parts of the shell that would share only a corner are joined by one extra tile.
            assert!(
                if has_geometry { has_floor_within(radius + 1) } else { !has_floor_within(radius) },
                "{name} at {x},{y}"
            );
            trimmed_count += usize::from(!has_geometry);
        }
        assert!(trimmed_count > 200, "{name}: {trimmed_count}");
    }
}

#[test]
fn exterior_ground_meets_each_sill_and_excludes_interior() {
    for name in ["labyrinth", "hedge-maze", "dungeon"] {
        let preset = open_preset(
            name,
            "route.doors=true route.ends=opposite route.goal=auto height.descent=4 mesh.ground=6 mesh.shell_thickness=1",
        );
        let (level, model) = build_level_and_model(&preset);
        let ground = collect_triangles(
            list_details(&model).iter().find(|(name, _)| name == "Ground-col").unwrap().1.primitives.iter(),
        );
        let top_left = DVec2::from(preset.mesh.origin.get_top_left(&level.metrics));
        let get_world_center = |tile: [i32; 2]| {
            top_left + DVec2::from(tile.map(|coordinate| level.metrics.get_tile_center(coordinate)))
        };
        assert_eq!(level.grid().doorways().count(), 2);
        for anahori::TilePos { x, y } in level.grid().doorways() {
            let neighbors = [[1, 0], [0, 1], [-1, 0], [0, -1]].map(|[dx, dy]| [x as i32 + dx, y as i32 + dy]);
            let exterior_tile =
                neighbors.into_iter().find(|&[x, y]| level.grid().get_tile(x, y) == TileKind::Void).unwrap();
            let point = get_world_center(exterior_tile).midpoint(get_world_center([x as i32, y as i32]));
            let step_height =
                level.heights().unwrap().get_floor_height([x, y].into()) - ground.raycast_heights(point)[0];
            assert!((0.0..0.02).contains(&step_height), "{name}: {step_height}");
        }
        for location in &level.route {
            assert!(
                ground
                    .raycast_heights(top_left + DVec2::from(level.metrics.get_cell_center(location.position)))
                    .is_empty()
            );
        }
        assert_eq!(ground.raycast_heights(top_left - 5.9).len(), 1);
    }
}

#[test]
fn embankment_closes_gap_between_ground_and_lower_level() {
    let (level, model) =
        build_level_and_model(&open_preset("maze", "height.descent=10 route.doors=start mesh.ground=10"));
    let ground = collect_triangles(
        list_details(&model).iter().find(|(name, _)| name == "Ground-col").unwrap().1.primitives.iter(),
    );
    let border_tiles =
        (0..33).flat_map(|coordinate| [[0, coordinate], [32, coordinate], [coordinate, 0], [coordinate, 32]]);
    let tile = border_tiles
        .min_by(|&a, &b| {
            level
                .heights()
                .unwrap()
                .get_floor_height(a.into())
                .total_cmp(&level.heights().unwrap().get_floor_height(b.into()))
        })
        .unwrap();
    let [x, z] = tile.map(|coordinate| level.metrics.get_tile_center(coordinate as i32) - 32.25);
    assert!(
        level.heights().unwrap().get_floor_height(tile.into()) < -6.0
            && ground.is_on_surface([x, -2.0, z].into(), 1e-3)
    );
    for [a, b, c] in ground.0.into_iter().filter(|[a, b, c]| (b - a).cross(c - a).y == 0.0) {
        assert!((b - a).cross(c - a).dot(-a) > 0.0, "bank triangle {a} {b} {c} faces away from the level");
    }
}

#[test]
fn hiding_roof_removes_all_geometry_above_floor() {
    for name in ["crypt", "abyss"] {
        let preset = open_preset(name, "mesh.detail=1");
        let (level, mut model) = build_level_and_model(&preset);
        model.objects.retain(|object| {
            model.nodes[object.node.index()].kind == anahori::scene::NodeKind::Shell { is_roof: false }
        });
        let raycaster = VerticalRaycaster::new(&preset, &level, &model, 0.0);
        assert!(level.route.iter().all(|location| {
            raycaster.raycast_tile(level.metrics.cell_to_tile(location.position).to_array()).len() == 2
        }));
    }
    let glb = gltf::Gltf::from_slice(&CliFixture::new().export_bytes("crypt", "glb")).unwrap();
    let roof = glb.nodes().find(|node| node.name() == Some("Roof")).unwrap();
    assert_eq!(
        roof.children().map(|child| child.name().unwrap()).collect::<Vec<_>>(),
        glb.nodes()
            .filter_map(|node| node.name())
            .filter(|name| name.ends_with("_Roof-col"))
            .collect::<Vec<_>>()
    );
    let water = glb.nodes().find(|node| node.name() == Some("Water")).unwrap();
    assert!(
        water
            .mesh()
            .unwrap()
            .primitives()
            .all(|primitive| primitive.material().alpha_mode() == gltf::material::AlphaMode::Blend)
    );
}
