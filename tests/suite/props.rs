//! Tests the placement of marker models, using only their triangles as the oracle.

use std::collections::{BTreeMap, HashSet};

use anahori::config::{MarkerRule, MarkerSet, PlacementRule};
use anahori::level::{HeightMap, Storey, TileKind};
use anahori::scene::{Collision, Node, NodeKind};
use anahori::{CellLocation, Direction, Level, Model, Preset};
use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;

use crate::gltf_fixtures::compute_point_bounds;
use crate::oracle::TriangleList;
use crate::support::{
    any_preset_with_heights, build_model, create_proptest_config, generate_level, list_prop_vertices,
    try_generate, with_settings, with_storeys,
};

/// Adds floor, wall and ceiling marker sets with models to `preset`. `scale` applies to the floor models.
fn add_marker_models(mut preset: Preset, scale: f64) -> Preset {
    for (name, placement_rule) in [
        ("Floor", PlacementRule::Anywhere),
        ("Hung", PlacementRule::Walls),
        ("Above", PlacementRule::Anywhere),
    ] {
        let rule = MarkerRule {
            place: placement_rule,
            count: 40,
            spacing: 1,
            or_fewer: true,
            ..MarkerRule::default()
        };
        preset.layout.markers.push(MarkerSet { name: name.into(), rule });
    }
    let floor_settings = format!(
        "Floor.model=barrel,crate,chest Floor.scale={scale} Floor.turn_jitter=180 Floor.offset_jitter=1"
    );
    with_settings(
        preset,
        &format!("{floor_settings} Hung.model=torch Hung.light=true Above.model=stalactite"),
    )
}

/// Returns the marker index of the parent of `node`, or `None` if the parent is not a marker.
fn get_parent_marker(model: &Model, node: &Node) -> Option<usize> {
    Some(model.get_parent(node)?.kind.as_marker()?.index)
}

/// Returns the bounding box of each marker's model, by marker index.
fn compute_marker_bounds(model: &Model) -> BTreeMap<usize, [Vec3; 2]> {
    let mut marker_bounds = BTreeMap::new();
    for (prop, marker) in model.props().filter_map(|prop| Some((prop, get_parent_marker(model, prop)?))) {
        let prop_bounds = compute_point_bounds(list_prop_vertices(model, prop));
        let merged_bounds = marker_bounds.entry(marker).or_insert(prop_bounds);
        *merged_bounds = compute_point_bounds(prop_bounds.into_iter().chain(*merged_bounds));
    }
    marker_bounds
}

/// The number of samples along each side of a tile. It is odd, so that one sample is at the tile's center.
const SAMPLES_PER_SIDE: i32 = 9;

/// Returns the position in meters, from the level's top left, of the global sample coordinates `sample`.
fn get_sample_position(level: &Level, sample: IVec2) -> DVec2 {
    DVec2::from(sample.to_array().map(|index| {
        let [start, end] = [0, 1].map(|step| level.metrics.get_tile_min(index / SAMPLES_PER_SIDE + step));
        start + (end - start) * (f64::from(index % SAMPLES_PER_SIDE) + 0.5) / f64::from(SAMPLES_PER_SIDE)
    }))
}

fn get_center_sample(level: &Level, location: CellLocation) -> (u8, IVec2) {
    let tile =
        IVec2::from(level.metrics.cell_to_tile(location.position).to_array().map(|index| index as i32));
    (location.storey, tile * SAMPLES_PER_SIDE + SAMPLES_PER_SIDE / 2)
}

/// Flood-fills the floor samples from Start, and returns the storey and coordinates of each reachable sample.
fn find_reachable_samples(level: &Level, is_blocked: impl Fn(u8, IVec2) -> bool) -> HashSet<(u8, IVec2)> {
    let links = level
        .stairwells
        .iter()
        .map(|stairwell| stairwell.get_storey_link().map(|end| get_center_sample(level, end)));
    let links: Vec<_> = links.collect();
    let (mut visited, mut pending) = (HashSet::new(), vec![get_center_sample(level, level.start)]);
    while let Some((storey, sample)) = pending.pop() {
        if visited.contains(&(storey, sample)) || is_blocked(storey, sample) {
            continue;
        }
        visited.insert((storey, sample));
        let Storey { grid, heights, .. } = level.storey(storey);
        for direction in Direction::ALL {
            let next = sample + IVec2::from(direction.to_offset());
            let [from, to] = [sample, next].map(|sample| sample.div_euclid(IVec2::splat(SAMPLES_PER_SIDE)));
            let is_ledge = |heights: &HeightMap| {
                let [from, to] = [from, to].map(|tile| tile.to_array().map(|coordinate| coordinate as usize));
                heights.is_ledge(from.into(), to.into(), direction.axis())
            };
            if from == to
                || (grid.get_tile(to.x, to.y) == TileKind::Floor && !heights.as_ref().is_some_and(is_ledge))
            {
                pending.push((storey, next));
            }
        }
        pending.extend(links.iter().filter(|link| link.contains(&(storey, sample))).flatten());
    }
    visited
}

