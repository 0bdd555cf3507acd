//! Adjacency queries on the squares of the dual grid.

use anahori_core::TileKind;
use glam::IVec2;

use crate::builder::{self, MeshContext};
use crate::math::AXIS_STEPS;

/// Returns whether any corner of `square` is a void tile.
pub(super) fn is_outside(context: &MeshContext, square: IVec2) -> bool {
    builder::get_corner_tiles(square).iter().any(|&tile| context.get_tile(tile) == TileKind::Void)
}

/// An edge of a square that a player can cross into an exterior square.
pub(super) struct SquareEdge {
    /// The square across the edge.
    pub neighbor: IVec2,
    /// The tiles at the edge's two endpoints.
    pub endpoints: [IVec2; 2],
}

/// Returns the edges of `square` that are shared with an exterior square. An edge is excluded if both of its
/// endpoints are wall tiles.
pub(super) fn list_open_edges(context: &MeshContext, square: IVec2) -> impl Iterator<Item = SquareEdge> {
    AXIS_STEPS.into_iter().filter_map(move |step| {
        let endpoints = get_edge_endpoints(square, step);
        let is_open = is_outside(context, square + step)
            && endpoints.iter().any(|&tile| context.get_tile(tile) != TileKind::Wall);
        is_open.then_some(SquareEdge { neighbor: square + step, endpoints })
    })
}

/// Returns the endpoint tiles of the edge of `square` in the direction `step`, from left to right as seen
/// from inside `square`.
pub(super) fn get_edge_endpoints(square: IVec2, step: IVec2) -> [IVec2; 2] {
    [-1, 1].map(|sign| square + (IVec2::ONE + step + sign * step.perp()) / 2)
}
