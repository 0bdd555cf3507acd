//! Places the models and lights of markers and keys.
//!
//! The first pass positions each model at its marker. The second pass moves or shrinks each model whose
//! collider would block a player. This order prevents an adjusted model from displacing one that needs no
//! adjustment.

use std::collections::BTreeMap;

use anahori_core::{CollisionPolicy, Error, MarkerSource, RoleId, Warning};
use glam::{Affine3A, Vec3};

use super::adjustments::AdjustmentGenerator;
use super::free_space::DetourScope;
use super::min_passage::MIN_HEADROOM;
use super::occupancy::Occupancy;
use super::output::ParentNode;
use super::passage_frames::PassageFrame;
use super::placer::{PropPlacer, SocketSlot};
use super::pose::{Adjustment, Jitter, MarkerSocket, Pose};
use super::rules::{ModelVariant, ResolvedRules};
use crate::math::to_tile_vector;
use crate::scene::{Collision, Node};
use crate::settings::Socket;

/// The minimum height of a model that collides by default, in meters. `collides = true` overrides it.
const MIN_SOLID_HEIGHT: f32 = 0.5;

/// The placement state of one marker.
struct MarkerPlacement<'a> {
    marker_index: usize,
    socket: MarkerSocket<'a>,
    outcome: PlacementOutcome<'a>,
}

enum PlacementOutcome<'a> {
    /// The rule has no model.
    LightOnly,
    Model {
        variant: &'a ModelVariant,
        pose: Pose,
        collision: Collision,
    },
    /// The model would block a player at `pose`.
    Blocking {
        variant: &'a ModelVariant,
        pose: Pose,
        jitter: Jitter,
    },
    Overlapping,
    NoCeiling,
}

/// Places the models and lights of all markers. `marker_nodes` is indexed by marker, and `frames` by storey.
pub(super) fn place_marker_models(
    placer: &mut PropPlacer,
    marker_nodes: &[Node],
    frames: &[Vec<PassageFrame>],
) -> Result<(), Error> {
    let level = placer.level;
    let progress = placer.meshers[0].context().progress;
    let mut occupancy = Occupancy::new(placer.meshers, placer.rules, frames);
    // Keys are placed first, so that no other model displaces a key.
    let non_key_indices = (0..level.markers.len())
        .filter(|&index| !matches!(level.markers[index].source, MarkerSource::Key(_)));
    let mut placements = Vec::new();
    for marker_index in level.key_marker_indices.iter().copied().chain(non_key_indices) {
        let node = &marker_nodes[marker_index];
        placements.extend(pose_model_at_marker(placer, &mut occupancy, marker_index, node));
        progress.check_cancelled()?;
    }
    for placement in &mut placements {
        if let PlacementOutcome::Blocking { variant, pose, jitter } = placement.outcome
            && let Some((pose, collision)) =
                resolve_blocking_pose(placement, variant, pose, jitter, &mut occupancy)
        {
            placement.outcome = PlacementOutcome::Model { variant, pose, collision };
        }
        progress.check_cancelled()?;
    }
    placements.iter().try_for_each(|placement| add_nodes(placer, placement))?;
    placer.warnings.extend(list_warnings(&placements));
    Ok(())
}

/// Selects a random model for the marker at `marker_index` and computes its pose. Returns `None` if no rule
/// applies to the marker.
fn pose_model_at_marker<'a>(
    placer: &PropPlacer<'a>,
    occupancy: &mut Occupancy,
    marker_index: usize,
    node: &Node,
) -> Option<MarkerPlacement<'a>> {
    let (marker, rules) = (&placer.level.markers[marker_index], placer.rules);
    let mesher = &*placer.meshers[usize::from(marker.storey)];
    let role = mesher.context().get_role_at(to_tile_vector(placer.level.metrics.cell_to_tile(marker.cell)));
    let is_key = matches!(marker.source, MarkerSource::Key(_));
    let rule = rules.find_for_marker(marker, role)?;
    let wall_depth = marker.wall.and_then(|_| measure_wall_protrusion(rules, role)).unwrap_or(0.0);
    let world_from_marker = node.world_transform * Affine3A::from_translation(Vec3::Z * wall_depth);
    let socket = MarkerSocket { mesher, marker, rule, world_from_marker };
    let with_outcome = |outcome| Some(MarkerPlacement { marker_index, socket, outcome });

    let mut rng = placer.create_rng_at(rule, node.world_transform, Vec3::ZERO);
    let Some(variant) = rule.draw_variant(&mut rng) else { return with_outcome(PlacementOutcome::LightOnly) };
    let jitter = socket.draw_jitter(variant, &mut rng);
    let Some(pose) = socket.compute_pose(variant, jitter, None) else {
        return with_outcome(PlacementOutcome::NoCeiling);
    };
    let bounds = socket.compute_world_bounds(variant, pose);
    if !is_key && occupancy.overlaps_other_model(marker_index, marker.storey, bounds) {
        return with_outcome(PlacementOutcome::Overlapping);
    }
    occupancy.add_model(marker_index, marker.storey, bounds);

    let floor_height = node.position().y + pose.floor_height;
    let has_collision = match rule.appearance.collides {
        CollisionPolicy::Always => true,
        // A key is a pickup, so it doesn't collide.
        CollisionPolicy::Auto => {
            !is_key && socket.is_on_floor(variant) && bounds.max.y - floor_height >= MIN_SOLID_HEIGHT
        }
        CollisionPolicy::Never => false,
    };
    if has_collision
        && bounds.min.y - floor_height < MIN_HEADROOM
        && !occupancy.get_free_space(marker.storey).try_add_prop(
            marker_index,
            socket.compute_footprint(variant, pose),
            DetourScope::WithinRoom,
        )
    {
        return with_outcome(PlacementOutcome::Blocking { variant, pose, jitter });
    }
    let collision = if has_collision { Collision::Hull } else { Collision::None };
    with_outcome(PlacementOutcome::Model { variant, pose, collision })
}

