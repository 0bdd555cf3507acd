//! Tests the materials of imported models, and the texture filters of all materials.

use anahori::scene::{Asset, TextureSlot};
use glam::{Vec2, Vec4};
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{
    CUBE, add_accessor, export_and_reopen, find_material, get_primitive, import_cube, load_asset,
    set_attribute, triangulate_boxes, write_model,
};

const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;

/// Imports and exports a cube with `material`, after applying `edit_json` to its glTF. Texture 0 is a PNG.
/// Returns the imported asset and the export's JSON.
fn export_cube(mut material: Value, edit_json: impl FnOnce(&mut Value)) -> (Asset, Value) {
    let cli = CliFixture::new();
    let image = image::RgbaImage::from_fn(4, 4, |x, y| [60 * x as u8, 60 * y as u8, 30, 40].into());
    ["map.png", "map.webp"].into_iter().for_each(|name| image.save(cli.resolve_path(name)).unwrap());
    material["name"] = json!("Subject");
    write_model(&cli, "cube", &[CUBE], |file| {
        file["materials"] = json!([material]);
        (file["textures"], file["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "map.png" }]));
        edit_json(file);
    });
    (load_asset(&cli, "cube.gltf"), export_and_reopen(&cli, "dungeon --set Enemy.model=cube.gltf"))
}

fn get_mag_filter<'a>(file: &'a Value, material_name: &str) -> &'a Value {
    let texture = &find_material(file, material_name)["pbrMetallicRoughness"]["baseColorTexture"]["index"];
    let sampler = &file["textures"][texture.as_u64().unwrap() as usize]["sampler"];
    &file["samplers"][sampler.as_u64().unwrap() as usize]["magFilter"]
}

#[test]
fn map_that_cannot_be_resampled_keeps_its_uv_set_and_transform() {
    let transform = json!({ "KHR_texture_transform": { "scale": [4, 4], "offset": [1, 0] } });
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 1 } },
        "normalTexture": { "index": 0, "texCoord": 1, "extensions": transform },
        "emissiveTexture": { "index": 0 },
        "occlusionTexture": { "index": 0, "strength": 0.5 },
        "emissiveFactor": [1, 1, 1],
    });
    let (asset, export) = export_cube(material, |file| {
        set_attribute(file, "TEXCOORD_0", [0.25, 0.5]);
        set_attribute(file, "TEXCOORD_1", [0.75, 0.125]);
    });
    let uvs = [TextureSlot::BaseColor, TextureSlot::Normal, TextureSlot::Emissive]
        .map(|slot| asset.nodes[0].mesh.primitives[0].get_uv(asset.materials[0].get_uv_set(slot), 0));
    assert_eq!(uvs, [Vec2::new(0.75, 0.125), Vec2::new(4.0, 0.5), Vec2::new(0.25, 0.5)]);
    let exported = find_material(&export, "Subject");
    assert_eq!(
        ["emissiveTexture", "occlusionTexture", "normalTexture"].map(|key| &exported[key]["texCoord"]),
        [2, 2, 1]
    );
    assert_eq!(exported["occlusionTexture"]["strength"], 0.5);
    assert!(export["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_2"].is_u64());
    assert!(asset.warnings[0].contains("material \"Subject\" has maps with their own UV set"));
}

/// Returns the red and green channels at `uv` of the texture in `slot`, which must use UV set 0.
fn sample_texture(asset: &Asset, slot: TextureSlot, uv: [f32; 2]) -> [u8; 2] {
    let texture =
        asset.materials[asset.nodes[0].mesh.primitives[0].material.index()].get_texture(slot).unwrap();
    assert_eq!(texture.uv_set, 0);
    let pixels = image::load_from_memory(&texture.image.bytes).unwrap().into_rgb8();
    let [red, green, _] =
        pixels[((uv[0] * pixels.width() as f32) as u32, (uv[1] * pixels.height() as f32) as u32)].0;
    [red, green]
}

