//! Tests the import of models that are compressed with Draco or meshopt.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use meshopt_rs::index::IndexEncodingVersion;
use meshopt_rs::index::buffer::encode_index_buffer;
use meshopt_rs::vertex::VertexEncodingVersion;
use meshopt_rs::vertex::buffer::encode_vertex_buffer;
use serde_json::{Value, json};

use crate::gltf_fixtures::{
    CUBE, CUBE_VERTEX_COUNT, add_buffer_view, assert_bounds, compute_volume, get_primitive, import_cube,
    push_array_item, triangulate_boxes,
};

const DRACO_SEQUENTIAL: i32 = 0;
const DRACO_EDGEBREAKER: i32 = 1;

/// Encodes the cube as a Draco stream with the encoding method `method`. `indices` lists its triangles, and
/// every vertex has the 8-bit color (255, 0, 51).
fn encode_draco(method: i32, indices: &[u32]) -> Vec<u8> {
    let (positions, colors) = (triangulate_boxes(CUBE).0, [[255, 0, 51]; CUBE_VERTEX_COUNT]);
    let mut mesh = Mesh::new();
    mesh.set_num_points(CUBE_VERTEX_COUNT);
    for (kind, data_type, bytes) in [
        (GeometryAttributeType::Position, DataType::Float32, bytemuck::cast_slice(&positions)),
        (GeometryAttributeType::Color, DataType::Uint8, colors.as_flattened()),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, data_type, false, CUBE_VERTEX_COUNT);
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(indices.len() / 3);
    mesh.set_faces_from_flat_indices(indices);
    let (mut options, mut encoder, mut output) =
        (EncoderOptions::new(), MeshEncoder::new(), EncoderBuffer::new());
    options.set_encoding_method(method);
    options.set_attribute_int(0, "quantization_bits", 14);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut output).unwrap();
    output.data().to_vec()
}

fn list_cube_indices() -> Vec<u32> {
    (0..CUBE_VERTEX_COUNT as u32).collect()
}

fn attach_draco_stream(file: &mut Value, stream: &[u8]) {
    let extension =
        json!({ "bufferView": add_buffer_view(file, stream), "attributes": { "POSITION": 0, "COLOR_0": 1 } });
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file["accessors"] = json!([
        { "componentType": 5126, "count": CUBE_VERTEX_COUNT, "type": "VEC3" },
        { "componentType": 5121, "count": CUBE_VERTEX_COUNT, "type": "VEC3", "normalized": true },
    ]);
    *get_primitive(file) = json!({
        "attributes": { "POSITION": 0, "COLOR_0": 1 },
        "extensions": { "KHR_draco_mesh_compression": extension },
    });
}

/// Returns the cube's compressed positions and indices.
fn encode_meshopt() -> [Vec<u8>; 2] {
    let (mut vertices, mut indices) = (vec![0; 4096], vec![0; 4096]);
    let positions = triangulate_boxes(CUBE).0;
    let length = encode_vertex_buffer(&mut vertices, positions.as_chunks::<3>().0, VertexEncodingVersion::V0);
    vertices.truncate(length.unwrap());
    let length = encode_index_buffer(&mut indices, &list_cube_indices(), IndexEncodingVersion::V1);
    indices.truncate(length.unwrap());
    [vertices, indices]
}

fn attach_meshopt_streams(file: &mut Value, streams: &[Vec<u8>; 2]) {
    let views = streams.each_ref().map(|stream| add_buffer_view(file, stream));
    let fallback = json!({ "uri": "absent.bin", "byteLength": 1024, "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
    let fallback = push_array_item(file, "buffers", fallback);
    for (view, (mode, stride)) in views.into_iter().zip([("ATTRIBUTES", 12), ("TRIANGLES", 2)]) {
        let mut extension = file["bufferViews"][view].take();
        (extension["mode"], extension["byteStride"]) = (mode.into(), stride.into());
        extension["count"] = CUBE_VERTEX_COUNT.into();
        file["bufferViews"][view] = json!({
            "buffer": fallback,
            "byteLength": stride * CUBE_VERTEX_COUNT,
            "extensions": { "EXT_meshopt_compression": extension },
        });
    }
    file["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    file["accessors"][0]["bufferView"] = views[0].into();
    let indices = json!({ "bufferView": views[1], "componentType": 5123, "count": CUBE_VERTEX_COUNT, "type": "SCALAR" });
    get_primitive(file)["indices"] = push_array_item(file, "accessors", indices).into();
}

#[test]
fn draco_positions_and_normalized_colors_decode() {
    for method in [DRACO_SEQUENTIAL, DRACO_EDGEBREAKER] {
        let asset =
            import_cube(|file| attach_draco_stream(file, &encode_draco(method, &list_cube_indices())))
                .unwrap();
        assert_bounds(&asset, CUBE[0]);
        assert!((compute_volume(&asset) - 1.0).abs() < 1e-3);
        assert_eq!(asset.nodes[0].mesh.primitives[0].colors, [[65535, 0, 13107, 65535]; CUBE_VERTEX_COUNT]);
        assert_eq!(asset.warnings, [""; 0]);
    }
}

#[test]
fn meshopt_vertices_and_indices_decode_without_the_fallback_buffer() {
    let asset = import_cube(|file| attach_meshopt_streams(file, &encode_meshopt())).unwrap();
    assert_eq!(asset, import_cube(|_| {}).unwrap());
}

#[test]
fn limits_apply_to_decompressed_data() {
    let stream = encode_draco(DRACO_SEQUENTIAL, &[0, 1, 2].repeat(500_001));
    let error = import_cube(|file| attach_draco_stream(file, &stream)).unwrap_err();
    assert!(error.contains("Draco data is over the limit of 500000 triangles"), "{error}");

    let result = import_cube(|file| {
        attach_meshopt_streams(file, &encode_meshopt());
        file["bufferViews"][2]["extensions"]["EXT_meshopt_compression"]["count"] = json!(1_u64 << 40);
    });
    assert!(result.unwrap_err().contains("limit of 128 MiB"));
}

#[test]
fn corrupt_streams_cause_no_decoder_panic() {
    let list_corruptions = |stream: &[u8]| -> Vec<Vec<u8>> {
        let replace_byte =
            |index: usize, byte: u8| [&stream[..index], &[byte], &stream[index + 1..]].concat();
        (0..stream.len()).flat_map(|index| [stream[..index].to_vec(), replace_byte(index, 0xff)]).collect()
    };
    let mut results = Vec::new();
    for method in [DRACO_SEQUENTIAL, DRACO_EDGEBREAKER] {
        let streams = list_corruptions(&encode_draco(method, &list_cube_indices()));
        results.extend(streams.iter().map(|stream| import_cube(|file| attach_draco_stream(file, stream))));
    }
    for index in 0..2 {
        let mut streams = encode_meshopt();
        for corrupted in list_corruptions(&streams[index]) {
            streams[index] = corrupted;
            results.push(import_cube(|file| attach_meshopt_streams(file, &streams)));
        }
    }
    let errors: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    assert!(errors.len() > results.len() / 2);
    assert_eq!(errors.iter().find(|error| error.contains("panicked")), None);
}
