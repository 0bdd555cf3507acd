//! Tests modular kits with each common pivot and orientation convention.

use anahori::level::TileKind;
use anahori::scene::Collision;
use anahori::{Direction, Level, Model, Preset};
use glam::{IVec2, Vec2, Vec3};

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{compute_point_bounds, write_model};
use crate::support::{build_model, generate_level, list_prop_vertices, with_settings};

/// The test kits. The wall piece of `astride` is centered on the cell edge, and that kit has a corner piece.
/// The wall piece of `inside` is inside its cell and extends along Z. That of `block` is a cube.
const KIT_NAMES: [&str; 3] = ["astride", "inside", "block"];

pub fn write_kits() -> CliFixture {
    let cli = CliFixture::new();
    let write_piece = |name: &str, meshes: &[&[[[f32; 3]; 2]]]| write_model(&cli, name, meshes, |_| {});
    write_piece("astride", &[&[[[-2.0, 0.0, -0.5], [2.0, 4.0, 0.5]]]]);
    write_piece("corner", &[&[[[-2.0, 0.0, -0.5], [0.5, 4.0, 0.5]], [[-0.5, 0.0, 0.5], [0.5, 4.0, 2.0]]]]);
    write_piece("inside", &[&[[[90.0, -150.0, -100.0], [100.0, 150.0, 100.0]]]]);
    write_piece("block", &[&[[[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]]]]);
    write_piece("deep", &[&[[[-2.0, 0.0, 0.0], [2.0, 4.0, 1.9]]]]);
    write_piece("floor", &[&[[[0.0, -0.1, 0.0], [3.0, 0.0, 3.0]]]]);
    let posts = [
        [[-2.0, 0.0, -0.5], [-1.6, 4.0, 0.5]],
        [[1.6, 0.0, -0.5], [2.0, 4.0, 0.5]],
        [[-1.6, 3.5, -0.5], [1.6, 4.0, 0.5]],
    ];
    write_piece("doorway", &[&posts, &[[[-1.6, 0.0, -0.1], [1.6, 3.5, 0.1]]]]);
    for kit in KIT_NAMES.into_iter().chain(["deep"]) {
        let mut rules =
            vec![("walls", kit), ("floors", "floor"), ("ceilings", "floor"), ("doorways", "doorway")];
        rules.extend((kit == "astride").then_some(("corners", "corner")));
        let format_rule = |(socket, file): (&str, &str)| {
            format!("[[prop]]\nname = \"{socket}\"\non = \"{socket}\"\nmodel = \"{file}.gltf\"\n")
        };
        cli.write_file(&format!("{kit}.toml"), rules.into_iter().map(format_rule).collect::<String>());
    }
    cli
}

pub fn open_dungeon_with_kit(cli: &CliFixture, kit: &str, settings: &str) -> Preset {
    let settings = format!(
        "grid.width=16 grid.height=14 rooms.count=3 doors.share=1 mesh.ceiling=true Torch.model=none Treasure.model=none {settings}"
    );
    let mut preset = with_settings(Preset::open("dungeon").unwrap(), &settings);
    preset.set("kit.file", cli.resolve_path(&format!("{kit}.toml")).to_str().unwrap()).unwrap();
    preset
}

/// Returns the distances from `origin` along `direction` to each front-facing triangle that the ray hits,
/// ascending.
fn cast_ray(triangles: &[[Vec3; 3]], origin: Vec3, direction: Vec3) -> Vec<f32> {
    let intersect_triangle = |&[a, b, c]: &[Vec3; 3]| {
        let normal = (b - a).cross(c - a);
        let distance = (a - origin).dot(normal) / direction.dot(normal);
        let is_inside = [[a, b], [b, c], [c, a]]
            .iter()
            .all(|&[p, q]| (q - p).cross(origin + direction * distance - p).dot(normal) > 0.0);
        (direction.dot(normal) < 0.0 && distance > 0.0 && is_inside).then_some(distance)
    };
    let mut distances: Vec<_> = triangles.iter().filter_map(intersect_triangle).collect();
    distances.sort_by(f32::total_cmp);
    distances
}