/// Asserts that prop colliders do not block access to Start, Goal, the keys, the route, or any cell whose
/// center is over 1 m from every collider.
fn assert_floor_stays_reachable(preset: &Preset, level: &Level, model: &Model) {
    let colliders = model.props().filter(|prop| prop.collision != Collision::None);
    let colliders: Vec<_> =
        colliders.map(|prop| (prop.storey, compute_point_bounds(list_prop_vertices(model, prop)))).collect();
    let top_left = DVec2::from(preset.mesh.origin.get_top_left(&level.metrics));
    let is_near_collider = |storey: u8, sample: IVec2, distance: f64| {
        let point = (top_left + get_sample_position(level, sample)).as_vec2();
        colliders.iter().any(|&(collider_storey, [min, max])| {
            collider_storey == storey
                && (point.clamp(min.xz(), max.xz()) - point).abs().max_element() < distance as f32
        })
    };
    // Choose `radius` so that a gap of 1.4 m, or 70% of the cell size if that is less, contains a row of
    // unblocked samples.
    let sample_spacing =
        level.metrics.cell_size.max(level.metrics.wall_thickness) / f64::from(SAMPLES_PER_SIDE);
    let radius = ((0.7 * level.metrics.cell_size.min(2.0) - sample_spacing) / 2.0).max(1e-3);
    let before = find_reachable_samples(level, |_, _| false);
    let after = find_reachable_samples(level, |storey, sample| is_near_collider(storey, sample, radius));
    let pitch = level.metrics.pitch as i32;
    let first_center = get_center_sample(level, CellLocation::default()).1;
    for &(storey, sample) in before.difference(&after) {
        let is_cell_center = (sample - first_center) % (pitch * SAMPLES_PER_SIDE) == IVec2::ZERO;
        assert!(
            !is_cell_center || is_near_collider(storey, sample, 1.0),
            "props disconnect sample {sample} on storey {storey}"
        );
    }
    let keys = level.key_marker_indices.iter().map(|&key| level.markers[key].location());
    let mut targets = keys
        .chain([level.start, level.goal])
        .chain(level.route.iter().copied())
        .map(|location| get_center_sample(level, location));
    assert!(targets.all(|target| after.contains(&target) || !before.contains(&target)));
}

fn assert_valid_prop_placement(preset: &Preset) {
    let Some(level) = &try_generate(preset) else { return };
    let model = build_model(preset, level);
    let marker_bounds = compute_marker_bounds(&model);
    for (&marker, &[min, max]) in &marker_bounds {
        let storey = level.markers[marker].storey;
        for (_, [other_min, other_max]) in
            marker_bounds.range(..marker).filter(|(other, _)| level.markers[**other].storey == storey)
        {
            assert!(
                (max.min(*other_max) - min.max(*other_min)).min_element() < 0.005,
                "marker {marker} overlaps"
            );
        }
    }
    assert_floor_stays_reachable(preset, level, &model);
    assert!(model.props().all(|prop| prop.world_transform.is_finite()));
}

proptest! {
    #![proptest_config(create_proptest_config(150))]

    #[test]
    fn props_never_overlap_or_disconnect_floor(preset in any_preset_with_heights(14, "solid"), scale in 0.5..3.0) {
        assert_valid_prop_placement(&add_marker_models(preset, scale));
    }

    #[test]
    fn props_never_overlap_or_disconnect_floor_on_multiple_storeys(preset in with_storeys(any_preset_with_heights(6, "solid")), scale in 0.5..3.0) {
        assert_valid_prop_placement(&add_marker_models(preset, scale));
    }
}

/// Returns the greatest height of the bottom of the box `[min, max]` above the floor, sampled at its corners
/// and center. The result is negative if every sample is below the floor.
fn measure_max_floor_gap(soup: &TriangleList, [min, max]: [Vec3; 2]) -> f32 {
    let center = min.midpoint(max);
    let points =
        [min, max, min.with_x(max.x), min.with_z(max.z), center].map(|point| point.lerp(center, 0.02));
    let gaps = points.into_iter().filter_map(|point| {
        let floors =
            soup.raycast_hits(point.xz().as_dvec2() + 1e-4).into_iter().filter(|&(_, faces_up)| faces_up);
        floors.map(|(height, _)| min.y - height as f32).min_by(|a, b| a.abs().total_cmp(&b.abs()))
    });
    gaps.fold(f32::MIN, f32::max)
}

