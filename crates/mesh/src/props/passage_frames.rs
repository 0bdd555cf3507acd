//! Places frames with no door across passages that are one cell wide.

use anahori_core::{CellLocation, CellPos, CollisionPolicy, Direction, Error, TileKind};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::frame::FittedFrame;
use super::frame_socket::FrameSocket;
use super::free_space::FreeSpace;
use super::min_passage::MinPassage;
use super::output::{ParentNode, check_node_count};
use super::placer::{PropPlacer, SocketSlot};
use super::rect::Rect;
use super::rules::ResolvedRule;
use crate::builder::QuantizedFrame;
use crate::math::{YawDegrees, to_tile_offset, to_tile_vector};
use crate::settings::Socket;
use crate::styles::ChunkMesher;

pub(super) struct PassageFrame<'a> {
    frame: FittedFrame<'a>,
    slot: SocketSlot,
    has_collision: bool,
}

impl<'a> PassageFrame<'a> {
    fn create_for_socket(
        placer: &mut PropPlacer,
        rule: &'a ResolvedRule,
        socket: &FrameSocket,
    ) -> Option<Self> {
        let (frame, has_collision) = (
            FittedFrame::create_for_socket(placer, rule, socket)?,
            rule.appearance.collides != CollisionPolicy::Never,
        );
        if has_collision && frame.has_only_leaves(placer) {
            placer.record_blocking_frame(rule);
            return None;
        }
        let storey = socket.mesher.context().storey_index;
        Some(Self {
            frame,
            slot: SocketSlot {
                storey,
                parent: ParentNode::Storey(storey),
                world_from_socket: socket.world_from_socket,
            },
            has_collision,
        })
    }

    pub fn add_nodes(&self, placer: &mut PropPlacer) -> Result<(), Error> {
        // A leaf in the frame model would look closed, and a passage has no door node to open it.
        self.frame.add_nodes(placer, self.slot, (!self.has_collision).then_some(self.slot.parent))
    }

    pub fn add_obstacles(&self, free_space: &mut FreeSpace, quantized_frame: &QuantizedFrame) {
        if !self.has_collision {
            return;
        }
        let to_map_position = |point: Vec3| {
            quantized_frame.world_to_map(self.slot.world_from_socket.transform_point3(point).xz())
        };
        // `fit_frame` guarantees the minimum opening width, but `free_space.radius()` adds a navmesh margin
        // to it.
        let half_opening = free_space.radius() as f32;
        let [left, right] = self.frame.compute_post_bounds();
        let left = left.to_array().map(|corner| corner.with_x(corner.x.min(-half_opening)));
        let right = right.to_array().map(|corner| corner.with_x(corner.x.max(half_opening)));
        free_space.add_frame([left, right].map(|post| Rect::from_points(post.map(to_map_position))));
    }
}

/// Selects and fits the passage frames of the storey of `mesher`. It runs before marker models are placed,
/// because they must avoid the frames.
pub(super) fn fit_frames<'a>(
    placer: &mut PropPlacer<'a>,
    mesher: &dyn ChunkMesher,
) -> Result<Vec<PassageFrame<'a>>, Error> {
    let (context, level, rules) = (mesher.context(), placer.level, placer.rules);
    let mut frames = Vec::new();
    if !rules.has_models_on(Socket::Passages) {
        return Ok(frames);
    }
    let (storey, metrics) = (context.storey_index, level.metrics);
    let markers =
        level.markers.iter().map(|marker| marker.location()).filter(|location| location.storey == storey);
    let doors =
        level.doors.iter().filter(|door| door.storey == storey).flat_map(|door| door.tiles.iter().copied());
    let occupied_tiles: FxHashSet<_> =
        markers.map(|location| metrics.cell_to_tile(location.position)).chain(doors).collect();

    let [column_count, row_count] = metrics.cell_counts();
    for cell in (0..row_count).flat_map(|y| (0..column_count).map(move |x| CellPos::new(x, y))) {
        let tile_indices = metrics.cell_to_tile(cell);
        let tile = to_tile_vector(tile_indices);
        let has_on_both_sides = |direction: Direction, kind: TileKind| {
            [1, -1].iter().all(|&side| context.get_tile(tile + side * to_tile_offset(direction)) == kind)
        };
        let is_passage_axis = |&direction: &Direction| {
            has_on_both_sides(direction, TileKind::Floor)
                && has_on_both_sides(direction.rotate_clockwise(1), TileKind::Wall)
        };
        let Some(direction) = [Direction::East, Direction::South].into_iter().find(is_passage_axis) else {
            continue;
        };
        let is_stairs = context.heights.is_some_and(|heights| heights.get_flight(tile_indices).is_some())
            || level.find_stairwell_at(CellLocation::new(storey, cell)).is_some();
        if context.get_tile(tile) != TileKind::Floor || is_stairs || occupied_tiles.contains(&tile_indices) {
            continue;
        }
        let Some(rule) = rules.find_for_socket(Socket::Passages, context.get_role_at(tile)) else { continue };
        if [cell.x, cell.y][direction.axis()] % rule.settings.spacing == 0 {
            frames.extend(PassageFrame::create_for_socket(
                placer,
                rule,
                &create_passage_socket(mesher, cell, direction),
            ));
            check_node_count(frames.len())?;
            context.progress.check_cancelled()?;
        }
    }
    Ok(frames)
}

fn create_passage_socket(mesher: &dyn ChunkMesher, cell: CellPos, direction: Direction) -> FrameSocket<'_> {
    let (context, displacement, floor) =
        (mesher.context(), mesher.get_displacement_bounds(), mesher.get_cell_floor_point(cell, [0.0; 2]));
    let metrics = &context.level.metrics;
    FrameSocket {
        mesher,
        world_from_socket: Affine3A::from_rotation_translation(
            YawDegrees::from(direction).to_rotation(),
            context.add_elevation(floor),
        ),
        width: metrics.cell_size as f32 + displacement.horizontal,
        heights: [
            -displacement.vertical,
            mesher.get_tile_top_height(to_tile_vector(metrics.cell_to_tile(cell))) - floor.y,
        ],
        tile_extent: [metrics.cell_size as f32; 2],
        min_opening_width: MinPassage::new(metrics).width,
        is_locked: false,
    }
}
