//! Tests streaming export under a memory budget, and the error for a model that exceeds available memory.

use std::collections::BTreeMap;

use anahori::{Preset, Progress};
use anahori_mesh::{MeshInput, Mesher, formats};
use proptest::prelude::*;

use crate::support::{
    any_preset_with_heights, any_preset_with_mesh, create_proptest_config, try_generate, with_storeys,
};

/// Maps the name of each mesh node in the GLB `file` to a description of each of its primitives: material
/// name, bounds, vertex attributes and indices.
fn describe_meshes(file: &[u8]) -> BTreeMap<String, Vec<String>> {
    let glb = gltf::Gltf::from_slice(file).unwrap();
    let describe_primitive = |primitive: gltf::Primitive| {
        let reader = primitive.reader(|_| glb.blob.as_deref());
        let positions: Vec<_> = reader.read_positions().unwrap().collect();
        let indices = reader.read_indices().map(|indices| Vec::from_iter(indices.into_u32()));
        let tangents = reader.read_tangents().map(Vec::from_iter);
        let lightmap_uvs = reader.read_tex_coords(1).map(|uvs| Vec::from_iter(uvs.into_f32()));
        format!(
            "{:?}",
            (
                primitive.material().name(),
                primitive.bounding_box(),
                positions,
                indices,
                tangents,
                lightmap_uvs
            )
        )
    };
    let describe_node = |node: gltf::Node| {
        Some((node.name()?.to_owned(), node.mesh()?.primitives().map(describe_primitive).collect()))
    };
    glb.nodes().filter_map(describe_node).collect()
}

fn assert_streamed_meshes_match_buffered(mut preset: Preset, budget: u64) {
    (preset.mesh.chunk_size, preset.mesh.detail) = (8.0, 1);
    let Some(level) = &try_generate(&preset) else { return };
    let input = MeshInput {
        level,
        settings: &preset.mesh,
        materials: &preset.materials,
        prop_config: &preset.prop_config,
    };
    let (progress, mut streamed, mut buffered) = (&Progress::default(), Vec::new(), Vec::new());
    let stream = Mesher::new(input, progress).unwrap().into_stream(budget).unwrap();
    formats::write_glb(&stream, "", &mut streamed, progress).unwrap();
    let model = Mesher::new(input, progress).unwrap().into_model().unwrap();
    formats::write_glb(&(&model).into(), "", &mut buffered, progress).unwrap();
    assert!(
        !describe_meshes(&buffered).is_empty() && describe_meshes(&streamed) == describe_meshes(&buffered)
    );
}

proptest! {
    #![proptest_config(create_proptest_config(40))]

    #[test]
    fn streamed_export_matches_buffered_export(
        preset in prop_oneof![any_preset_with_heights(14, "solid"), with_storeys(any_preset_with_heights(8, "solid")), any_preset_with_mesh(10, "boxes"), any_preset_with_heights(8, "organic")],
        budget in prop::sample::select(&[0, 3_000, 30_000][..]),
    ) {
        assert_streamed_meshes_match_buffered(preset, budget);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn exceeding_memory_limit_reports_error_and_writes_no_file() {
    use crate::cli_fixture::{ANAHORI_BINARY, CliFixture, assert_failure};

    let cli = CliFixture::new();
    for arguments in [
        "maze --size 1200x1200 --set mesh.chunk_size=0",
        "cavern --size 900x900 --set mesh.chunk_size=0",
        "maze --size 4096x4096 --set height.descent=10",
    ] {
        let mut limited_command = cli.build_command("sh", "-c");
        limited_command
            .arg(format!("ulimit -v 500000 && exec \"$0\" export {arguments} -o level.glb"))
            .arg(ANAHORI_BINARY);
        let message = assert_failure(limited_command.env("RAYON_NUM_THREADS", "2").output().unwrap());
        assert!(message.contains("memory"), "{message}");
    }
    assert!(cli.list_files().is_empty());
}
