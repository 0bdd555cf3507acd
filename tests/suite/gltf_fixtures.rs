//! Helpers that write glTF test models independently of Anahori's exporter, and import them.

use anahori::Preset;
use anahori::scene::Asset;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;

pub const CUBE: &[[[f32; 3]; 2]] = &[[[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]]];
pub const CUBE_VERTEX_COUNT: usize = 36;

/// Returns the flattened positions and UVs of `boxes`, as unindexed triangles without normals.
pub fn triangulate_boxes(boxes: &[[[f32; 3]; 2]]) -> (Vec<f32>, Vec<f32>) {
    let faces = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
    let (mut positions, mut uvs) = (Vec::new(), Vec::new());
    for (corners, face) in boxes.iter().flat_map(|corners| faces.map(|face: [usize; 4]| (corners, face))) {
        for index in [0, 1, 2, 0, 2, 3] {
            positions.extend([0, 1, 2].map(|axis| corners[face[index] >> axis & 1][axis]));
            uvs.extend([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]][index]);
        }
    }
    (positions, uvs)
}

/// Writes `{name}.gltf` and `{name}.bin`, with a root node for each list of boxes in `meshes`. `edit_json`
/// can modify the JSON before it is written.
pub fn write_model(
    cli: &CliFixture,
    name: &str,
    meshes: &[&[[[f32; 3]; 2]]],
    edit_json: impl FnOnce(&mut Value),
) {
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for boxes in meshes {
        let (positions, uvs) = triangulate_boxes(boxes);
        for (floats, accessor_type) in [(positions, "VEC3"), (uvs, "VEC2")] {
            accessors.push(json!({ "bufferView": views.len(), "componentType": 5126, "count": 36 * boxes.len(), "type": accessor_type }));
            views.push(json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": 4 * floats.len() }));
            bytes.extend(floats.into_iter().flat_map(f32::to_le_bytes));
        }
    }
    let map_mesh_indices =
        |create_item: &dyn Fn(usize) -> Value| (0..meshes.len()).map(create_item).collect::<Vec<_>>();
    let mut file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": map_mesh_indices(&|index| json!(index)) }],
        "nodes": map_mesh_indices(&|index| json!({ "name": format!("part{index}"), "mesh": index })),
        "meshes": map_mesh_indices(&|index| json!({ "primitives": [{ "attributes": { "POSITION": 2 * index, "TEXCOORD_0": 2 * index + 1 }, "material": 0 }] })),
        "materials": [{ "name": "Wall", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "uri": format!("{}.bin", name.rsplit('/').next().unwrap()), "byteLength": bytes.len() }],
    });
    edit_json(&mut file);
    cli.write_file(&format!("{name}.bin"), bytes);
    cli.write_file(&format!("{name}.gltf"), file.to_string());
}

/// Returns the `[min, max]` corners of the bounding box of `points`.
pub fn compute_point_bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

/// Appends `item` to the array `file[key]`, which is created if missing, and returns the item's index.
pub fn push_array_item(file: &mut Value, key: &str, item: Value) -> usize {
    let list = file.as_object_mut().unwrap().entry(key).or_insert(json!([])).as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

/// Appends `bytes` to buffer 1, which is a data URI, and returns the index of their buffer view.
pub fn add_buffer_view(file: &mut Value, bytes: &[u8]) -> usize {
    const PREFIX: &str = "data:application/octet-stream;base64,";
    if file["buffers"][1].is_null() {
        push_array_item(file, "buffers", json!({ "uri": PREFIX }));
    }
    let mut buffer =
        BASE64_STANDARD.decode(&file["buffers"][1]["uri"].as_str().unwrap()[PREFIX.len()..]).unwrap();
    let view = json!({ "buffer": 1, "byteOffset": buffer.len(), "byteLength": bytes.len() });
    buffer.extend(bytes);
    buffer.resize(buffer.len().next_multiple_of(4), 0);
    file["buffers"][1] =
        json!({ "uri": format!("{PREFIX}{}", BASE64_STANDARD.encode(&buffer)), "byteLength": buffer.len() });
    push_array_item(file, "bufferViews", view)
}

/// Adds a float accessor of `elements`, and returns its index.
pub fn add_accessor<const N: usize>(file: &mut Value, elements: &[[f32; N]]) -> usize {
    let view = add_buffer_view(file, bytemuck::cast_slice(elements.as_flattened()));
    let accessor_type = if N == 16 { "MAT4".to_owned() } else { format!("VEC{N}") };
    push_array_item(
        file,
        "accessors",
        json!({ "bufferView": view, "componentType": 5126, "count": elements.len(), "type": accessor_type }),
    )
}

pub fn get_primitive(file: &mut Value) -> &mut Value {
    &mut file["meshes"][0]["primitives"][0]
}

/// Sets the attribute `name` of every cube vertex to `value`.
pub fn set_attribute<const N: usize>(file: &mut Value, name: &str, value: [f32; N]) {
    get_primitive(file)["attributes"][name] = add_accessor(file, &[value; CUBE_VERTEX_COUNT]).into();
}

pub fn try_load_asset(cli: &CliFixture, file: &str) -> Result<Asset, String> {
    let mut preset = Preset::open("dungeon").unwrap();
    preset.set("Enemy.model", cli.resolve_path(file).to_str().unwrap()).map_err(|error| error.to_string())?;
    Ok((**preset.prop_config.assets.values().next().unwrap()).clone())
}

pub fn load_asset(cli: &CliFixture, file: &str) -> Asset {
    try_load_asset(cli, file).unwrap()
}

/// Imports [`CUBE`] after applying `edit_json` to its glTF.
pub fn import_cube(edit_json: impl FnOnce(&mut Value)) -> Result<Asset, String> {
    let cli = CliFixture::new();
    write_model(&cli, "cube", &[CUBE], edit_json);
    try_load_asset(&cli, "cube.gltf")
}

#[track_caller]
pub fn assert_bounds(asset: &Asset, expected: [[f32; 3]; 2]) {
    let actual = compute_point_bounds(asset.transform_triangles(Affine3A::IDENTITY).flatten());
    assert!(
        actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff_eq(expected.into(), 1e-3)),
        "{actual:?}"
    );
}

/// Returns the signed volume of `asset`, which is negative if its winding is inverted.
pub fn compute_volume(asset: &Asset) -> f32 {
    asset.transform_triangles(Affine3A::IDENTITY).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Exports a `.glb` with `arguments` and returns its JSON. Asserts that it requires no glTF extension, and
/// that exporting it again gives the same bytes, both directly and through a saved preset.
pub fn export_and_reopen(cli: &CliFixture, arguments: &str) -> Value {
    cli.run_ok(&format!("export {arguments} -o first.glb"));
    let first_export = cli.read_bytes("first.glb");
    assert!(cli.export_bytes("first.glb", "glb") == first_export);
    std::fs::create_dir_all(cli.resolve_path("saved")).unwrap();
    cli.run_ok("export first.glb -o saved/level.toml");
    assert!(cli.export_bytes("saved/level.toml", "glb") == first_export);
    let json: Value = serde_json::from_slice(&gltf::Glb::from_slice(&first_export).unwrap().json).unwrap();
    assert!(json["extensionsRequired"].is_null());
    json
}

pub fn find_material<'a>(file: &'a Value, name: &str) -> &'a Value {
    file["materials"].as_array().unwrap().iter().find(|material| material["name"] == name).unwrap()
}
