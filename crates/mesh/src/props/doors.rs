//! Places the frames and the leaf models of doors.

use anahori_core::{Door, Error, TileKind};
use glam::{Affine3A, Vec3};

use super::frame::FittedFrame;
use super::frame_socket::{FrameSocket, compute_spans};
use super::min_passage::MinPassage;
use super::output::ParentNode;
use super::placer::{PropPlacer, SocketSlot};
use crate::builder::MeshContext;
use crate::details::{DoorLayout, DoorSurround};
use crate::math::{to_tile_offset, to_tile_pos, to_tile_vector};
use crate::scene::Collision;
use crate::settings::Socket;
use crate::styles::ChunkMesher;

/// Places the frame and leaf models of `doors`. Returns one `DoorSurround` for each locked door with a frame:
/// a thin wall that closes the gap between the leaves and the passage.
pub(super) fn place_door_models(
    placer: &mut PropPlacer,
    doors: &mut [DoorLayout],
) -> Result<Vec<DoorSurround>, Error> {
    let (level, rules, mut surrounds) = (placer.level, placer.rules, Vec::new());
    for (door_index, door) in doors.iter_mut().enumerate() {
        let regions = level.storey(door.storey).regions();
        let role = level.doors[door_index].rooms.iter().find_map(|&room| regions[room].role);
        let slot = SocketSlot {
            storey: door.storey,
            parent: ParentNode::Door(door_index),
            world_from_socket: door.compute_transform(),
        };
        let socket =
            create_door_socket(&*placer.meshers[usize::from(door.storey)], &level.doors[door_index], door);
        if let Some(rule) = rules.find_for_socket(Socket::Doorways, role)
            && let Some(frame) = FittedFrame::create_for_socket(placer, rule, &socket)
        {
            frame.add_nodes(placer, slot, Some(ParentNode::Leaf(door_index, 0)))?;
            if let Some(leaf_bounds) = frame.fit_door(door).filter(|_| socket.is_locked) {
                surrounds.push(DoorSurround { door_index, heights: socket.heights, leaf_bounds });
            }
        }
        // The frame model may include a door leaf.
        if door.has_leaf_props {
            continue;
        }

        let locked_rule =
            if door.leaf.is_locked { rules.find_for_socket(Socket::LockedDoors, role) } else { None };
        let Some(rule) = locked_rule.or(rules.find_for_socket(Socket::Doors, role)) else { continue };
        let Some(variant) = placer.draw_variant_at(rule, slot.world_from_socket, Vec3::ZERO) else {
            continue;
        };
        door.has_leaf_props = true;
        for (leaf_index, (hinge, rotation)) in door.list_hinges().enumerate() {
            let world_from_leaf =
                slot.world_from_socket * Affine3A::from_rotation_translation(rotation, hinge);
            let spans = compute_spans(rule, variant, [0.0, door.leaf.width], door.leaf.heights);
            let slot = SocketSlot {
                parent: ParentNode::Leaf(door_index, leaf_index),
                world_from_socket: world_from_leaf,
                ..slot
            };
            placer.fill_socket(slot, rule, variant, spans, Collision::None)?;
        }
    }
    Ok(surrounds)
}

fn create_door_socket<'a>(mesher: &'a dyn ChunkMesher, door: &Door, layout: &DoorLayout) -> FrameSocket<'a> {
    let (context, tile_width) =
        (mesher.context(), layout.width - 2.0 * mesher.get_displacement_bounds().horizontal);
    let passage = MinPassage::new(&context.level.metrics);
    // If a wall or a ledge blocks one tile of a wide door, the only path may be at one end of the door.
    let needs_center_only = is_approachable_everywhere(context, door);
    FrameSocket {
        mesher,
        world_from_socket: layout.compute_transform(),
        width: layout.width,
        heights: layout.leaf.heights,
        tile_extent: [tile_width, context.level.metrics.wall_thickness as f32],
        min_opening_width: if needs_center_only { passage.width } else { tile_width - 2.0 * passage.margin },
        is_locked: layout.leaf.is_locked,
    }
}

/// Returns whether each tile of `door` has floor on both sides, with no ledge.
fn is_approachable_everywhere(context: &MeshContext, door: &Door) -> bool {
    let (step, axis) = (to_tile_offset(door.facing), door.facing.axis());
    door.tiles.iter().all(|&tile| {
        [step, -step].map(|step| to_tile_vector(tile) + step).into_iter().all(|neighbor| {
            context.get_tile(neighbor) == TileKind::Floor
                && context.heights.is_none_or(|heights| !heights.is_ledge(tile, to_tile_pos(neighbor), axis))
        })
    })
}
