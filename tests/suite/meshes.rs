//! Tests the meshes of flat levels: closure, volume, chunks, UVs, size estimates and determinism.

use std::collections::HashMap;

use anahori::config::Corners;
use anahori::internal::ModelSizeEstimate;
use anahori::level::TileKind;
use anahori::scene::Surface;
use anahori::{CellPos, Level, Model, Preset, Progress};
use glam::DVec2;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::oracle::{TriangleList, assert_valid_lightmaps, compute_stretched_fraction};
use crate::support::{
    any_preset_with_mesh, build_model, create_preset, create_proptest_config, generate_level, list_locators,
    try_generate, with_settings,
};

/// Iterates over the kind, world-space center and size of each tile of `level`, in row-major order.
pub fn iter_tile_rects<'a>(
    preset: &Preset,
    level: &'a Level,
) -> impl Iterator<Item = (TileKind, DVec2, DVec2)> + use<'a> {
    let grid_settings = &preset.layout.grid;
    let sizes = if level.metrics.pitch == 1 {
        [grid_settings.tile_size; 2]
    } else {
        [grid_settings.wall_thickness, grid_settings.corridor_width]
    };
    let compute_tile_offset = move |tile: usize| (0..tile).map(|index| sizes[index % 2]).sum::<f64>();
    let level_size = DVec2::new(
        compute_tile_offset(level.grid().column_count()),
        compute_tile_offset(level.grid().row_count()),
    );
    let corner =
        if preset.mesh.origin == anahori::config::Origin::Center { -level_size / 2.0 } else { DVec2::ZERO };
    (0..level.grid().row_count()).flat_map(move |y| {
        level.grid().iter_row(y).enumerate().map(move |(x, tile)| {
            let size = DVec2::new(sizes[x % 2], sizes[y % 2]);
            (tile, corner + DVec2::new(compute_tile_offset(x), compute_tile_offset(y)) + size / 2.0, size)
        })
    })
}

/// Returns the volume that `level` must enclose with sharp corners. `has_chamfers` adds the chamfers where
/// walls touch diagonally.
fn compute_expected_volume(preset: &Preset, level: &Level, has_chamfers: bool) -> f64 {
    let mesh = &preset.mesh;
    let slab_thickness = mesh.floor_thickness + if mesh.ceiling { mesh.ceiling_thickness } else { 0.0 };
    let get_thickness = |tile| match tile {
        TileKind::Void => 0.0,
        TileKind::Floor => slab_thickness,
        TileKind::Wall => slab_thickness + mesh.wall_height,
    };
    let is_wall = |x: usize, y: usize| level.grid().get_tile(x as i32, y as i32) == TileKind::Wall;
    let coordinates =
        (0..level.grid().row_count()).flat_map(|y| (0..level.grid().column_count()).map(move |x| (x, y)));
    let contacts = coordinates.filter(|&(x, y)| {
        is_wall(x, y) == is_wall(x + 1, y + 1)
            && is_wall(x + 1, y) == is_wall(x, y + 1)
            && is_wall(x, y) != is_wall(x + 1, y)
    });
    let chamfer_volume = if has_chamfers {
        contacts.count() as f64 * (0.05 * level.metrics.cell_size).powi(2) * mesh.wall_height
    } else {
        0.0
    };
    iter_tile_rects(preset, level)
        .map(|(tile, _, size)| get_thickness(tile) * size.element_product())
        .sum::<f64>()
        + chamfer_volume
}

fn assert_heights_match_grid(preset: &Preset, level: &Level, soup: &TriangleList) {
    let mesh = &preset.mesh;
    let (bottom, top, roof) =
        (-mesh.floor_thickness, mesh.wall_height, mesh.wall_height + mesh.ceiling_thickness);
    for (tile, center, _) in iter_tile_rects(preset, level) {
        let expected = match (tile, mesh.ceiling) {
            (TileKind::Void, _) => vec![],
            (TileKind::Floor, false) => vec![bottom, 0.0],
            (TileKind::Floor, true) => vec![bottom, 0.0, top, roof],
            (TileKind::Wall, false) => vec![bottom, top],
            (TileKind::Wall, true) => vec![bottom, roof],
        };
        let actual = soup.raycast_heights(center);
        assert!(
            actual.len() == expected.len() && actual.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4),
            "{tile:?} at {center}: {actual:?}"
        );
    }
}

