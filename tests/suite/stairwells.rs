//! Tests that the shell of a multi-storey level is one closed solid with climbable stairs.

use anahori::config::Style;
use anahori::level::Stairwell;
use anahori::{Level, Model, Preset, Progress};
use glam::DVec2;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::level_fixtures::{build_level_and_model, collect_triangles, open_preset};
use crate::oracle::TriangleList;
use crate::support::{
    any_preset_with_heights, any_preset_with_mesh, build_model, create_proptest_config, generate_level,
    list_details, try_generate, with_settings, with_storeys,
};

/// The horizontal offset in meters that prevents vertical rays from hitting triangle edges exactly.
const RAY_OFFSET: DVec2 = DVec2::new(0.001_37, 0.000_71);

fn to_ray_position(preset: &Preset, level: &Level, position: [f64; 2]) -> DVec2 {
    DVec2::from(preset.mesh.origin.get_top_left(&level.metrics)) + DVec2::from(position) + RAY_OFFSET
}

/// Casts vertical rays along `stairwell` from landing to landing. Asserts that the floor is continuous,
/// within the slope limit, and has a ceiling with enough headroom.
fn assert_climbable(preset: &Preset, level: &Level, soup: &TriangleList, stairwell: &Stairwell) {
    let cells: Vec<_> = [&stairwell.landings[..1], &stairwell.cells, &stairwell.landings[1..]].concat();
    let centers: Vec<_> = cells
        .iter()
        .map(|&cell| to_ray_position(preset, level, level.metrics.get_cell_center(cell)))
        .collect();
    let headroom = if preset.mesh.ceiling { preset.mesh.wall_height.min(2.1) } else { 2.1 };
    let gradient = f64::from(preset.layout.height.slope).to_radians().tan();
    let (sample_count, stride) = (9, level.metrics.cell_spacing());
    // An organic floor needs a larger tolerance for its displacement.
    let tolerance = if preset.mesh.style == Style::Organic {
        0.25 * stride / f64::from(sample_count) + 0.02
    } else {
        0.002
    };

    let mut floor =
        level.get_floor_height(anahori::CellLocation::new(stairwell.storey, stairwell.landings[0]));
    for (index, pair) in centers.windows(2).enumerate() {
        for sample_index in 0..sample_count {
            let crossings =
                soup.raycast_hits(pair[0].lerp(pair[1], f64::from(sample_index) / f64::from(sample_count)));
            let is_first = index == 0 && sample_index == 0;
            let max_rise =
                if is_first { 0.31 } else { gradient * stride / f64::from(sample_count) + tolerance };
            // The roof of the lower storey can also be within `max_rise`. Exclude it: it has no empty space
            // above it, because it coincides with the underside of the next storey.
            let has_air_above = |index: usize| {
                crossings.get(index + 1).is_none_or(|above| above.0 - crossings[index].0 > 0.02)
            };
            let is_floor = |&index: &usize| {
                crossings[index].1 && (crossings[index].0 - floor).abs() <= max_rise && has_air_above(index)
            };
            let nearest = (0..crossings.len()).find(is_floor);
            let nearest = nearest.unwrap_or_else(|| {
                panic!("no floor near height {floor} after cell {}: {crossings:?}", cells[index])
            });
            floor = crossings[nearest].0;
            match crossings.get(nearest + 1) {
                Some((ceiling, _)) => {
                    assert!(
                        ceiling - floor >= headroom - 0.01,
                        "headroom is below {headroom} after cell {}",
                        cells[index]
                    )
                }
                None => assert!(index + 2 == centers.len(), "no ceiling after cell {}", cells[index]),
            }
        }
    }
    let top_height =
        level.get_floor_height(anahori::CellLocation::new(stairwell.storey + 1, stairwell.landings[1]));
    assert!(
        (floor - top_height).abs() < 0.31 + gradient * stride / f64::from(sample_count),
        "stairs end at height {floor}, expected {top_height}"
    );
}

/// Asserts that solid and empty intervals alternate along vertical rays, and that each is thicker than 4 mm.
fn assert_crossings_alternate(preset: &Preset, level: &Level, soup: &TriangleList) {
    let [column_count, row_count] = level.metrics.tile_counts;
    for index in (0..column_count * row_count).step_by(5) {
        let position = [index % column_count, index / column_count]
            .map(|tile| level.metrics.get_tile_center(tile as i32));
        let crossings = soup.raycast_hits(to_ray_position(preset, level, position));
        assert!(
            crossings
                .iter()
                .zip([false, true].into_iter().cycle())
                .all(|(&(_, is_upward), expected)| is_upward == expected)
        );
        assert!(crossings.windows(2).all(|pair| pair[1].0 - pair[0].0 > 0.004), "{crossings:?}");
    }
}

fn assert_valid_multi_storey_mesh(preset: &Preset, level: &Level, model: &Model) {
    let soup = crate::terrain::assert_valid_mesh(preset, level, model);
    assert_crossings_alternate(preset, level, &soup);
    level.stairwells.iter().for_each(|stairwell| assert_climbable(preset, level, &soup, stairwell));
}

fn assert_valid_mesh_if_generated(preset: &Preset) {
    if let Some(level) = try_generate(preset) {
        assert_valid_multi_storey_mesh(preset, &level, &build_model(preset, &level));
    }
}

