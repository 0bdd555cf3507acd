//! Tests user-supplied models: import, embedding in exports, and missing or invalid files.

use std::collections::HashSet;

use anahori::Preset;
use anahori::scene::Asset;
use glam::{Affine3A, Vec2, Vec3};
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{CUBE, compute_point_bounds, load_asset, write_model};
use crate::support::{build_model, generate_level};

/// Returns a closure that edits glTF JSON so that material 0 has a transformed base color texture at `uri`.
fn create_texture_edit(uri: &str) -> impl Fn(&mut Value) {
    move |file| {
        let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0.0], "scale": [0.25, 2.0] } });
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({ "index": 0, "extensions": transform });
        (file["textures"], file["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": uri }]));
    }
}

/// Creates a fixture with two models that share an image, `art/a.gltf` and `art/b.gltf`. Its `level.toml`
/// uses both models.
fn create_model_fixture() -> CliFixture {
    let cli = CliFixture::new();
    std::fs::create_dir_all(cli.resolve_path("art/my maps")).unwrap();
    image::RgbaImage::from_pixel(4, 4, [200, 0, 0, 90].into())
        .save(cli.resolve_path("art/my maps/red.png"))
        .unwrap();
    write_model(&cli, "art/a", &[CUBE], create_texture_edit("my%20maps/red.png"));
    write_model(
        &cli,
        "art/b",
        &[CUBE, &[[[-0.5, 1.0, -0.5], [0.5, 1.2, 0.5]]]],
        create_texture_edit("my maps/red.png"),
    );
    cli.run_ok("export dungeon --set Enemy.model=art/a.gltf,art/b.gltf --set Treasure.model=art/b.gltf -o level.toml");
    cli
}

#[test]
fn every_built_in_model_loads() {
    assert_eq!(Asset::list_built_in_names().filter_map(Asset::load_built_in).count(), 21);
}

#[test]
fn nodes_and_texture_transforms_are_applied() {
    let cli = create_model_fixture();
    write_model(&cli, "art/c", &[CUBE], |file| {
        create_texture_edit("my maps/red.png")(file);
        // The root is mirrored, scaled from centimeters and rotated 90° about X.
        let root = json!({ "children": [0], "scale": [-0.01, 0.01, 0.01], "rotation": [0.5_f32.sqrt(), 0, 0, 0.5_f32.sqrt()] });
        file["nodes"] = json!([{ "mesh": 0, "translation": [100, 0, 0], "scale": [100, 200, 100] }, root]);
        file["scenes"][0]["nodes"] = json!([1]);
    });
    let asset = load_asset(&cli, "art/c.gltf");
    let [min, max] = compute_point_bounds(asset.transform_triangles(Affine3A::IDENTITY).flatten());
    assert!(
        min.abs_diff_eq(Vec3::new(-1.5, -0.5, 0.0), 1e-5) && max.abs_diff_eq(Vec3::new(-0.5, 0.5, 2.0), 1e-5)
    );
    let volume: f32 =
        asset.transform_triangles(Affine3A::IDENTITY).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert!((volume - 2.0).abs() < 1e-4, "{volume}");
    for vertex in &asset.nodes[0].mesh.primitives[0].vertices {
        assert!(vertex.normal.dot(asset.nodes[0].pivot + vertex.position - min.midpoint(max)) > 0.0);
        assert!([0.5, 0.75].contains(&vertex.uv.x) && (vertex.uv * Vec2::Y).length() % 2.0 == 0.0);
    }
}

#[test]
fn export_deduplicates_meshes_and_images_and_is_self_contained() {
    let cli = create_model_fixture();
    cli.run_ok("export level.toml -o first.glb");
    let file = gltf::Gltf::from_slice(&cli.read_bytes("first.glb")).unwrap();
    let is_imported_prop = |name: Option<&str>| {
        name.is_some_and(|name| name.starts_with("Prop_a") || name.starts_with("Prop_b"))
    };
    let primitives =
        file.meshes().filter(|mesh| is_imported_prop(mesh.name())).flat_map(|mesh| mesh.primitives());
    let index_accessors: HashSet<_> =
        primitives.map(|primitive| primitive.indices().unwrap().index()).collect();
    assert_eq!(index_accessors.len(), 3);
    assert!(file.nodes().filter(|node| is_imported_prop(node.name())).count() >= 16);
    assert_eq!(file.images().filter(|image| image.name().unwrap().starts_with("Picture")).count(), 1);
    assert_eq!(file.materials().filter(|material| material.name() == Some("Wall")).count(), 1);

    std::fs::remove_dir_all(cli.resolve_path("art")).unwrap();
    cli.run_ok("export first.glb -o second.glb");
    cli.run_ok("export first.glb -o saved.toml");
    cli.run_ok("export saved.toml -o third.glb");
    assert!(
        cli.read_bytes("first.glb") == cli.read_bytes("second.glb")
            && cli.read_bytes("first.glb") == cli.read_bytes("third.glb")
    );
}

