//! Tests the features that import bakes into vertices: skins, morph targets, instances and sparse accessors.

use anahori::Preset;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{
    CUBE, CUBE_VERTEX_COUNT, add_accessor, add_buffer_view, assert_bounds, compute_volume, get_primitive,
    import_cube, push_array_item, set_attribute, write_model,
};

/// The quaternion of a 90° rotation about X, which maps +Y to +Z.
const QUARTER_TURN: [f32; 4] = [std::f32::consts::FRAC_1_SQRT_2, 0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2];

/// Binds the cube in `file` to two joints under a rotated root. Each weight set references one joint with
/// weight 0.5.
fn add_skin(file: &mut Value) {
    let inverse_bind = Mat4::from_translation(Vec3::NEG_Y).to_cols_array();
    let matrices = add_accessor(file, &[inverse_bind; 2]);
    file["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": matrices }]);
    file["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
        { "children": [2], "rotation": QUARTER_TURN },
        { "children": [3], "translation": [0, 1, 0] },
        { "translation": [4, 0, 0] },
    ]);
    file["scenes"][0]["nodes"] = json!([0, 1]);
    set_attribute(file, "NORMAL", [0.0, 1.0, 0.0]);
    for set in 0..2_u8 {
        let view = add_buffer_view(file, [[set, 0, 0, 0]; CUBE_VERTEX_COUNT].as_flattened());
        let joints =
            json!({ "bufferView": view, "componentType": 5121, "count": CUBE_VERTEX_COUNT, "type": "VEC4" });
        get_primitive(file)["attributes"][format!("JOINTS_{set}")] =
            push_array_item(file, "accessors", joints).into();
        set_attribute(file, &format!("WEIGHTS_{set}"), [0.5, 0.0, 0.0, 0.0]);
    }
}