#[test]
fn props_touch_meshed_floor_wall_and_ceiling() {
    // On a slope, a rotated model is lowered until no corner of its oriented box is above the floor. Those
    // corners extend beyond the model's bounds.
    let levels = [("crypt", "", 0.001), ("abyss", "grid.width=40 grid.height=40 mesh.detail=2", 0.12)];
    for (name, settings, floor_tolerance) in levels {
        let mut preset = with_settings(Preset::open(name).unwrap(), settings);
        preset.layout.markers.clear();
        let (preset, mut checked_kinds) = (add_marker_models(preset, 1.0), HashSet::new());
        let level = generate_level(&preset);
        let model = build_model(&preset, &level);
        let soup = TriangleList::from_model(&model);
        for (marker, [min, max]) in compute_marker_bounds(&model) {
            let (kind, center) = (level.markers[marker].kind.as_str(), min.midpoint(max).as_dvec3());
            let crossings = soup.raycast_hits(center.xz() + 1e-4);
            let measure_nearest_gap = |height: f32, faces_up: bool| {
                let gaps = crossings
                    .iter()
                    .filter(|&&(_, is_upward)| is_upward == faces_up)
                    .map(|(surface_height, _)| f64::from(height) - surface_height);
                gaps.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap()
            };
            match kind {
                "Floor" => {
                    let gap = measure_max_floor_gap(&soup, [min, max]);
                    assert!(gap.abs() < floor_tolerance, "{name} {marker}: {gap}");
                }
                "Above" => assert!(
                    measure_nearest_gap(max.y, false) > -0.06,
                    "{name} {marker}: {}",
                    measure_nearest_gap(max.y, false)
                ),
                "Hung" => {
                    assert!(soup.is_on_surface(model[model.markers[marker]].position().as_dvec3(), 0.01))
                }
                _ => {}
            }
            checked_kinds.insert(kind.to_owned());
        }
        assert!(
            ["Floor", "Above", "Hung"].iter().all(|&kind| checked_kinds.contains(kind)),
            "{checked_kinds:?}"
        );
    }
}

#[test]
fn model_selection_follows_weights_and_leaves_level_unchanged() {
    let base_preset =
        with_settings(Preset::open("dungeon").unwrap(), "Enemy.count=600 Enemy.spacing=1 Enemy.from_start=0");
    let preset = with_settings(base_preset.clone(), "Enemy.model={urn=3,rubble=1} Enemy.light=true");
    let level = generate_level(&preset);
    assert!(level == generate_level(&base_preset) && preset.resolve_layout() == base_preset.resolve_layout());
    let model = build_model(&preset, &level);
    let count_props =
        |prefix: &str| model.props().filter(|prop| prop.name.starts_with(prefix)).count() as f64;
    assert!((2.3..3.9).contains(&(count_props("Prop_urn") / count_props("Prop_rubble"))));
    let lit_markers = model
        .nodes
        .iter()
        .filter(|node| node.light.is_some())
        .filter_map(|light| get_parent_marker(&model, light));
    assert_eq!(
        lit_markers.filter(|&marker| level.markers[marker].kind == "Enemy").count() as f64,
        count_props("Prop_urn") + count_props("Prop_rubble")
    );
}

#[test]
fn door_leaf_fills_frame_and_has_no_collision() {
    let preset = Preset::open("crypt").unwrap();
    let model = build_model(&preset, &generate_level(&preset));
    for (index, door) in model.doors.iter().map(|&id| &model[id]).enumerate() {
        let iter_leaves = || {
            model
                .props()
                .filter(|prop| matches!(model.get_parent(prop).unwrap().kind, NodeKind::DoorLeaf { door_index, .. } if door_index == index))
        };
        let points = iter_leaves().flat_map(|prop| list_prop_vertices(&model, prop));
        let [min, max] =
            compute_point_bounds(points.map(|point| door.world_transform.inverse().transform_point3(point)));
        // The arch's opening is 80% of its width.
        assert!(
            ((max.x - min.x) / door.kind.as_door().unwrap().width_m - 0.8).abs() < 0.04
                && min.y.abs() < 0.01
                && max.y > 2.3,
            "{min} {max}"
        );
        assert!(iter_leaves().all(|prop| prop.collision == Collision::None));
    }
}

#[test]
fn built_in_presets_place_all_props() {
    for (name, seed) in ["crypt", "keep", "garden", "mine", "catacombs"]
        .into_iter()
        .flat_map(|name| (0..8).map(move |seed| (name, seed)))
    {
        let preset = with_settings(Preset::open(name).unwrap(), &format!("seed={seed}"));
        let model = build_model(&preset, &generate_level(&preset));
        assert!(
            model.warnings.is_empty() && model.nodes.iter().any(|node| node.light.is_some()),
            "{name} {seed}: {:?}",
            model.warnings
        );
    }
}

#[test]
fn hanging_model_without_ceiling_warns() {
    for (has_ceiling, warning_count) in [(false, 1), (true, 0)] {
        let preset = Preset::from_toml(&format!(
            "step = [{{ kind = 'walk' }}]
            marker = [{{ name = 'Spike', model = 'stalactite' }}]
            mesh.ceiling = {has_ceiling}"
        ))
        .unwrap();
        let model = build_model(&preset, &generate_level(&preset));
        assert_eq!((model.warnings.len(), model.props().next().is_none()), (warning_count, !has_ceiling));
    }
}