/// Returns the protrusion of the main face of the wall pieces for `role`, in meters, or `None` if there are
/// none.
fn measure_wall_protrusion(rules: &ResolvedRules, role: Option<RoleId>) -> Option<f32> {
    let wall_rule = rules.find_for_socket(Socket::Walls, role)?;
    Some(wall_rule.variants.first()?.fit.extent + wall_rule.offset.z)
}

/// Returns the first adjusted pose at which the model doesn't block a player, and its collision. Returns
/// `None` if no adjustment of `pose` is valid.
fn resolve_blocking_pose(
    placement: &MarkerPlacement,
    variant: &ModelVariant,
    pose: Pose,
    jitter: Jitter,
    occupancy: &mut Occupancy,
) -> Option<(Pose, Collision)> {
    let &MarkerPlacement { marker_index, socket, .. } = placement;
    let (storey, generator) = (socket.marker.storey, AdjustmentGenerator::new(socket, variant, pose, jitter));
    // Applies the first of `adjustments` that causes no overlap or blockage. Returns `None` and leaves
    // `occupancy` unchanged if there is none.
    let try_adjustments = |adjustments: &[Adjustment], collision, occupancy: &mut Occupancy| {
        adjustments.iter().find_map(|adjustment| {
            let pose = socket.compute_pose(variant, jitter, Some(adjustment))?;
            let bounds = socket.compute_world_bounds(variant, pose);
            if occupancy.overlaps_other_model(marker_index, storey, bounds) {
                return None;
            }
            let footprint = socket.compute_footprint(variant, pose);
            if collision != Collision::None
                && !occupancy.get_free_space(storey).try_add_prop(
                    marker_index,
                    footprint,
                    DetourScope::Adjacent,
                )
            {
                return None;
            }
            occupancy.add_model(marker_index, storey, bounds);
            Some((pose, collision))
        })
    };

    let nearby_adjustments = generator.list_nearby_adjustments(occupancy.get_free_space(storey));
    if let Some(resolved_pose) = try_adjustments(&nearby_adjustments, Collision::Hull, occupancy) {
        return Some(resolved_pose);
    }
    let step_over_adjustments = generator.list_step_over_adjustments(occupancy.get_free_space(storey));
    if let Some(resolved_pose) = try_adjustments(&step_over_adjustments, Collision::Hull, occupancy) {
        return Some(resolved_pose);
    }
    let distant_adjustments = generator.list_distant_adjustments(occupancy.get_free_space(storey));
    let resolved_pose = try_adjustments(&distant_adjustments, Collision::Hull, occupancy);
    if resolved_pose.is_some() || socket.rule.appearance.collides == CollisionPolicy::Always {
        return resolved_pose;
    }
    try_adjustments(&step_over_adjustments, Collision::None, occupancy)
}

fn add_nodes(placer: &mut PropPlacer, placement: &MarkerPlacement) -> Result<(), Error> {
    let MarkerPlacement { marker_index, socket, outcome } = placement;
    let parent = ParentNode::Marker(*marker_index);
    let slot =
        SocketSlot { storey: socket.marker.storey, parent, world_from_socket: socket.world_from_marker };
    match *outcome {
        PlacementOutcome::LightOnly => {
            placer.add_light(slot, socket.rule.appearance, socket.locate_standalone_light())
        }
        PlacementOutcome::Model { variant, pose, collision } => {
            let transform = pose.marker_from_model * variant.fit.transform;
            placer.add_model(slot, variant, transform, collision)?;
            let position =
                placer.find_light(variant, transform).unwrap_or(socket.locate_model_light(variant, pose));
            placer.add_light(slot, socket.rule.appearance, position)
        }
        PlacementOutcome::Blocking { .. } | PlacementOutcome::Overlapping | PlacementOutcome::NoCeiling => {
            Ok(())
        }
    }
}

/// Returns warnings about the omitted models in `placements`: one for each combination of marker set and
/// reason.
fn list_warnings(placements: &[MarkerPlacement]) -> Vec<Warning> {
    let mut omitted_model_counts = BTreeMap::<_, usize>::new();
    for MarkerPlacement { socket, outcome, .. } in placements {
        let reason = match outcome {
            PlacementOutcome::LightOnly | PlacementOutcome::Model { .. } => continue,
            PlacementOutcome::Blocking { .. } => {
                "would block a player: move the markers, scale the model down, or set collides = false"
            }
            PlacementOutcome::Overlapping => {
                "would overlap another: space the markers out, or scale the model down"
            }
            PlacementOutcome::NoCeiling => {
                "would have no ceiling to hang from: give the level a roof, with mesh.ceiling"
            }
        };
        *omitted_model_counts.entry((&socket.marker.kind, reason)).or_default() += 1;
    }
    let to_warning = |((kind, reason), count)| {
        Warning::Props(format!("the model is omitted at {count} of the {kind} markers, because it {reason}"))
    };
    omitted_model_counts.into_iter().map(to_warning).collect()
}
