//! Builds the surface of a storey's water or lava.

use std::sync::Arc;

use anahori_core::{Liquid, Terrain, TileKind};
use glam::{IVec2, Vec3};

use crate::builder::{self, MeshContext, MeshNode, format_storey_name};
use crate::math::to_tile_pos;
use crate::scene::{Geometry, Mesh, Node, NodeKind, Primitive};
use crate::settings::BuiltInMaterial;

/// The surface is lowered by this many meters, so that it does not z-fight with a floor of the same height.
const Z_FIGHT_OFFSET: f32 = 0.005;

/// Returns the liquid surface of the storey of `context` as horizontal rectangles, or `None` if the storey
/// has no liquid.
///
/// The liquid also covers a noise-displaced floor, which can be up to `floor_displacement` meters below its
/// nominal height.
pub(crate) fn build_liquid_surface(context: &MeshContext, floor_displacement: f32) -> Option<MeshNode> {
    let heights = context.heights.filter(|heights| heights.has_water_table())?;
    let get_tile_surface = |tile: IVec2| {
        let tile = to_tile_pos(tile);
        let surface = heights.get_water_table(tile)?;
        (heights.get_floor_range(tile)[0] - f64::from(floor_displacement) < surface).then_some(surface as f32)
    };
    // The liquid extends into a stairwell until the stairs rise above it.
    let get_tile_kind = |tile: IVec2| {
        let is_stairs = context.shafts.iter().any(|shaft| shaft.is_ascending && shaft.contains_tile(tile, 0));
        if is_stairs { TileKind::Floor } else { context.get_tile(tile) }
    };
    let get_square_surface = |square: IVec2| {
        let corners = builder::get_corner_tiles(square);
        let tile_kinds = corners.map(get_tile_kind);
        if tile_kinds.contains(&TileKind::Void) || !tile_kinds.contains(&TileKind::Floor) {
            return None;
        }
        // With sloped terrain, the floor continues to descend toward the wall, so wall tiles are also tested.
        let has_ground =
            |tile: &IVec2| get_tile_kind(*tile) == TileKind::Floor || heights.terrain == Terrain::Slopes;
        corners.into_iter().filter(has_ground).filter_map(get_tile_surface).reduce(f32::max)
    };
    let rectangles =
        builder::cover_with_rectangles([IVec2::ZERO, context.frame.get_max_tile()], get_square_surface);
    if rectangles.is_empty() {
        return None;
    }
    let create_quad = |(corners, surface): ([IVec2; 2], f32)| {
        let [min, max] = corners.map(|tile| context.frame.snap_to_world(context.frame.get_tile_center(tile)));
        [[min.x, min.y], [min.x, max.y], [max.x, max.y], [max.x, min.y]]
            .map(|[x, z]| context.add_elevation(Vec3::new(x, surface - Z_FIGHT_OFFSET, z)))
    };
    let material = match heights.liquid {
        Liquid::Water => BuiltInMaterial::Water,
        Liquid::Lava => BuiltInMaterial::Lava,
    };
    let name = format_storey_name(material.name(), context.storey_index);
    let primitive =
        Primitive::new(Geometry::from_quads(rectangles.into_iter().map(create_quad)), material.id());
    Some(MeshNode {
        node: Node::new(name.clone(), NodeKind::Liquid(heights.liquid), context.storey_index),
        mesh: Arc::new(Mesh { name, primitives: vec![primitive] }),
    })
}