proptest! {
    #![proptest_config(create_proptest_config(120))]

    #[test]
    fn flat_solid_storeys_have_valid_mesh(preset in with_storeys(any_preset_with_mesh(10, "solid"))) {
        assert_valid_mesh_if_generated(&preset);
    }

    #[test]
    fn terraced_storeys_have_valid_mesh(preset in with_storeys(any_preset_with_heights(14, "solid"))) {
        assert_valid_mesh_if_generated(&preset);
    }
}

proptest! {
    #![proptest_config(create_proptest_config(30))]

    #[test]
    fn flat_organic_storeys_have_valid_mesh(mut preset in with_storeys(any_preset_with_mesh(4, "organic"))) {
        preset.mesh.detail = preset.mesh.detail.min(3);
        assert_valid_mesh_if_generated(&preset);
    }

    #[test]
    fn sloped_organic_storeys_have_valid_mesh(mut preset in with_storeys(any_preset_with_heights(7, "organic"))) {
        preset.mesh.detail = preset.mesh.detail.min(3);
        assert_valid_mesh_if_generated(&preset);
    }
}

#[test]
fn multi_storey_built_in_presets_have_valid_mesh() {
    let cases = [
        ("keep", ""),
        ("crypt", "grid.storeys=2 stairwells.count=2"),
        ("maze", "grid.storeys=3 stairwells.shape=turning"),
        ("cavern", "grid.storeys=2 grid.width=24 grid.height=24 mesh.detail=1 stairwells.shape=turning"),
        ("hedge-maze", "grid.storeys=2 grid.width=7 grid.height=7 mesh.wall_height=1 mesh.chunk_size=9"),
    ];
    (0..3).into_par_iter().for_each(|seed| {
        for (name, settings) in cases {
            let preset = open_preset(name, &format!("seed={seed} {settings}"));
            let (level, model) = build_level_and_model(&preset);
            assert_valid_multi_storey_mesh(&preset, &level, &model);
        }
    });
}

#[test]
fn no_doorway_is_adjacent_to_stairwell() {
    let mut doorway_count = 0;
    for seed in 0..300 {
        let settings = format!(
            "seed={seed} grid.width=7 grid.height=7 grid.storeys=2 route.doors=true route.goal_storey=1"
        );
        let Some(level) = try_generate(&open_preset("cave", &settings)) else { continue };
        let [first, last] = level.stairwells[0].tiles;
        let is_in_margin = |tile: [usize; 2]| {
            (0..2).all(|axis| (first.to_array()[axis] - 1..=last.to_array()[axis] + 1).contains(&tile[axis]))
        };
        assert!(!level.grid().doorways().map(Into::into).any(is_in_margin), "seed {seed}");
        doorway_count += level.grid().doorways().count();
    }
    assert!(doorway_count > 300, "{doorway_count}");
}

#[test]
fn boxes_style_stairwells_are_climbable() {
    let preset = open_preset("maze-classic", "grid.storeys=3");
    let (level, model) = build_level_and_model(&preset);
    level.stairwells.iter().for_each(|stairwell| {
        assert_climbable(&preset, &level, &TriangleList::from_model(&model), stairwell)
    });
}

#[test]
fn tall_room_or_deep_pit_increases_storey_spacing() {
    let list_elevations = |settings: &str| -> Vec<_> {
        generate_level(&open_preset("keep", settings)).storeys.iter().map(|storey| storey.elevation).collect()
    };
    // The hall is 4.5 m high and the passages above are 3 m. Each storey adds a roof and a floor slab of 0.5
    // m each.
    assert_eq!(list_elevations(""), [0.0, 5.5, 9.5]);
    assert_eq!(list_elevations("role.Hall.ceiling=9"), [0.0, 10.0, 14.0]);
    assert_eq!(list_elevations("role.Throne.middle=pit role.Throne.middle_height=1"), [0.0, 5.5, 10.5]);
    assert_eq!(list_elevations("grid.storey_height=5"), [0.0, 5.5, 10.5]);
}

#[test]
fn stairwell_has_steps_unless_stairs_are_ramps() {
    let preset = open_preset("maze", "grid.storeys=2");
    let (level, model) = build_level_and_model(&preset);
    let steps = collect_triangles(list_details(&model).into_iter().flat_map(|(_, mesh)| &mesh.primitives));
    let stairwell = &level.stairwells[0];
    let center = to_ray_position(&preset, &level, level.metrics.get_cell_center(stairwell.cells[0]));
    let height_above_ramp = steps.raycast_heights(center)[0] - level.get_floor_height(stairwell.cells[0]);
    assert!((-0.01..=0.21).contains(&height_above_ramp), "{height_above_ramp}");
    assert!(list_details(&build_level_and_model(&with_settings(preset, "height.stairs=ramps")).1).is_empty());
}

#[test]
fn meshing_rejects_wall_height_above_storey_spacing() {
    let preset = open_preset("maze", "grid.storeys=2");
    let error = with_settings(preset.clone(), "mesh.wall_height=5")
        .model(&generate_level(&preset), &Progress::default());
    assert!(error.unwrap_err().to_string().contains("generate it again"));
}

#[test]
fn removed_prefab_leaves_no_marker_on_stairwell() {
    let preset = Preset::from_toml(
        "seed = 6
        grid = { width = 12, height = 12, storeys = 2 }
        route.connect = 'largest'
        step = [{ kind = 'rooms', count = 1, or_fewer = true, corridors = false }]
        room = [{ name = 'Own', plan = 'A', count = 2, or_fewer = true }]",
    );
    let level = generate_level(&preset.unwrap());
    assert!(level.markers.iter().all(|marker| level.find_stairwell_at(marker.location()).is_none()));
}
