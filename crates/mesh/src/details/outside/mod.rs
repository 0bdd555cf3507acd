//! Builds the exterior of a level: the ground, and the walls that confine a player outside a doorway.
//!
//! The exterior is laid out on the dual grid, whose *squares* have the centers of four tiles as corners. A
//! square is indexed by its top left tile, and is outside if any of the four is void. Each exterior wall
//! therefore ends on the center line of the level's outer wall.

mod areas;
mod doorways;
mod ground;
mod squares;
mod walls;

use crate::builder::{MeshContext, MeshNode};
pub(crate) use doorways::{Doorway, find_drop_warning, list_doorways};
use ground::Ground;

/// Builds the exterior meshes of the storey of `context`. `doorways` lists the doorways of all storeys.
pub(crate) fn build_exterior(context: &MeshContext, doorways: &[Doorway]) -> Vec<MeshNode> {
    let has_ground = context.settings.ground > 0.0 && context.storey_index == context.level.start.storey;
    let ground = has_ground.then(|| Ground::new(context));
    let areas = areas::assign_areas(context, ground.as_ref(), doorways);
    let mut meshes = ground.as_ref().map_or_else(Vec::new, Ground::build_meshes);
    meshes.extend(walls::build_walls(context, ground.as_ref(), &areas));
    meshes
}
