//! Creates a node at the center of each room.

use anahori_core::{Cancelled, Region, RegionId};
use glam::{DVec2, Quat};

use super::names::NodeNames;
use crate::math::to_tile_vector;
use crate::scene::{Node, NodeKind, RoomInfo};
use crate::styles::{ChunkMesher, StoreyMeshers};

/// Returns the node of each room and chamber. This computes the level's regions if they are not cached yet.
pub(crate) fn create_room_nodes(
    meshers: &StoreyMeshers,
    names: &mut NodeNames,
) -> Result<Vec<Node>, Cancelled> {
    let mut nodes = Vec::new();
    // Rooms added after generation are numbered last, and a room with no cells left still consumes a number.
    // This keeps the other rooms' names stable.
    for is_added in [false, true] {
        for mesher in meshers {
            let regions = mesher.context().storey.regions_with_progress(mesher.context().progress)?.iter();
            for (id, room) in regions.filter(|(_, region)| region.is_room() && region.is_added == is_added) {
                let name = names.allocate_name("Room");
                if room.cell_count > 0 {
                    nodes.push(create_node(&**mesher, id, room, name));
                }
            }
        }
    }
    Ok(nodes)
}

fn create_node(mesher: &dyn ChunkMesher, id: RegionId, room: &Region, name: String) -> Node {
    let (context, metrics) = (mesher.context(), mesher.context().level.metrics);
    let [min, max] = room.bounds.map(|cell| DVec2::from(metrics.get_cell_center(cell)));
    let position = mesher.get_cell_floor_point(room.center, room.center_offset);
    let top = mesher.get_tile_top_height(to_tile_vector(metrics.cell_to_tile(room.center)));
    let info = RoomInfo {
        region: id,
        kind: room.kind,
        role: context.level.get_role_name(room).map(str::to_owned),
        size_m: (max - min + metrics.cell_size).into(),
        height_m: (f64::from(top - position.y) * 100.0).round() / 100.0,
    };
    let node = Node::new(name, NodeKind::Room(Box::new(info)), context.storey_index);
    Node { room: Some(id), ..node.with_pose(context.add_elevation(position), Quat::IDENTITY) }
}
