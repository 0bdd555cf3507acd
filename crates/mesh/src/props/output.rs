//! The output of prop placement, and its size limit.

use anahori_core::{Error, Warning};
use glam::Vec3;

use crate::details::DoorSurround;
use crate::scene::{NamedAsset, Node};

/// The maximum number of props and lights in a level.
const MAX_NODE_COUNT: usize = 250_000;

/// The result of prop placement.
#[derive(Default)]
pub(crate) struct PlacedProps {
    /// The user's assets, followed by the built-in assets that the rules name.
    pub assets: Vec<NamedAsset>,
    /// The props and lights.
    pub nodes: Vec<PlacedNode>,
    /// One thin wall for each locked door with a frame. It closes the gap between the leaves and the passage.
    pub door_surrounds: Vec<DoorSurround>,
    pub warnings: Vec<Warning>,
}

/// A prop or a light that has its world transform, but is not in a scene graph yet.
pub(crate) struct PlacedNode {
    pub node: Node,
    pub parent: ParentNode,
    /// The +Z axis of the node's socket, in world space.
    pub socket_forward: Vec3,
}

/// The parent of a prop or a light.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ParentNode {
    /// The marker with this index.
    Marker(usize),
    /// The door with this index.
    Door(usize),
    /// A door leaf, by the index of its door and of its hinge.
    Leaf(usize, usize),
    /// The prop group of this storey.
    Storey(u8),
    /// The roof group of this storey.
    Roof(u8),
}

/// Returns an error if `node_count` props and lights exceed [`MAX_NODE_COUNT`].
pub(super) fn check_node_count(node_count: usize) -> Result<(), Error> {
    if node_count <= MAX_NODE_COUNT {
        return Ok(());
    }
    let message = format!(
        "this level would have more props and lights than the limit of {MAX_NODE_COUNT}: make the grid smaller, or use fewer rules"
    );
    Err(Error::setting("prop", message))
}
