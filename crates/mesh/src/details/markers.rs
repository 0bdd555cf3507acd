//! Positions Start, Goal, the markers and the route on the meshed floors and walls.

use anahori_core::{Cancelled, CellLocation, Direction, Level, Marker, MarkerSource};
use glam::Vec3;

use super::names::NodeNames;
use crate::math::{YawDegrees, to_tile_offset, to_tile_vector};
use crate::scene::{MarkerInfo, Node, NodeKind};
use crate::styles::{ChunkMesher, StoreyMeshers, WallMarkerMap};

/// Returns the nodes of Start and Goal.
pub(crate) fn create_endpoint_nodes(level: &Level, meshers: &StoreyMeshers) -> [Node; 2] {
    let create_node = |name: &str,
                       kind: fn(YawDegrees) -> NodeKind,
                       CellLocation { storey, position: cell },
                       direction: Direction| {
        let (mesher, yaw) = (&meshers[usize::from(storey)], YawDegrees::from(direction));
        let position = mesher.context().add_elevation(mesher.get_cell_floor_point(cell, [0.0; 2]));
        Node::new(name.into(), kind(yaw), storey).with_pose(position, yaw.to_rotation())
    };
    [
        create_node("Start", NodeKind::Start, level.start, level.start_facing()),
        create_node("Goal", NodeKind::Goal, level.goal, Direction::South),
    ]
}

/// Returns the node of each marker of `level`, at the corresponding item of `positions`.
pub(crate) fn create_marker_nodes(level: &Level, positions: &[Vec3], names: &NodeNames) -> Vec<Node> {
    let create_node = |(index, marker): (usize, &Marker)| {
        let yaw = YawDegrees(marker.yaw_degrees);
        let info = Box::new(MarkerInfo {
            index,
            kind: marker.kind.clone(),
            yaw,
            distance_m: marker
                .distance
                .map(|move_count| f64::from(move_count) * level.metrics.cell_spacing()),
            properties: marker.properties.clone(),
        });
        let kind = match marker.source {
            MarkerSource::Key(lock_index) => NodeKind::Key { lock_index, marker: info },
            _ => NodeKind::Marker(info),
        };
        Node::new(names.markers[index].clone(), kind, marker.storey)
            .with_pose(positions[index], yaw.to_rotation())
    };
    level.markers.iter().enumerate().map(create_node).collect()
}

/// Returns the world position of each marker of `level`, on the floor or on a wall.
pub(crate) fn compute_marker_positions(
    level: &Level,
    meshers: &StoreyMeshers,
) -> Result<Vec<Vec3>, Cancelled> {
    let (mut positions, mut wall_markers_by_storey) = (Vec::new(), vec![WallMarkerMap::new(); meshers.len()]);
    for (index, marker) in level.markers.iter().enumerate() {
        let mesher = &*meshers[usize::from(marker.storey)];
        let Some(direction) = marker.wall else {
            positions.push(mesher.get_cell_floor_point(marker.cell, marker.offset));
            continue;
        };
        let (frame, center) =
            (&mesher.context().frame, mesher.context().get_position_in_cell(marker.cell, marker.offset));
        let wall_offset = to_tile_offset(direction).as_dvec2() * level.metrics.cell_size / 2.0;
        let world_xz = frame.snap_to_world(center + wall_offset);
        positions.push(Vec3::new(world_xz.x, compute_height_on_wall(mesher, marker), world_xz.y));
        let wall_markers = &mut wall_markers_by_storey[usize::from(marker.storey)];
        wall_markers.entry((frame.quantize_position(center), direction)).or_default().push(index);
    }
    for (mesher, wall_markers) in meshers.iter().zip(&wall_markers_by_storey) {
        if !wall_markers.is_empty() {
            mesher.project_wall_markers(wall_markers, &mut positions)?;
        }
    }
    for (position, marker) in positions.iter_mut().zip(&level.markers) {
        *position = meshers[usize::from(marker.storey)].context().add_elevation(*position);
    }
    Ok(positions)
}

/// Returns the Y coordinate that is `marker.height` meters above the floor, clamped to the top of the wall.
fn compute_height_on_wall(mesher: &dyn ChunkMesher, marker: &Marker) -> f32 {
    let context = mesher.context();
    if context.heights.is_none() {
        return marker.height.min(context.settings.wall_height) as f32;
    }
    let top = mesher.get_tile_top_height(to_tile_vector(context.level.metrics.cell_to_tile(marker.cell)));
    (context.sample_ground_height(context.get_position_in_cell(marker.cell, [0.0; 2])) + marker.height as f32)
        .min(top)
}

/// Returns the world position of the floor at the center of each cell of the route of `level`.
pub(crate) fn compute_route_positions(level: &Level, meshers: &StoreyMeshers) -> Vec<Vec3> {
    let compute_position = |&location: &CellLocation| {
        let mesher = &meshers[usize::from(location.storey)];
        let position =
            mesher.context().add_elevation(mesher.get_cell_floor_point(location.position, [0.0; 2]));
        if level.find_stairwell_at(location).is_some() {
            position.with_y(level.get_floor_height(location) as f32)
        } else {
            position
        }
    };
    level.route.iter().map(compute_position).collect()
}
