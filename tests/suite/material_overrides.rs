//! Tests per-role material overrides, user-supplied texture maps, and trim.

use anahori::Preset;
use anahori::config::{RoleMaterial, RoleMaterialRule, RoomSurface};
use anahori::params::RoleName;
use anahori::scene::Surface;
use proptest::prelude::*;

use crate::cli_fixture::CliFixture;
use crate::oracle::TriangleList;
use crate::support::{
    any_preset_with_heights, build_model, create_proptest_config, generate_level, list_details, try_generate,
    with_settings, with_storeys,
};

fn assert_closed_with_material_overrides(mut preset: Preset) {
    let Some(level) = try_generate(&preset) else { return };
    for (role, &surface) in preset
        .layout
        .roles
        .iter()
        .flat_map(|role| RoomSurface::ALL.iter().map(move |surface| (role, surface)))
    {
        let rule =
            RoleMaterialRule { role: RoleName(role.name.clone()), surface, ..RoleMaterialRule::default() };
        preset
            .materials
            .role_materials
            .push(RoleMaterial { name: format!("{}{}", role.name, surface.name()), rule });
    }
    let model = build_model(&preset, &level);
    TriangleList::from_model(&model).assert_closed();
    assert!(
        model
            .level_geometry()
            .flat_map(|(_, mesh)| &mesh.primitives)
            .flat_map(|primitive| &primitive.vertices)
            .all(|vertex| vertex.normal.is_normalized())
    );
}

proptest! {
    #![proptest_config(create_proptest_config(100))]

    #[test]
    fn mesh_with_material_overrides_is_closed(preset in any_preset_with_heights(14, "solid")) {
        assert_closed_with_material_overrides(preset);
    }

    #[test]
    fn multi_storey_mesh_with_material_overrides_is_closed(preset in with_storeys(any_preset_with_heights(8, "solid"))) {
        assert_closed_with_material_overrides(preset);
    }
}

#[test]
fn role_floor_material_covers_exactly_its_rooms() {
    let preset = with_settings(Preset::open("crypt").unwrap(), "role.Boss.middle=flat");
    let level = generate_level(&preset);
    let model = build_model(&preset, &level);
    let material_index = model.materials.iter().position(|material| material.name == "BossFloor").unwrap();
    let triangles = model
        .primitives()
        .filter(|primitive| primitive.material.index() == material_index)
        .flat_map(|primitive| primitive.triangles());
    let area: f32 = triangles.map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    let (_, room) =
        level.regions().iter_rooms().find(|(_, room)| level.get_role_name(room) == Some("Boss")).unwrap();
    assert!((area - 4.0 * room.cell_count as f32).abs() < 0.1, "{area}");
}

#[test]
fn skirting_covers_every_wall() {
    let preset = with_settings(
        Preset::open("dungeon").unwrap(),
        "mesh.skirting=0.2 mesh.chunk_size=30 mesh.corners=bevel",
    );
    let model = build_model(&preset, &generate_level(&preset));
    let compute_vertical_area = |triangles: Vec<[glam::Vec3; 3]>| -> f32 {
        triangles
            .into_iter()
            .map(|[a, b, c]| (b - a).cross(c - a) / 2.0)
            .filter(|area| area.y == 0.0)
            .map(|area| area.length())
            .sum()
    };
    let walls = model
        .primitives()
        .filter(|primitive| primitive.surface == Some(Surface::Wall))
        .flat_map(|primitive| primitive.triangles());
    let wall_area =
        compute_vertical_area(walls.filter(|corners| corners.iter().all(|corner| corner.y >= 0.0)).collect());
    let trim_area = compute_vertical_area(
        list_details(&model)
            .into_iter()
            .flat_map(|(_, mesh)| &mesh.primitives)
            .flat_map(|primitive| primitive.triangles())
            .collect(),
    );
    // The walls are 3.5 m high, and the skirting's vertical face is 0.14 m high.
    assert!((trim_area / 0.14 / (wall_area / 3.5) - 1.0).abs() < 0.02, "{trim_area} {wall_area}");
}

#[test]
fn trim_below_coordinate_precision_is_omitted() {
    let preset = with_settings(Preset::open("dungeon").unwrap(), "mesh.skirting=1e-9 mesh.cornice=1e-7");
    assert!(list_details(&build_model(&preset, &generate_level(&preset))).is_empty());
}

#[test]
fn custom_texture_maps_are_exported_and_round_trip() {
    let cli = CliFixture::new();
    for (name, color) in [("bumps.png", [128, 128, 255]), ("gloss.png", [0, 60, 0])] {
        image::RgbImage::from_pixel(4, 4, color.into()).save(cli.resolve_path(name)).unwrap();
    }
    cli.run_ok("export crypt --set BossWall.normal_map=bumps.png --set BossWall.roughness_map=gloss.png --set floor.normal_map=none -o a.glb");
    let file = gltf::Gltf::from_slice(&cli.read_bytes("a.glb")).unwrap();
    let material = |name: &str| file.materials().find(|material| material.name() == Some(name)).unwrap();
    let get_normal_map_name = |name: &str| {
        material(name).normal_texture().map(|map| map.texture().source().name().unwrap().to_owned())
    };
    assert_eq!(
        ["BossWall", "Wall", "Floor"].map(get_normal_map_name),
        [Some("bumps.png".into()), Some("stone-normal".into()), None]
    );
    let roughness = material("BossWall").pbr_metallic_roughness().metallic_roughness_texture().unwrap();
    assert_eq!(roughness.texture().source().name(), Some("gloss.png"));
    ["bumps.png", "gloss.png"]
        .into_iter()
        .for_each(|name| std::fs::remove_file(cli.resolve_path(name)).unwrap());
    assert!(cli.export_bytes("a.glb", "glb") == cli.read_bytes("a.glb"));
}