#[test]
fn maps_are_resampled_into_the_first_uv_set_unless_it_overlaps() {
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
        "normalTexture": { "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 2], "offset": [0.25, 0] } } },
        "emissiveTexture": { "index": 0, "texCoord": 1 },
    });
    // Every face spans the unit square in UV set 0. UV set 1 swaps U and V, and adds `shift` to the first
    // face's U.
    let export_with_shift = |shift: f32| {
        let mut uvs: Vec<_> = triangulate_boxes(CUBE).1.as_chunks().0.iter().map(|&[u, v]| [v, u]).collect();
        uvs[..6].iter_mut().for_each(|uv| uv[0] += shift);
        export_cube(material.clone(), |file| {
            get_primitive(file)["attributes"]["TEXCOORD_1"] = add_accessor(file, &uvs).into();
            (file["samplers"], file["textures"][0]["sampler"]) =
                (json!([{ "magFilter": NEAREST }]), json!(0));
        })
    };
    let (asset, export) = export_with_shift(0.0);
    assert_eq!(sample_texture(&asset, TextureSlot::Emissive, [0.3, 0.8]), [180, 60]);
    assert_eq!(sample_texture(&asset, TextureSlot::Normal, [0.3, 0.8]), [180, 120]);
    assert!(export["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"].is_null());

    let (asset, export) = export_with_shift(0.5);
    assert_eq!(find_material(&export, "Subject")["emissiveTexture"]["texCoord"], 2);
    assert!(asset.warnings[0].contains("cannot be resampled"));
}

#[test]
fn authored_tangents_are_transformed_by_mirrored_node() {
    let (asset, export) = export_cube(json!({ "normalTexture": { "index": 0 } }), |file| {
        set_attribute(file, "NORMAL", [0.0, 1.0, 0.0]);
        set_attribute(file, "TANGENT", [0.6, 0.0, 0.8, 1.0]);
        file["nodes"][0]["scale"] = json!([-2, 2, 2]);
    });
    let tangents = &asset.nodes[0].mesh.primitives[0].tangents;
    assert_eq!(tangents.len(), 36);
    assert!(tangents.iter().all(|tangent| tangent.abs_diff_eq(Vec4::new(-0.6, 0.0, 0.8, -1.0), 1e-6)));
    assert!(export["meshes"][0]["primitives"][0]["attributes"]["TANGENT"].is_u64());
}

#[test]
fn generated_tangents_follow_the_normal_maps_uvs() {
    let mirror = json!({ "KHR_texture_transform": { "scale": [-1, 1] } });
    let [plain, mirrored] = [json!({}), mirror].map(|extensions| {
        let material = json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
            "normalTexture": { "index": 0, "extensions": extensions },
        });
        export_cube(material, |_| {}).0.nodes[0].mesh.primitives[0].tangents[0]
    });
    // On the first face, U increases along +Y.
    assert_eq!((plain.truncate(), mirrored), (glam::Vec3::Y, -plain));
}

#[test]
fn unlit_material_stays_unlit_and_is_not_metallic() {
    let (_, export) = export_cube(json!({ "extensions": { "KHR_materials_unlit": {} } }), |_| {});
    let exported = find_material(&export, "Subject");
    assert_eq!(exported["extensions"], json!({ "KHR_materials_unlit": {} }));
    assert_eq!(exported["pbrMetallicRoughness"]["metallicFactor"], 0.0);
}

#[test]
fn glass_keeps_its_transmission_and_gains_an_alpha_fallback() {
    let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 1.0 }, "KHR_materials_ior": { "ior": 1.25 } });
    let material = json!({ "pbrMetallicRoughness": { "metallicFactor": 0 }, "extensions": extensions });
    let (_, export) = export_cube(material.clone(), |_| {});
    let exported = find_material(&export, "Subject");
    assert_eq!((&exported["extensions"], &exported["alphaMode"]), (&extensions, &json!("BLEND")));
    assert!((exported["pbrMetallicRoughness"]["baseColorFactor"][3].as_f64().unwrap() - 0.5).abs() < 1e-6);

    let (asset, export) = export_cube(material, |file| {
        file["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionTexture"] =
            json!({ "index": 0 });
    });
    let exported = find_material(&export, "Subject");
    assert!(exported["extensions"]["KHR_materials_transmission"]["transmissionTexture"].is_object());
    assert!(asset.warnings[0].contains("opaque in Godot"));
}

#[test]
fn specular_glossiness_material_keeps_its_diffuse_color() {
    let extension = json!({ "diffuseFactor": [1, 0.5, 0, 1], "diffuseTexture": { "index": 0 }, "glossinessFactor": 0.25 });
    let (asset, _) =
        export_cube(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": extension } }), |_| {});
    let material = &asset.materials[asset.nodes[0].mesh.primitives[0].material.index()];
    assert_eq!(
        (material.base_color, material.metallic, material.roughness),
        ([1.0, 0.5, 0.0, 1.0], 0.0, 0.75)
    );
    assert!(material.get_texture(TextureSlot::BaseColor).is_some());
}

#[test]
fn webp_texture_becomes_a_png_with_the_same_pixels() {
    let (asset, _) =
        export_cube(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }), |file| {
            file["extensionsRequired"] = json!(["EXT_texture_webp"]);
            file["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
            file["images"][0]["uri"] = json!("map.webp");
        });
    let image = &asset.materials[asset.nodes[0].mesh.primitives[0].material.index()]
        .get_texture(TextureSlot::BaseColor)
        .unwrap()
        .image;
    let pixels =
        image::load_from_memory_with_format(&image.bytes, image::ImageFormat::Png).unwrap().into_rgba8();
    assert_eq!(pixels.get_pixel(3, 3).0, [180, 180, 30, 40]);
}

