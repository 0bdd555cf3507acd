//! Tests that chunk sizes respect the per-mesh light limit of a forward renderer.

use glam::Vec3Swizzles;

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::compute_point_bounds;
use crate::level_fixtures::{build_level_and_model, open_preset};
use crate::oracle::{Scene, TriangleList};

/// Returns, for each chunk, its longer side in meters and the number of lights whose range reaches it.
fn measure_chunks(arguments: &str) -> Vec<(f32, usize)> {
    let scene = Scene::parse(&CliFixture::new().export_bytes(arguments, "glb"));
    let chunks = scene.nodes.iter().filter(|node| node.name.starts_with("Geometry"));
    let measure_chunk = |[min, max]: [glam::Vec3; 2]| {
        let lights = scene.nodes.iter().filter(|node| {
            node.light_range
                .is_some_and(|range| node.position.clamp(min, max).distance(node.position) < range)
        });
        ((max - min).xz().max_element(), lights.count())
    };
    chunks.map(|chunk| measure_chunk(compute_point_bounds(chunk.iter_triangles().flatten()))).collect()
}

#[test]
fn chunks_have_at_most_eight_lights_unless_minimum_size() {
    for arguments in ["crypt", "crypt --set mesh.chunk_size=128", "keep", "mine", "catacombs", "garden"] {
        for (side_length, light_count) in measure_chunks(arguments) {
            // Chunk borders are rounded to tile centers.
            assert!(
                light_count <= 8 || side_length <= 18.0,
                "{arguments}: {light_count} lights on {side_length} m"
            );
        }
    }
}

#[test]
fn chunks_shrink_only_as_required_by_the_light_limit() {
    assert_eq!(measure_chunks("garden").len(), 1);
    assert!(measure_chunks("mine").iter().all(|&(side_length, _)| side_length > 30.0));
    for arguments in [
        "dungeon --set Torch.light=false",
        "mine --set mesh.lights_per_chunk=0",
        "mine --set mesh.chunk_size=0",
    ] {
        assert_eq!(measure_chunks(arguments).len(), 1, "{arguments}");
    }
}

#[test]
fn shell_is_closed_when_chunked_by_light_limit() {
    for name in ["crypt", "keep", "catacombs"] {
        let (_, model) = build_level_and_model(&open_preset(name, ""));
        assert!(model.objects.len() > 30);
        TriangleList::from_model(&model).assert_closed();
    }
}