#[test]
fn every_4x4_grid_is_one_closed_solid() {
    let empty_preset = create_preset(&[], "grid.width=4 grid.height=4 route.connect=off mesh.lightmap=false");
    (1..=u16::MAX).into_par_iter().for_each(|floor_mask| {
        let mut preset = empty_preset.clone();
        (0..16).for_each(|bit| {
            preset
                .layout
                .constraints
                .cells
                .set(CellPos::new(bit % 4, bit / 4), Some(floor_mask >> bit & 1 == 1))
        });
        let level = generate_level(&preset);
        let soup = TriangleList::from_model(&build_model(&preset, &level));
        soup.assert_closed();
        assert!(
            (soup.compute_volume() - compute_expected_volume(&preset, &level, true)).abs() < 1e-3,
            "{floor_mask:016b}"
        );
    });
}

proptest! {
    #![proptest_config(create_proptest_config(400))]

    #[test]
    fn solid_mesh_is_closed_and_matches_grid(preset in any_preset_with_mesh(16, "solid")) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let model = build_model(&preset, &level);
        let soup = TriangleList::from_model(&model);
        soup.assert_closed();
        assert_heights_match_grid(&preset, &level, &soup);
        assert!(compute_stretched_fraction(&model) < 0.001);
        if preset.mesh.corners == Corners::Sharp {
            assert!((soup.compute_volume() / compute_expected_volume(&preset, &level, true) - 1.0).abs() < 3e-3);
        }
        if preset.mesh.lightmap {
            assert_valid_lightmaps(&model);
        }
        assert!(list_locators(&model).all(|locator| soup.is_on_surface(locator.position().as_dvec3(), 2e-4)));
    }

    #[test]
    fn boxes_fill_the_wall_tiles(preset in any_preset_with_mesh(12, "boxes")) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let model = build_model(&preset, &level);
        assert!((TriangleList::from_model(&model).compute_volume() / compute_expected_volume(&preset, &level, false) - 1.0).abs() < 3e-3);
        assert!(compute_stretched_fraction(&model) < 0.001);
        let wall_triangle_counts = model.primitives().filter(|primitive| primitive.surface == Some(Surface::Wall)).map(|primitive| primitive.indices.count() / 3);
        assert_eq!(wall_triangle_counts.sum::<usize>(), 10 * iter_tile_rects(&preset, &level).filter(|(tile, ..)| *tile == TileKind::Wall).count());
        if preset.mesh.lightmap {
            assert_valid_lightmaps(&model);
        }
    }
}

fn build_built_in(name: &str, settings: &str) -> (Preset, Level, Model) {
    let preset = with_settings(Preset::open(name).unwrap(), settings);
    let level = generate_level(&preset);
    let model = build_model(&preset, &level);
    (preset, level, model)
}

#[test]
fn original_presets_have_expected_triangle_counts() {
    let (.., classic) = build_built_in("maze-classic", "");
    assert_eq!(classic.triangle_count(), 12 * (578 + 1));
    assert_eq!((classic.compute_bounds().max - classic.compute_bounds().min).to_array(), [64.5, 1.5, 64.5]);
    assert!((1300..1700).contains(&build_built_in("maze", "").2.triangle_count()));
    assert!((2300..3700).contains(&build_built_in("cave", "").2.triangle_count()));
}

#[test]
fn chunks_have_equal_size_and_16_bit_indices() {
    let (.., model) = build_built_in("cave", "grid.width=200 grid.height=70");
    let names: Vec<_> = model.objects.iter().map(|object| object.name.as_str()).collect();
    assert_eq!(names, ["Geometry_0_0-col", "Geometry_1_0-col", "Geometry_2_0-col"]);
    assert!(model.primitives().all(|primitive| matches!(primitive.indices, anahori::scene::Indices::U16(_))));
    assert!(model.objects.iter().all(|object| {
        (125.0..140.0).contains(
            &(model[object.mesh].primitives[0].bounds.max.x - model[object.mesh].primitives[0].bounds.min.x),
        )
    }));
    let (.., unchunked) = build_built_in("maze", "grid.width=120 grid.height=120 mesh.chunk_size=0");
    assert!(
        unchunked.primitives().any(|primitive| matches!(primitive.indices, anahori::scene::Indices::U32(_)))
    );
    TriangleList::from_model(&unchunked).assert_closed();
}

