//! Tests the contents of each export format and the consistency between formats.

use anahori::Preset;
use anahori::internal::MapColor;
use anahori::scene::Surface;
use glam::{Quat, Vec3};
use proptest::prelude::*;
use serde_json::Value;

use crate::cli_fixture::CliFixture;
use crate::oracle::TriangleList;
use crate::support::{
    any_preset_with_heights, build_model, create_proptest_config, generate_level, try_generate, with_storeys,
};

fn parse_json(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

#[test]
fn glb_has_documented_nodes_and_matches_json() {
    let cli = CliFixture::new();
    for arguments in
        ["dungeon", "dungeon --set mesh.style=organic --set mesh.origin=corner --set mesh.ceiling=true"]
    {
        let (glb, level_json) = (
            gltf::Gltf::from_slice(&cli.export_bytes(arguments, "glb")).unwrap(),
            parse_json(&cli.export_bytes(arguments, "json")),
        );
        let root = glb.default_scene().unwrap().nodes().next().unwrap();
        assert_eq!(
            (root.name(), root.children().next().unwrap().name()),
            (Some("Level"), Some("Geometry_0_0-col"))
        );
        let materials: Vec<_> = glb.materials().map(|material| material.name().unwrap()).collect();
        assert_eq!(materials[..3], Surface::ALL.map(Surface::name)[..3]);

        let parse_vector =
            |value: &Value| Vec3::from_array([0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32));
        for point in level_json["markers"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&level_json["start"], &level_json["goal"]])
        {
            let node = root.children().find(|node| node.name() == point["name"].as_str()).unwrap();
            let (position, rotation, _) = node.transform().decomposed();
            assert!(
                Vec3::from(position).distance(parse_vector(&point["world"])) < 1e-3
                    && (Quat::from_array(rotation) * Vec3::Z).distance(parse_vector(&point["facing"])) < 1e-3
            );
            let extras =
                node.extras().as_ref().map_or(Value::Null, |extras| parse_json(extras.get().as_bytes()));
            assert_eq!((&extras["kind"], &extras["distance_m"]), (&point["kind"], &point["distance_m"]));
            let [column, row] = [0, 1].map(|axis| point["tile"][axis].as_u64().unwrap() as usize);
            assert_ne!(level_json["tiles"][row].as_str().unwrap().as_bytes()[column], b'#');
        }
        let first_move =
            parse_vector(&level_json["route"][1]["world"]) - parse_vector(&level_json["route"][0]["world"]);
        assert_eq!(first_move.with_y(0.0).normalize(), parse_vector(&level_json["start"]["facing"]));
        assert_eq!(level_json["markers"][0]["name"], "Treasure_001");
    }
}

