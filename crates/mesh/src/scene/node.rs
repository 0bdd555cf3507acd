use anahori_core::RegionId;
use glam::{Affine3A, Quat, Vec3};

use super::ids::{MeshId, NodeId};
use super::kind::NodeKind;
use super::light::Light;
use super::transform::Transform;

/// A node of the scene graph.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The name, such as `Door_001`. It has no engine suffix; the exporter derives that from `collision`.
    pub name: String,
    /// The node's function in the level, with its gameplay data.
    pub kind: NodeKind,
    /// The transform from the node's space to its parent's.
    pub transform: Transform,
    /// The transform from the node's space to world space.
    pub world_transform: Affine3A,
    /// The parent, or `None` for the root.
    pub parent: Option<NodeId>,
    /// The children, in export order.
    pub children: Vec<NodeId>,
    /// The mesh that is drawn at the node, if any.
    pub mesh: Option<MeshId>,
    /// The light at the node, if any.
    pub light: Option<Light>,
    /// The collider to build from `mesh`.
    pub collision: Collision,
    /// An index into [`Model::storeys`](super::Model::storeys). A stairwell belongs to its lower storey, and
    /// the root to storey 0.
    pub storey: u8,
    /// The room that contains the node, among the regions of its storey. It is `None` in a passage, and for
    /// nodes that can span several rooms: groups, level geometry, liquids, and doors with their descendants.
    /// It is always `None` in a model without room data: see [`Model::rooms`](super::Model::rooms).
    pub room: Option<RegionId>,
}

/// The shape of a node's collider.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Collision {
    /// The node has no collider.
    None,
    /// The convex hull of the node's mesh.
    Hull,
    /// The triangles of the node's mesh.
    Triangles,
}

impl Node {
    /// Creates a node with the identity transform, and no parent, mesh or light.
    pub(crate) fn new(name: String, kind: NodeKind, storey: u8) -> Self {
        Self {
            name,
            kind,
            transform: Transform::IDENTITY,
            world_transform: Affine3A::IDENTITY,
            parent: None,
            children: Vec::new(),
            mesh: None,
            light: None,
            collision: Collision::None,
            storey,
            room: None,
        }
    }

    /// Sets `transform` and `world_transform` to `translation` and `rotation`. The parent's world transform
    /// is assumed to be the identity.
    pub(crate) fn with_pose(self, translation: Vec3, rotation: Quat) -> Self {
        Self {
            transform: Transform { translation, rotation, scale: Vec3::ONE },
            world_transform: Affine3A::from_rotation_translation(rotation, translation),
            ..self
        }
    }

    /// Returns the node's origin in world space.
    pub fn position(&self) -> Vec3 {
        self.world_transform.translation.into()
    }

    /// Returns the node's +Z axis in world space, which is the direction that a marker or a door faces.
    pub fn forward(&self) -> Vec3 {
        self.world_transform.z_axis.into()
    }
}