#[test]
fn missing_model_fails_only_export_and_keeps_its_reference() {
    let cli = create_model_fixture();
    std::fs::rename(cli.resolve_path("art"), cli.resolve_path("away")).unwrap();
    let preset = Preset::open(cli.resolve_path("level.toml")).unwrap();
    assert_eq!(build_model(&preset, &generate_level(&preset)).warnings.len(), 2);
    assert!(cli.run_err("export level.toml -o a.glb").contains("art/a.gltf"));

    std::fs::create_dir(cli.resolve_path("copies")).unwrap();
    cli.run_ok("export level.toml -o copies/level.toml");
    std::fs::rename(cli.resolve_path("away"), cli.resolve_path("art")).unwrap();
    assert!(cli.export_bytes("copies/level.toml", "glb") == cli.export_bytes("level.toml", "glb"));
}

#[test]
fn invalid_model_error_names_file_and_reason() {
    let cli = create_model_fixture();
    image::RgbImage::new(2, 2).save(cli.resolve_path("private.png")).unwrap();
    cli.write_file("art/notes.txt", [0; 1000]);
    type JsonEdit<'a> = &'a dyn Fn(&mut Value);
    let cases: [(JsonEdit, &str); 12] = [
        (
            &|file| file["extensionsRequired"] = json!(["KHR_texture_basisu"]),
            "unsupported extension KHR_texture_basisu",
        ),
        (&|file| file["accessors"][1]["count"] = json!(35), "accessor 1 has 35 elements"),
        (&|file| file["accessors"][0]["count"] = json!(37), "accessor 0 is cut short"),
        (
            &|file| {
                file["meshes"][0]["primitives"] = json!(vec![json!({ "attributes": {} }); 1500]);
                file["nodes"] = json!(vec![json!({ "mesh": 0 }); 1500]);
                file["scenes"][0]["nodes"] = (0..1500).collect();
            },
            "limit of 200000000",
        ),
        (&|file| file["nodes"] = json!(vec![json!({}); 500_001]), "limit of 500000 objects"),
        (&|file| file["accessors"][0]["count"] = json!(u64::MAX), "limit of 500000"),
        (&|file| file["nodes"][0]["children"] = json!([0]), "two parents"),
        (&|file| file["nodes"][0]["scale"] = json!([1e30, 1, 1]), "farther from its origin"),
        (&|file| file["meshes"][0]["primitives"][0]["mode"] = json!(1), "no triangles"),
        (&|file| file["buffers"][0]["uri"] = json!("notes.txt"), "not a .bin"),
        (&create_texture_edit("../private.png"), "not in its directory"),
        (&create_texture_edit("https://example.invalid/a.png"), "not in its directory"),
    ];
    for (edit_json, reason) in cases {
        write_model(&cli, "art/bad", &[CUBE], edit_json);
        let message = cli.run_err("export dungeon --set Enemy.model=art/bad.gltf -o a.glb");
        assert!(message.contains("bad.gltf") && message.contains(reason), "{message}");
    }
    assert!(cli.run_err("info dungeon --set Enemy.model=barel").contains("\"barrel\""));
}

#[test]
fn export_never_overwrites_preset_dependency() {
    let cli = create_model_fixture();
    cli.write_file("kit.toml", "[[prop]]\nname = 'Posts'\non = 'pillars'\nmodel = 'art/a.gltf'");
    for target in ["kit.toml", "art/my maps/red.png"] {
        assert!(
            cli.run_err(&format!("export maze --set kit.file=kit.toml -o '{target}'"))
                .contains("uses this file")
        );
    }
}

#[test]
fn unused_gltf_data_is_ignored_and_flat_wall_model_is_rejected() {
    let cli = create_model_fixture();
    write_model(&cli, "flat", &[&[[[0.0; 3], [1.0, 0.0, 1.0]]]], |file| {
        file["scenes"] = json!([{ "nodes": [0] }, { "name": "empty" }]);
        file["animations"] = json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }]);
    });
    cli.run_ok("export dungeon --set Enemy.model=flat.gltf -o a.glb");
    assert!(cli.run_err("export crypt --set Arches.model=flat.gltf -o a.glb").contains("flat.glb lies flat"));
}

#[test]
fn corrupt_model_causes_no_panic() {
    let (cli, mut preset) = (CliFixture::new(), Preset::open("dungeon").unwrap());
    let original =
        std::fs::read(crate::cli_fixture::resolve_repository_path("crates/mesh/props/key.glb")).unwrap();
    let mut rejected_count = 0;
    for offset in (0..2000).step_by(3) {
        let mut bytes = original.clone();
        bytes[offset] = b"09-e"[offset % 4];
        cli.write_file("a.glb", if offset % 10 == 0 { &bytes[..offset * 5] } else { &bytes });
        rejected_count +=
            usize::from(preset.set("Enemy.model", cli.resolve_path("a.glb").to_str().unwrap()).is_err());
    }
    assert!((100..660).contains(&rejected_count), "{rejected_count}");
}