#[test]
fn wall_uvs_have_one_seam_per_closed_wall_and_none_at_a_chunk_border() {
    // Returns one flag per wall vertex position with a UV discontinuity. The flag is `true` if all normals at
    // that position are equal.
    let find_seams = |settings: &str| {
        let (.., model) = build_built_in("maze", &format!("wall.texture_scale=1.7 {settings}"));
        let mut vertices_by_position = HashMap::<_, Vec<anahori::scene::Vertex>>::new();
        let walls = model.primitives().filter(|primitive| primitive.surface == Some(Surface::Wall));
        for &vertex in walls.flat_map(|primitive| &primitive.vertices) {
            vertices_by_position
                .entry(vertex.position.to_array().map(f32::to_bits))
                .or_default()
                .push(vertex);
        }
        // A discontinuity of a whole number of texture repeats is invisible.
        let has_uv_discontinuity = |vertices: &&Vec<anahori::scene::Vertex>| {
            vertices.iter().any(|vertex| {
                (vertex.uv - vertices[0].uv).distance((vertex.uv - vertices[0].uv).round()) > 0.001
            })
        };
        vertices_by_position
            .values()
            .filter(has_uv_discontinuity)
            .map(|vertices| vertices.iter().all(|vertex| vertex.normal == vertices[0].normal))
            .collect::<Vec<_>>()
    };
    // A perfect maze has one inner and one outer wall, each with a seam vertex on its top and bottom edge
    // loops.
    assert_eq!(find_seams("mesh.chunk_size=0").len(), 2 + 2);
    assert_eq!(find_seams("mesh.chunk_size=0 mesh.corners=round").len(), 2 + 2);
    // Organic walls also have a seam around each triangle whose texture would be stretched. Chunk borders
    // must add no seams.
    assert_eq!(
        find_seams("mesh.chunk_size=20 mesh.style=organic").len(),
        find_seams("mesh.chunk_size=0 mesh.style=organic").len()
    );
    assert!(!find_seams("mesh.chunk_size=20").contains(&true));
    assert!(!find_seams("mesh.chunk_size=20 height.descent=6").contains(&true));
}

#[test]
fn uvs_stay_within_a_texel_when_stored_in_16_bits() {
    for settings in ["", "mesh.style=boxes", "mesh.style=organic mesh.detail=1"] {
        let (.., model) =
            build_built_in("maze", &format!("grid.width=300 grid.height=20 mesh.origin=corner {settings}"));
        let uvs = model
            .primitives()
            .flat_map(|primitive| &primitive.vertices)
            .map(|vertex| vertex.uv.abs().max_element());
        // The UV quantization error is at most the largest UV divided by 65,535, and a texel is 1/512 UV
        // units.
        assert!(uvs.fold(0.0, f32::max) < 128.0, "{settings}");
    }
}

#[test]
fn visible_surfaces_get_most_lightmap_area() {
    for settings in ["", "mesh.ceiling=true", "mesh.style=organic"] {
        let (_, level, model) = build_built_in("cave", settings);
        let inner_extent = level.metrics.size()[0] as f32 / 2.0 - 1.2;
        let (mut visible_area, mut total_area) = (0.0, 0.0);
        for primitive in model.primitives() {
            for corners in primitive.indices.triangles().map(|corners| corners.map(|index| index as usize)) {
                let [a, b, c] = corners.map(|index| primitive.extra_uv_sets[0][index]);
                let (area, position) =
                    ((b - a).perp_dot(c - a).abs(), primitive.vertices[corners[0]].position);
                total_area += area;
                visible_area += if primitive.surface != Some(Surface::WallTop)
                    && position.y > -0.3
                    && position.x.abs().max(position.z.abs()) < inner_extent
                {
                    area
                } else {
                    0.0
                };
            }
        }
        assert!(
            visible_area / total_area > 0.7 && assert_valid_lightmaps(&model) > 0.3,
            "{settings}: {}",
            visible_area / total_area
        );
    }
}

#[test]
fn size_estimate_is_accurate_and_oversized_model_is_rejected() {
    for settings in [
        "",
        "mesh.style=boxes",
        "mesh.corners=round",
        "mesh.style=organic mesh.ceiling=true",
        "mesh.style=organic mesh.shading=faceted mesh.detail=3",
    ] {
        let (preset, level, model) = build_built_in("cave", settings);
        let byte_count: usize = model
            .primitives()
            .map(|primitive| 40 * primitive.vertices.len() + primitive.indices.as_bytes().len())
            .sum();
        let ratio = ModelSizeEstimate::from_level(&level, &preset.mesh).byte_count as f64 / byte_count as f64;
        assert!((0.9..1.25).contains(&ratio), "{settings}: {ratio}");
    }
    let oversized_preset =
        create_preset(&["maze"], "grid.walls=thin grid.width=1600 grid.height=1600 mesh.style=boxes");
    let error = oversized_preset
        .model(&generate_level(&oversized_preset), &Progress::default())
        .unwrap_err()
        .to_string();
    assert!(error.contains("4 GiB") && error.contains("lower grid.width"), "{error}");
}

#[test]
fn model_is_independent_of_thread_count() {
    let build_with_threads = |thread_count| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(thread_count)
            .build()
            .unwrap()
            .install(|| build_built_in("cavern", "mesh.chunk_size=24").2)
    };
    assert_eq!(build_with_threads(1), build_with_threads(5));
}