#[test]
fn doors_and_rooms_are_nodes_and_leaves_cover_their_openings() {
    let cli = CliFixture::new();
    let locked_cave = "cavern --set locks.count=2 --set doors.share=1 --set mesh.ceiling=true";
    let plain_crypt = "crypt --set Arches.model=none --set prop.Doors.model=none --set Gates.model=none";
    for arguments in [
        plain_crypt,
        &format!("{plain_crypt} --set rooms.corridor_width=3 --set grid.walls=thin"),
        locked_cave,
    ] {
        let (glb, level_json) = (
            gltf::Gltf::from_slice(&cli.export_bytes(arguments, "glb")).unwrap(),
            parse_json(&cli.export_bytes(arguments, "json")),
        );
        let find_node = |item: &Value| glb.nodes().find(|node| node.name() == item["name"].as_str()).unwrap();
        let parse_extras =
            |item: &Value| parse_json(find_node(item).extras().as_ref().unwrap().get().as_bytes());
        for room in level_json["rooms"].as_array().unwrap() {
            assert!(
                ["role", "region", "size_m"].iter().all(|key| parse_extras(room)[key] == room[key]),
                "{room}"
            );
        }

        let doors = level_json["doors"].as_array().unwrap();
        assert!(doors.iter().any(|door| door["key"].is_string()));
        for door in doors {
            assert_eq!(parse_extras(door)["key"], door["key"]);
            assert!(door["key"].is_null() || glb.nodes().any(|node| node.name() == door["key"].as_str()));
            let get_transform =
                |node: &gltf::Node| glam::Mat4::from_cols_array_2d(&node.transform().matrix());
            let mut corners = Vec::new();
            for leaf in find_node(door).children().filter(|child| child.name().unwrap().contains("Leaf")) {
                let to_world = get_transform(&find_node(door)) * get_transform(&leaf);
                let bounds = leaf.mesh().unwrap().primitives().map(|primitive| primitive.bounding_box());
                corners.extend(
                    bounds
                        .flat_map(|bounds| [bounds.min, bounds.max])
                        .map(|corner| to_world.transform_point3(corner.into())),
                );
            }
            let (min, max) = corners
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(min, max), &corner| (min.min(corner), max.max(corner)));

            let (axis, edges_key) =
                if door["facing"][0] == 0 { (0, "column_edges_x") } else { (1, "row_edges_z") };
            let tiles = door["tiles"].as_array().unwrap();
            let get_edge_position = |tile: &Value, offset: u64| {
                level_json[edges_key][(tile[axis].as_u64().unwrap() + offset) as usize].as_f64().unwrap()
                    as f32
            };
            assert!(
                min[2 * axis] < get_edge_position(&tiles[0], 0) + 1e-3
                    && max[2 * axis] > get_edge_position(&tiles[tiles.len() - 1], 1) - 1e-3
            );
            let floor = door["world"][1].as_f64().unwrap() as f32;
            assert!(min.y <= floor + 1e-3 && max.y >= floor + 3.0 - 1e-3, "{door}");
        }
    }
}

#[test]
fn png_and_svg_show_doors_and_matching_keys() {
    let (cli, arguments) = (CliFixture::new(), "crypt --set locks.count=2");
    let (level_json, svg) = (
        parse_json(&cli.export_bytes(arguments, "json")),
        String::from_utf8(cli.export_bytes(arguments, "svg")).unwrap(),
    );
    let png = image::load_from_memory(&cli.export_bytes(arguments, "png")).unwrap().into_rgba8();
    let get_tile_color = |tile: &Value| {
        let [x, y] = [0, 1].map(|axis| tile[axis].as_u64().unwrap() as u32 * (png.width() / 58));
        png[(x + 1, y + 1)]
    };
    let (doors, markers) =
        (level_json["doors"].as_array().unwrap(), level_json["markers"].as_array().unwrap());
    for (door, key) in doors.iter().flat_map(|door| markers.iter().map(move |marker| (door, marker))) {
        assert_eq!(
            get_tile_color(&door["tiles"][0]) == get_tile_color(&key["tile"]),
            door["key"] == key["name"]
        );
    }
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let find_group = |id: &str| svg.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
    assert_eq!(find_group("doors").children().filter(|node| node.is_element()).count(), doors.len());
    assert!(find_group("rooms").descendants().any(|node| node.text() == Some("Boss")));
}

