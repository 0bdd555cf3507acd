//! Tests the organic mesh style: closure, clearance, triangle budget and shading.

use std::collections::HashMap;

use anahori::Preset;
use anahori::level::TileKind;
use anahori::scene::Surface;
use glam::{DVec2, Vec3Swizzles};
use proptest::prelude::*;

use crate::meshes::iter_tile_rects;
use crate::oracle::{
    TriangleList, assert_locators_on_surface, assert_valid_lightmaps, compute_stretched_fraction,
};
use crate::support::{
    any_preset_with_mesh, build_model, create_proptest_config, generate_level, try_generate, with_settings,
};

fn compute_segment_distance(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let t = if a == b { 0.0 } else { ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0) };
    point.distance(a.lerp(b, t))
}

proptest! {
    #![proptest_config(create_proptest_config(150))]

    #[test]
    fn organic_mesh_is_closed_without_self_intersections(preset in any_preset_with_mesh(7, "organic")) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let model = build_model(&preset, &level);
        let soup = TriangleList::from_model(&model);
        soup.assert_closed();
        soup.assert_no_self_intersection(level.metrics.tile_spacing() / 2.0);
        assert!(soup.compute_volume() > 0.0 && compute_stretched_fraction(&model) < 0.001);
        assert_locators_on_surface(&level, &model, &soup, 2e-4);
        if preset.mesh.lightmap {
            assert_valid_lightmaps(&model);
        }
    }

    #[test]
    fn organic_mesh_preserves_passage_clearance_and_wall_thickness(preset in any_preset_with_mesh(6, "organic")) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (model, metrics) = (build_model(&preset, &level), level.metrics);
        let soup = TriangleList::from_model(&model);
        let walls = model.primitives().filter(|primitive| primitive.surface == Some(Surface::Wall)).flat_map(|primitive| primitive.triangles());
        let edges: Vec<_> = walls.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).map(|edge| edge.map(|end| end.xz().as_dvec2())).collect();

        let tiles: Vec<_> = iter_tile_rects(&preset, &level).collect();
        let column_count = level.grid().column_count();
        for (index, &(tile, center, _)) in tiles.iter().enumerate().filter(|(_, (tile, ..))| *tile != TileKind::Void) {
            // Samples the tile's center, and the midpoint to each neighbor of the same kind.
            let next = [(index % column_count + 1 < column_count).then_some(index + 1), Some(index + column_count)];
            let links = next.into_iter().flatten().filter_map(|next| tiles.get(next)).filter(|next| next.0 == tile);
            for point in links.map(|next| next.1.midpoint(center)).chain([center]) {
                let wall_distance = edges.iter().map(|&edge| compute_segment_distance(point, edge)).fold(f64::MAX, f64::min);
                let heights = soup.raycast_heights(point);
                if tile == TileKind::Wall {
                    assert!(heights.len() == 2 && heights[1] > 0.8 * preset.mesh.wall_height, "wall at {point}: {heights:?}");
                    assert!(wall_distance > 0.7 * metrics.wall_thickness.min(0.5) / 2.0, "wall at {point} is {wall_distance} from its face");
                    continue;
                }
                assert!(wall_distance > 0.7_f64.min(0.98 * metrics.cell_size / 2.0 - 2e-4), "floor at {point} is {wall_distance} from a wall");
                assert_eq!(heights.len(), if preset.mesh.ceiling { 4 } else { 2 });
                assert!(heights.get(2).is_none_or(|ceiling| ceiling - heights[1] >= preset.mesh.wall_height.min(2.1)));
            }
        }

        let floors = model.primitives().filter(|primitive| primitive.surface == Some(Surface::Floor)).flat_map(|primitive| primitive.triangles());
        for [a, b, c] in floors.filter(|corners| corners.iter().all(|corner| f64::from(corner.y) > -0.9 * preset.mesh.floor_thickness)) {
            // Triangles under 0.03 m wide, such as slivers at the base of a wall, are too narrow to stand on.
            let width = (b - a).cross(c - a).length() / a.distance(b).max(b.distance(c)).max(c.distance(a));
            assert!(width < 0.03 || (b - a).cross(c - a).normalize().y > 0.75, "too steep to climb: {a} {b} {c}");
        }
    }
}

#[test]
fn default_cave_meets_triangle_budget_without_uv_stretch() {
    for (seed, has_ceiling) in (0..24).map(|seed| (seed, seed % 3 > 0)) {
        let preset = with_settings(
            Preset::open("cave").unwrap(),
            &format!("seed={seed} mesh.style=organic mesh.ceiling={has_ceiling}"),
        );
        let model = build_model(&preset, &generate_level(&preset));
        assert!(model.triangle_count() <= 60_000, "seed {seed}: {}", model.triangle_count());
        assert!(
            compute_stretched_fraction(&model) < 0.02,
            "seed {seed}: {}",
            compute_stretched_fraction(&model)
        );
    }
}

#[test]
fn normals_are_continuous_across_chunks() {
    let preset = with_settings(Preset::open("cavern").unwrap(), "mesh.ceiling=true");
    let level = generate_level(&preset);
    let collect_normals = |chunk_size: u32| {
        let mut normals = HashMap::<_, Vec<_>>::new();
        for primitive in
            build_model(&with_settings(preset.clone(), &format!("mesh.chunk_size={chunk_size}")), &level)
                .primitives()
        {
            primitive.vertices.iter().for_each(|vertex| {
                normals
                    .entry((primitive.surface.unwrap().name(), vertex.position.to_array().map(f32::to_bits)))
                    .or_default()
                    .push(vertex.normal)
            });
        }
        normals
    };
    let unchunked_normals = collect_normals(0);
    for (key, normals) in collect_normals(20).iter().filter(|(key, _)| key.0 == "Wall") {
        assert!(normals.iter().all(|normal| unchunked_normals[key].contains(normal)));
    }
}

#[test]
fn ceiling_is_higher_over_chambers() {
    let preset = with_settings(Preset::open("cavern").unwrap(), "mesh.ceiling=true");
    let model = build_model(&preset, &generate_level(&preset));
    let [min, max] = model
        .primitives()
        .find(|primitive| primitive.surface == Some(Surface::Ceiling))
        .unwrap()
        .bounds
        .to_array();
    assert!(min.y < 4.0 && max.y > 5.5, "{min} {max}");
}

#[test]
fn doorway_sill_in_very_thin_wall_is_flat() {
    let settings = "grid.width=3 grid.height=3 grid.wall_thickness=0.05 route.doors=true mesh.style=organic mesh.roughness=1 mesh.feature_size=2";
    let preset = with_settings(Preset::open("maze").unwrap(), settings);
    let level = generate_level(&preset);
    let soup = TriangleList::from_model(&build_model(&preset, &level));
    assert_eq!(level.grid().doorways().count(), 2);
    for anahori::TilePos { x, y } in level.grid().doorways() {
        let (_, center, size) =
            iter_tile_rects(&preset, &level).nth(y * level.grid().column_count() + x).unwrap();
        assert!(
            [-0.2, 0.0, 0.2]
                .iter()
                .all(|&fraction| soup.raycast_heights(center + size * fraction)[1].abs() < 0.002)
        );
    }
}