#[test]
fn missing_webp_image_falls_back_unless_it_is_required() {
    let add_missing_webp = |file: &mut Value| {
        file["textures"] = json!([{ "source": 0, "extensions": { "EXT_texture_webp": { "source": 1 } } }]);
        file["images"] = json!([{ "uri": "map.png" }, { "uri": "missing.webp" }]);
    };
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    let (asset, _) = export_cube(material.clone(), add_missing_webp);
    assert_eq!(
        asset.materials[asset.nodes[0].mesh.primitives[0].material.index()]
            .get_texture(TextureSlot::BaseColor)
            .unwrap()
            .image
            .size,
        [4, 4]
    );
    assert!(asset.warnings[0].starts_with("the WebP image of texture 0 is ignored"), "{:?}", asset.warnings);

    let result = import_cube(|file| {
        add_missing_webp(file);
        (file["materials"], file["extensionsRequired"]) = (json!([material]), json!(["EXT_texture_webp"]));
    });
    assert!(result.unwrap_err().contains("missing.webp"));
}

#[test]
fn missing_transmission_map_is_dropped_with_a_warning() {
    let transmission = json!({ "transmissionFactor": 0.5, "transmissionTexture": { "index": 0 } });
    let (asset, _) =
        export_cube(json!({ "extensions": { "KHR_materials_transmission": transmission } }), |file| {
            file["images"][0]["uri"] = json!("missing.png");
        });
    let material = &asset.materials[asset.nodes[0].mesh.primitives[0].material.index()];
    assert_eq!(
        (material.transmission, material.get_texture(TextureSlot::Transmission).is_some()),
        (0.5, false)
    );
    let warning = &asset.warnings[0];
    assert!(warning.contains("transmission map") && warning.contains("missing.png"), "{warning}");
}

#[test]
fn model_with_5000_primitives_exports_and_reopens() {
    let (asset, _) = export_cube(json!({}), |file| {
        file["meshes"][0]["primitives"] = json!(vec![get_primitive(file).clone(); 5000]);
    });
    assert_eq!(asset.nodes[0].mesh.primitives.len(), 5000);
}

#[test]
fn dropping_emissive_texture_clears_emissive_factor() {
    let (asset, _) =
        export_cube(json!({ "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 1, 1] }), |file| {
            file["textures"] = json!([{}]);
        });
    assert_eq!(asset.materials[asset.nodes[0].mesh.primitives[0].material.index()].emissive, [0.0; 3]);
    assert!(asset.warnings[0].contains("texture 0"));
}

#[test]
fn nearest_sampler_of_a_model_is_exported() {
    let cases = [
        (json!({ "magFilter": NEAREST }), NEAREST),
        (json!({ "minFilter": NEAREST }), NEAREST),
        (json!({}), LINEAR),
    ];
    for (sampler, expected) in cases {
        let (_, export) =
            export_cube(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }), |file| {
                (file["samplers"], file["textures"][0]["sampler"]) = (json!([sampler]), json!(0));
            });
        assert_eq!(get_mag_filter(&export, "Subject"), expected);
    }
}

#[test]
fn filter_setting_selects_the_sampler() {
    let cli = CliFixture::new();
    image::RgbImage::new(128, 128).save(cli.resolve_path("small.png")).unwrap();
    image::RgbImage::new(16, 129).save(cli.resolve_path("large.png")).unwrap();
    let cases = [
        ("small.png", "auto", NEAREST),
        ("large.png", "auto", LINEAR),
        ("stone", "auto", LINEAR),
        ("small.png", "linear", LINEAR),
        ("large.png", "nearest", NEAREST),
    ];
    for (texture, filter, expected) in cases {
        let settings = ["floor", "BossWall"]
            .map(|table| format!("--set {table}.texture={texture} --set {table}.filter={filter}"));
        let export = export_and_reopen(&cli, &format!("crypt {}", settings.join(" ")));
        assert_eq!(
            ["Floor", "BossWall", "Wall"].map(|name| get_mag_filter(&export, name)),
            [expected, expected, LINEAR]
        );
    }
}
