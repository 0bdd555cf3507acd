//! Tests the cross-section of organic passages: wall profile, ceiling height and texel distortion.

use anahori::level::RegionId;
use anahori::scene::Surface;

use crate::level_fixtures::{build_level_and_model, create_two_room_preset, open_preset};
use crate::oracle::{VerticalRaycaster, compute_stretched_fraction};
use crate::support::generate_level;

#[test]
fn abyss_descends_through_low_passages_to_a_tall_flooded_room() {
    for seed in 0..300 {
        let level = generate_level(&open_preset("abyss", &format!("seed={seed}")));
        assert!(
            level.warnings.is_empty() && level.measures().descent_m >= 10.0,
            "{seed}: {:?}",
            level.warnings
        );
        let goal_region: RegionId = level.regions().find_by_cell(level.grid(), level.goal.position).unwrap();
        let tiles = level.regions().list_tiles(level.grid(), goal_region);
        let water_tile_count =
            tiles.iter().filter(|&&tile| level.heights().unwrap().get_water_height(tile).is_some()).count();
        assert!(tiles.len() > 400 && water_tile_count > 40, "{seed}: {water_tile_count} of {}", tiles.len());
    }
    let preset = open_preset("abyss", "");
    let (level, model) = build_level_and_model(&preset);
    let raycaster = VerticalRaycaster::new(&preset, &level, &model, 0.0);
    let measure_headroom = |location: &anahori::CellLocation| {
        let heights = raycaster.raycast_tile(level.metrics.cell_to_tile(location.position).to_array());
        heights[2] - heights[1]
    };
    assert!(
        level.route.iter().filter(|location| measure_headroom(location) < 3.5).count() > 10
            && measure_headroom(&level.goal) > 18.0
    );
}

#[test]
fn round_profile_is_widest_at_mid_height_and_clipped_profile_is_vertical() {
    // Returns the distance from the corridor's center line to the wall at its bottom, mid-height and top.
    let measure_half_widths = |profile: &str| {
        let (_, model) = build_level_and_model(&create_two_room_preset(&format!(
            "mesh.style=organic mesh.roughness=0 mesh.detail=3 mesh.ceiling=true mesh.profile={profile}"
        )));
        let wall_vertices = model
            .primitives()
            .filter(|primitive| primitive.surface == Some(Surface::Wall))
            .flat_map(|primitive| &primitive.vertices);
        let mut profile_points: Vec<_> = wall_vertices
            .map(|vertex| vertex.position)
            .filter(|position| position.x == 0.0 && (0.0..2.0).contains(&position.z))
            .collect();
        profile_points.sort_by(|a, b| a.y.total_cmp(&b.y));
        [0, profile_points.len() / 2, profile_points.len() - 1].map(|index| profile_points[index].z)
    };
    let [bottom, mid_height, top] = measure_half_widths("round");
    assert!(mid_height > bottom + 0.4 && mid_height > top + 0.4, "{bottom} {mid_height} {top}");
    assert_eq!(measure_half_widths("clipped"), [1.0; 3]);

    let (level, model) = build_level_and_model(&open_preset("hedge-maze", "mesh.roughness=0"));
    let edges: Vec<_> = (0..40)
        .map(|tile| (level.metrics.get_tile_min(tile) - level.metrics.size()[0] / 2.0) as f32)
        .collect();
    let is_on_tile_edge = |coordinate: f32| edges.iter().any(|edge| (edge - coordinate).abs() < 1e-3);
    let wall_vertices = model
        .primitives()
        .filter(|primitive| primitive.surface == Some(Surface::Wall))
        .flat_map(|primitive| &primitive.vertices);
    assert!(wall_vertices.filter(|vertex| vertex.position.y < 2.55).all(|vertex| is_on_tile_edge(
        vertex.position.x
    ) || is_on_tile_edge(
        vertex.position.z
    )));
}

#[test]
fn texel_distortion_is_bounded_at_max_roughness() {
    for settings in ["", "mesh.ceiling=true mesh.vault=2 height.descent=20"] {
        let (_, model) = build_level_and_model(&open_preset(
            "cavern",
            &format!("mesh.feature_size=1 mesh.roughness=1 {settings}"),
        ));
        assert!(compute_stretched_fraction(&model) < 1e-4, "{}", compute_stretched_fraction(&model));
    }
}