/// Adds a sparse morph target that raises the first vertex by 8, and a dense target that moves every vertex
/// by 2 along X.
fn add_morph_targets(file: &mut Value) {
    let (indices, values) =
        (add_buffer_view(file, &[0]), add_buffer_view(file, bytemuck::bytes_of(&[0.0_f32, 8.0, 0.0])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let sparse =
        json!({ "componentType": 5126, "count": CUBE_VERTEX_COUNT, "type": "VEC3", "sparse": sparse });
    let targets = [
        push_array_item(file, "accessors", sparse),
        add_accessor(file, &[[2.0, 0.0, 0.0]; CUBE_VERTEX_COUNT]),
    ];
    get_primitive(file)["targets"] = targets.map(|index| json!({ "POSITION": index })).into();
    file["meshes"][0]["weights"] = json!([0.5, 0.25]);
}

fn add_instances(file: &mut Value, translations: &[[f32; 3]], scale: [f32; 3]) {
    let attributes = json!({
        "TRANSLATION": add_accessor(file, translations),
        "SCALE": add_accessor(file, &vec![scale; translations.len()]),
    });
    file["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
}

#[test]
fn skinned_mesh_is_posed_by_its_joints_and_ignores_its_node() {
    let asset = import_cube(add_skin).unwrap();
    assert_bounds(&asset, [[1.5, -0.5, 0.0], [2.5, 0.5, 1.0]]);
    assert!(
        asset.nodes[0].mesh.primitives[0]
            .vertices
            .iter()
            .all(|vertex| vertex.normal.abs_diff_eq(Vec3::Z, 1e-5))
    );
}

#[test]
fn default_morph_weights_apply_and_a_node_overrides_its_mesh() {
    assert_bounds(&import_cube(add_morph_targets).unwrap(), [[0.0, 0.0, -0.5], [1.0, 4.0, 0.5]]);
    let overridden = import_cube(|file| {
        add_morph_targets(file);
        file["nodes"][0]["weights"] = json!([0, 1]);
    });
    assert_bounds(&overridden.unwrap(), [[1.5, 0.0, -0.5], [2.5, 1.0, 0.5]]);
}

#[test]
fn instances_merge_into_one_mesh_and_mirrored_instances_face_outward() {
    let translations: Vec<_> = (0..300).map(|index| [0.0, 0.0, index as f32]).collect();
    let asset = import_cube(|file| {
        add_instances(file, &translations, [-1.0, 1.0, 1.0]);
        file["nodes"][0]["scale"] = json!([1, 2, 0.5]);
    })
    .unwrap();
    assert_eq!(asset.nodes.len(), 1);
    assert_bounds(&asset, [[-0.5, 0.0, -0.25], [0.5, 2.0, 149.75]]);
    assert!((compute_volume(&asset) - 300.0).abs() < 0.1);
}

#[test]
fn triangle_limit_counts_instances_and_strips() {
    let instanced = import_cube(|file| add_instances(file, &vec![[0.0; 3]; 41_667], [1.0; 3]));
    let strip = import_cube(|file| {
        file["accessors"][0] = json!({ "componentType": 5126, "count": 500_003, "type": "VEC3" });
        get_primitive(file)["mode"] = json!(5);
    });
    for result in [instanced, strip] {
        assert!(result.unwrap_err().contains("limit of 500000"));
    }
}

#[test]
fn repeated_reads_of_one_accessor_are_limited() {
    let result = import_cube(|file| {
        file["accessors"][0] = json!({ "componentType": 5126, "count": 1_500_000, "type": "VEC3" });
        *get_primitive(file) =
            json!({ "attributes": { "POSITION": 0 }, "targets": vec![json!({ "POSITION": 0 }); 10_000] });
        file["meshes"][0]["weights"] = json!(vec![1; 10_000]);
    });
    assert!(result.unwrap_err().contains("limit of 200000000"));
}

#[test]
fn hidden_node_hides_its_descendants() {
    let asset = import_cube(|file| {
        let get_visibility = |is_visible: bool| json!({ "KHR_node_visibility": { "visible": is_visible } });
        file["nodes"] = json!([
            { "name": "shown", "mesh": 0, "children": [1] },
            { "mesh": 0, "children": [2], "extensions": get_visibility(false) },
            { "mesh": 0, "extensions": get_visibility(true) },
        ]);
    });
    assert_eq!(asset.unwrap().nodes.iter().map(|node| &node.mesh.name).collect::<Vec<_>>(), ["shown"]);
}

#[test]
fn warnings_name_the_model_and_each_dropped_feature() {
    assert_eq!(import_cube(|_| {}).unwrap().warnings, [""; 0]);
    let (cli, mut preset) = (CliFixture::new(), Preset::open("dungeon").unwrap());
    write_model(&cli, "knight", &[CUBE], |file| {
        add_skin(file);
        add_morph_targets(file);
        set_attribute(file, "COLOR_1", [1.0; 3]);
        set_attribute(file, "TEXCOORD_1", [1.0; 2]);
        push_array_item(
            &mut file["meshes"][0],
            "primitives",
            json!({ "attributes": { "POSITION": 0 }, "mode": 1 }),
        );
        push_array_item(file, "scenes", json!({ "nodes": [1] }));
        (file["animations"], file["cameras"]) = (json!([{}]), json!([{}]));
        file["extensionsUsed"] =
            json!(["KHR_materials_sheen", "KHR_lights_punctual", "KHR_texture_transform"]);
    });
    preset.set("Enemy.model", cli.resolve_path("knight.gltf").to_str().unwrap()).unwrap();
    preset.set("Enemy.count", "1").unwrap();
    let warnings: Vec<_> = crate::level_fixtures::build_level_and_model(&preset)
        .1
        .warnings
        .iter()
        .map(|warning| warning.to_string())
        .collect();
    let expected = "knight.glb: dropped on import: KHR_lights_punctual, KHR_materials_sheen, animations, cameras, \
        morph targets (the default weights are baked), points and lines, scenes other than the default, \
        skeletons (the default pose is baked), the attribute COLOR_1, the unused UV set TEXCOORD_1";
    assert_eq!(warnings, [expected]);
}

/// Returns the JSON pointer of every number within `value`, whose own pointer is `pointer`.
fn list_number_pointers(value: &Value, pointer: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Number(_) => return vec![pointer.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(items) => items.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    children
        .into_iter()
        .flat_map(|(key, item)| list_number_pointers(item, &format!("{pointer}/{key}")))
        .collect()
}

#[test]
fn invalid_index_count_or_offset_causes_no_panic() {
    let (cli, mut original) = (CliFixture::new(), Value::Null);
    write_model(&cli, "a", &[CUBE], |file| {
        add_skin(file);
        add_morph_targets(file);
        add_instances(file, &[[0.0; 3], [2.0; 3]], [1.0; 3]);
        file["bufferViews"][0]["byteStride"] = json!(12);
        file["accessors"][0]["byteOffset"] = json!(0);
        original = file.clone();
    });
    let (mut preset, mut rejected_count) = (Preset::open("dungeon").unwrap(), 0);
    let pointers = list_number_pointers(&original, "");
    for pointer in &pointers {
        for number in [0, 1, 3, 5120, u32::MAX.into(), u64::MAX] {
            let mut file = original.clone();
            *file.pointer_mut(pointer).unwrap() = number.into();
            cli.write_file("a.gltf", file.to_string());
            rejected_count +=
                usize::from(preset.set("Enemy.model", cli.resolve_path("a.gltf").to_str().unwrap()).is_err());
        }
    }
    assert!((2 * pointers.len()..6 * pointers.len()).contains(&rejected_count), "{rejected_count}");
}