/// Asserts that rays from each floor cell hit a kit piece before the shell's wall, floor or ceiling, with no
/// z-fighting.
fn assert_kit_covers_shell(preset: &Preset, level: &Level, model: &Model) {
    let piece_triangles: Vec<_> =
        model.props().flat_map(|prop| list_prop_vertices(model, prop).as_chunks().0.to_vec()).collect();
    let shell_triangles: Vec<_> = model.primitives().flat_map(|primitive| primitive.triangles()).collect();
    let (metrics, grid) = (level.metrics, level.grid());
    let top_left = Vec2::from(preset.mesh.origin.get_top_left(&metrics).map(|corner| corner as f32));
    let tiles = (0..grid.row_count() as i32)
        .flat_map(|y| (0..grid.column_count() as i32).map(move |x| IVec2::new(x, y)));
    let is_cell =
        |tile: &IVec2| tile.to_array().iter().all(|coordinate| (coordinate - 1) % metrics.pitch as i32 == 0);
    for tile in tiles.filter(is_cell).filter(|tile| grid.get_tile(tile.x, tile.y) == TileKind::Floor) {
        if level.doors.iter().any(|door| door.tiles.contains(&[tile.x as usize, tile.y as usize].into())) {
            continue;
        }
        let wall_directions = Direction::ALL.map(|direction| IVec2::from(direction.to_offset())).into_iter();
        let wall_directions = wall_directions
            .filter(|direction| grid.get_tile(tile.x + direction.x, tile.y + direction.y) == TileKind::Wall);
        let directions: Vec<_> = wall_directions
            .map(|direction| Vec3::new(direction.x as f32, 0.0, direction.y as f32))
            .chain([Vec3::Y, Vec3::NEG_Y])
            .collect();
        for (direction, offset) in directions.into_iter().flat_map(|direction| {
            [Vec2::new(-0.61, 0.43), Vec2::new(0.57, -0.66)].map(|offset| (direction, offset))
        }) {
            let origin_xz = top_left
                + Vec2::new(metrics.get_tile_center(tile.x) as f32, metrics.get_tile_center(tile.y) as f32)
                + offset;
            let [piece_hits, shell_hits] = [&piece_triangles, &shell_triangles]
                .map(|triangles| cast_ray(triangles, Vec3::new(origin_xz.x, 1.23, origin_xz.y), direction));
            assert!(
                !piece_hits.is_empty() && shell_hits[0] - piece_hits[0] > 0.002,
                "no kit piece in front of the shell at {tile}, direction {direction}: {piece_hits:?} {shell_hits:?}"
            );
            assert!(
                piece_hits.get(1).is_none_or(|next| next - piece_hits[0] > 0.002),
                "coplanar faces at {tile}, direction {direction}"
            );
        }
    }
}

#[test]
fn pieces_cover_the_shell_without_gaps_or_z_fighting() {
    let cli = write_kits();
    for kit in KIT_NAMES {
        for settings in [
            "seed=1",
            "seed=2 grid.tile_size=3.1 mesh.corners=round",
            "seed=3 grid.walls=thin grid.corridor_width=2.4",
        ] {
            let preset = open_dungeon_with_kit(&cli, kit, settings);
            let level = generate_level(&preset);
            assert_kit_covers_shell(&preset, &level, &build_model(&preset, &level));
        }
    }
}

#[test]
fn wall_pieces_collide_and_are_thinned_to_leave_a_passage() {
    let cli = write_kits();
    let list_collision_modes = |kit: &str, settings: &str, name_prefix: &str| {
        let preset = open_dungeon_with_kit(&cli, kit, settings);
        let model = build_model(&preset, &generate_level(&preset));
        let mut modes: Vec<_> = model
            .props()
            .filter(|prop| prop.name.starts_with(name_prefix))
            .map(|prop| prop.collision)
            .collect();
        modes.dedup();
        modes
    };
    assert_eq!(list_collision_modes("astride", "", "Prop_astride"), [Collision::Triangles]);
    assert_eq!(list_collision_modes("astride", "", "Prop_corner"), [Collision::Triangles]);
    assert_eq!(list_collision_modes("astride", "", "Prop_doorway_part0"), [Collision::Triangles]);
    assert_eq!(list_collision_modes("astride", "", "Prop_doorway_part1"), [Collision::None]);
    assert_eq!(list_collision_modes("deep", "", "Prop_deep"), [Collision::Triangles]);
    // A piece that protrudes only 0.1 m from the wall needs no collider.
    assert_eq!(list_collision_modes("astride", "grid.tile_size=1.6", "Prop_astride"), [Collision::None]);

    let preset = open_dungeon_with_kit(&cli, "deep", "");
    let model = build_model(&preset, &generate_level(&preset));
    for wall in model.props().filter(|prop| prop.name.starts_with("Prop_deep")) {
        let [min, max] = compute_point_bounds(list_prop_vertices(&model, wall));
        let depth = (max - min).x.min((max - min).z);
        assert!((0.29..=0.3).contains(&depth), "{depth}");
    }
}

#[test]
fn saved_kit_is_referenced_by_presets_and_embedded_in_glb() {
    let cli = write_kits();
    let mut preset = open_dungeon_with_kit(&cli, "astride", "").with_kit_inlined();
    std::fs::create_dir(cli.resolve_path("kits")).unwrap();
    preset.save_kit(&cli.resolve_path("kits/mine.toml")).unwrap();
    preset.save(&cli.resolve_path("level.toml")).unwrap();
    assert!(
        !cli.read_text("level.toml").contains("[[prop]]")
            && !cli.read_text("kits/mine.toml").contains("[grid]")
    );
    assert!(
        preset.save_kit(&cli.resolve_path("level.toml")).unwrap_err().to_string().contains("more than a kit")
    );
    assert_eq!(Preset::open(cli.resolve_path("level.toml")).unwrap(), preset);

    cli.write_file("kits/mine.toml", cli.read_text("kits/mine.toml").replace("astride", "block"));
    cli.run_ok("export level.toml -o first.glb");
    std::fs::remove_dir_all(cli.resolve_path("kits")).unwrap();
    cli.run_ok("export first.glb -o second.glb");
    assert!(cli.read_bytes("first.glb") == cli.read_bytes("second.glb"));
    assert!(
        Preset::open(cli.resolve_path("first.glb")).unwrap().prop_config.assets.contains_key("block.glb")
    );
    assert!(cli.run_err("export level.toml -o a.glb").contains("mine.toml"));
    assert!(cli.run_err("export cavern --set kit.file=block.toml -o a.glb").contains("mesh.style"));
}