proptest! {
    #![proptest_config(create_proptest_config(150))]

    #[test]
    fn svg_is_well_formed_with_finite_numbers(
        preset in prop_oneof![any_preset_with_heights(16, "solid"), with_storeys(any_preset_with_heights(8, "solid"))],
    ) {
        if try_generate(&preset).is_none() { return Ok(()) }
        let cli = CliFixture::new();
        preset.export(&cli.resolve_path("a.svg"), &anahori::Progress::default()).unwrap();
        let svg = cli.read_text("a.svg");
        roxmltree::Document::parse(&svg).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn separate_objects_are_named_for_their_surface() {
    let glb = gltf::Gltf::from_slice(
        &CliFixture::new().export_bytes("mine --set mesh.separate=true --set mesh.chunk_size=0", "glb"),
    )
    .unwrap();
    let names: Vec<_> = glb
        .nodes()
        .filter(|node| node.name().unwrap().starts_with("Geometry"))
        .map(|node| node.name().unwrap().to_owned())
        .collect();
    assert_eq!(names, Surface::ALL.map(|surface| format!("Geometry_0_0_{}-col", surface.name())));
}

#[test]
fn png_and_last_gif_frame_match_text_export() {
    use image::AnimationDecoder;
    const ARGUMENTS: &str = "cavern --set Rocks.count=0";
    let cli = CliFixture::new();
    let text_map = String::from_utf8(cli.export_bytes(ARGUMENTS, "txt")).unwrap();
    let png = image::load_from_memory(&cli.export_bytes(ARGUMENTS, "png")).unwrap().into_rgba8();
    let gif = cli.export_bytes(ARGUMENTS, "gif");
    let frames = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(gif))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert!(
        frames.len() > 50
            && frames[frames.len() / 2].buffer().pixels().any(|pixel| pixel.0 == MapColor::Cursor.to_rgba())
    );
    for frame_image in [&png, frames[frames.len() - 1].buffer()] {
        let scale = frame_image.width() / 58;
        for (tile, x, y) in text_map
            .lines()
            .zip(0..)
            .flat_map(|(row, y)| row.chars().zip(0..).map(move |(tile, x)| (tile, x, y)))
        {
            let expected_color = [MapColor::Wall, MapColor::Floor, MapColor::Start, MapColor::Goal]
                ["#.SG".find(tile).unwrap()];
            assert_eq!(
                frame_image[(x * scale + scale / 2, y * scale + scale / 2)].0,
                expected_color.to_rgba()
            );
        }
    }
}

#[test]
fn user_supplied_names_are_escaped() {
    let (cli, name) = (CliFixture::new(), "<b>\"宝\" & cart_wheel");
    cli.write_file("a.toml", format!("[[step]]\nkind = \"walk\"\n[[marker]]\nname = '{name}'\ncount = 1"));
    assert_eq!(parse_json(&cli.export_bytes("a.toml", "json"))["markers"][0]["kind"], name);
    assert!(
        String::from_utf8(cli.export_bytes("a.toml", "svg"))
            .unwrap()
            .contains("<title>&lt;b&gt;\"宝\" &amp; cart_wheel</title>")
    );
    let glb = gltf::Gltf::from_slice(&cli.export_bytes("a.toml", "glb")).unwrap();
    assert!(glb.nodes().any(|node| node.name() == Some("<b>_宝_ & cartwheel_001")));

    cli.run_ok("export maze '--output=-my #1 迷路.obj'");
    assert!(cli.read_text("-my #1 迷路.obj").contains("\nmtllib _my__1_迷路.mtl\n"));
    assert!(
        cli.read_text("_my__1_迷路.mtl").contains("\nmap_Kd _my__1_迷路_Wall.jpg\n")
            && cli.resolve_path("_my__1_迷路_Wall.jpg").is_file()
    );
}

#[test]
fn json_route_lies_on_the_floor() {
    let (level_json, preset) =
        (parse_json(&CliFixture::new().export_bytes("cavern", "json")), Preset::open("cavern").unwrap());
    let soup = TriangleList::from_model(&build_model(&preset, &generate_level(&preset)));
    for waypoint in level_json["route"].as_array().unwrap().iter().step_by(5) {
        let [x, y, z] = [0, 1, 2].map(|axis| waypoint["world"][axis].as_f64().unwrap());
        assert!((soup.raycast_heights([x, z].into())[1] - y).abs() < 2e-4, "{waypoint}");
    }
}

#[test]
fn unusual_marker_names_round_trip_and_export_valid_files() {
    let cli = CliFixture::new();
    for name in ["x\u{ffff}", "\u{fffe}]]>", &"宝".repeat(48), "\u{10ffff}&#0;", "tab\there", &"a".repeat(99)]
    {
        let mut preset = Preset::open("cave").unwrap();
        for _ in 0..2 {
            let name = preset.layout.generate_unique_name(name);
            preset.layout.markers.push(anahori::config::MarkerSet { name, rule: Default::default() });
        }
        preset.save(&cli.resolve_path("a.toml")).unwrap();
        assert_eq!(Preset::open(cli.resolve_path("a.toml")).unwrap(), preset);
        roxmltree::Document::parse(&String::from_utf8(cli.export_bytes("a.toml", "svg")).unwrap()).unwrap();
        // Blender 4 truncates names to 63 bytes, and may append a 4-byte suffix.
        let glb = gltf::Gltf::from_slice(&cli.export_bytes("a.toml", "glb")).unwrap();
        let names: std::collections::HashSet<_> = glb.nodes().map(|node| node.name().unwrap()).collect();
        assert!(names.len() == glb.nodes().len() && names.iter().all(|name| name.len() <= 59), "{names:?}");
    }
}

#[test]
fn tangents_follow_the_texture_and_one_in_each_primitive_is_tilted() {
    for arguments in ["mine", "maze-classic", "cavern --size 20x20 --set mesh.ceiling=true"] {
        let glb = gltf::Gltf::from_slice(&CliFixture::new().export_bytes(arguments, "glb")).unwrap();
        let meshes = glb.meshes().filter(|mesh| mesh.name().unwrap().starts_with("Geometry"));
        let primitives: Vec<_> = meshes.flat_map(|mesh| mesh.primitives()).collect();
        assert!(!primitives.is_empty(), "{arguments}");
        for primitive in primitives {
            let reader = primitive.reader(|_| glb.blob.as_deref());
            let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
            let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
            let tangents: Vec<_> = reader.read_tangents().unwrap().map(glam::Vec4::from).collect();
            let uvs: Vec<_> = reader.read_tex_coords(0).unwrap().into_f32().map(glam::Vec2::from).collect();
            let tilts =
                tangents.iter().zip(&normals).map(|(tangent, normal)| tangent.truncate().dot(*normal).abs());
            assert!((0.0005..0.002).contains(&tilts.fold(0.0, f32::max)), "{arguments}");

            // Along an edge, U increases with the tangent and V decreases with the bitangent.
            let indices: Vec<_> =
                reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();
            let matches_uv_direction = |&&[a, b, _]: &&[usize; 3]| {
                let (edge, tangent) = (positions[b] - positions[a], tangents[a].truncate());
                let expected =
                    glam::Vec2::new(edge.dot(tangent), -edge.dot(normals[a].cross(tangent)) * tangents[a].w);
                expected.angle_to(uvs[b] - uvs[a]).abs() < 0.6
            };
            let triangles = indices.as_chunks::<3>().0;
            assert!(
                triangles.iter().filter(matches_uv_direction).count() * 100 >= triangles.len() * 97,
                "{arguments}"
            );
        }
    }
}

#[test]
fn custom_textures_are_preserved_in_presets_and_glb() {
    let cli = CliFixture::new();
    for (directory, shade) in [("art", 10), ("other", 200)] {
        cli.write_file(&format!("{directory}/keep"), "");
        image::RgbImage::from_fn(8, 8, |x, _| [shade, x as u8, 0].into())
            .save(cli.resolve_path(&format!("{directory}/brick wall.png")))
            .unwrap();
    }
    cli.write_file("levels/a.toml", "step.kind = \"maze\"\nwall.texture = '..\\art\\brick wall.png'\nceiling.texture = '../other/brick wall.png'");
    cli.run_ok("export levels/a.toml -o moved.toml");
    assert!(cli.read_text("moved.toml").contains("texture = \"art/brick wall.png\""));
    let glb = cli.export_bytes("moved.toml", "glb");
    assert!(
        glb == cli.export_bytes("levels/a.toml", "glb") && !String::from_utf8_lossy(&glb).contains("art/")
    );

    let other_cli = CliFixture::new();
    other_cli.write_file("a.glb", &glb);
    other_cli.write_file("brick wall.png", "someone else's");
    assert!(other_cli.export_bytes("a.glb", "glb") == glb);
    other_cli.run_ok("export a.glb -o a.toml");
    assert_eq!(other_cli.read_text("brick wall.png"), "someone else's");
    let load_images = |file: &str| {
        Preset::open(other_cli.resolve_path(file))
            .unwrap()
            .materials
            .images
            .values()
            .map(|image| image.bytes.clone())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert!(load_images("a.toml").len() == 2 && load_images("a.toml") == load_images("a.glb"));
}

#[test]
fn saving_preserves_toml_comments() {
    let cli = CliFixture::new();
    let comments = [
        "# top",
        "# lucky",
        "# about the grid",
        "# wide",
        "# second first",
        "# own line",
        "# inline table",
        "# the end",
    ];
    cli.write_file("a.toml", "# top\nseed = 3 # lucky\nroute = { doors = true } # inline table\n\n# about the grid\n[Grid]\nWidth = 20 # wide\n[[step]]\nkind = \"maze\"\n\n# second first\n[[step]]\n# own line\nkind = \"braid\"\n# the end\n");
    let mut preset = Preset::open(cli.resolve_path("a.toml")).unwrap();
    preset.layout.steps.reverse();
    preset.set("grid.width", "30").unwrap();
    preset.save(&cli.resolve_path("a.toml")).unwrap();
    let text = cli.read_text("a.toml");
    assert!(comments.iter().all(|comment| text.matches(comment).count() == 1), "{text}");
    assert!(text.contains("width = 30 # wide") && text.find("# second first") < text.find("kind = \"maze\""));
    assert_eq!(Preset::open(cli.resolve_path("a.toml")).unwrap(), preset);
}

#[test]
fn stl_has_requested_size_and_flat_base() {
    for name in ["garden", "crypt", "abyss", "keep", "maze-classic"] {
        let (directory, size) = (tempfile::tempdir().unwrap(), anahori::PrintSize { width: 90.0, base: 2.5 });
        let path = directory.path().join("print.stl");
        let options = anahori::ExportOptions::default().with_print_size(size);
        Preset::open(name)
            .unwrap()
            .export_with_options(&path, &options, &anahori::Progress::default())
            .unwrap();
        let bytes = std::fs::read(path).unwrap();
        let parse_f32 = |bytes: &[u8]| f32::from_le_bytes(bytes[..4].try_into().unwrap());
        let parse_vector =
            |bytes: &[u8]| glam::Vec3::from([0, 4, 8].map(|offset| parse_f32(&bytes[offset..])));
        let faces: Vec<_> = bytes[84..]
            .chunks(50)
            .map(|face| [0, 12, 24, 36].map(|offset| parse_vector(&face[offset..])))
            .collect();
        let iter_corners = || faces.iter().flat_map(|face| &face[1..]).copied();
        let [min, max] =
            [glam::Vec3::min, glam::Vec3::max].map(|combine| iter_corners().reduce(combine).unwrap());
        let lowest_floor = faces
            .iter()
            .filter(|face| face[0].z > 0.7)
            .flat_map(|face| &face[1..])
            .map(|corner| corner.z)
            .fold(f32::MAX, f32::min);
        assert!(((max - min).truncate().max_element() - 90.0).abs() < 1e-3, "{name}");
        assert!((lowest_floor - min.z - 2.5).abs() < 0.02, "{name}: {}", lowest_floor - min.z);
        let base_faces = faces.iter().filter(|face| face[1..].iter().all(|corner| corner.z == min.z));
        let area: f32 = base_faces.map(|[_, a, b, c]| (*b - *a).cross(*c - *a).length() / 2.0).sum();
        assert!(area > 0.95 * (max - min).truncate().element_product(), "{name}");
    }
}
