//! Groups a level's props into batches, so that one draw call covers all instances of a mesh on a storey.

use std::collections::BTreeMap;
use std::ops::Range;

use anahori::Model;
use anahori::scene::{MeshId, Node, NodeId, NodeKind};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec4};

use super::gameplay::{GameplayState, compute_leaf_swing};

/// The first three rows of a prop's world transform.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance([Vec4; 3]);

impl From<Affine3A> for Instance {
    fn from(transform: Affine3A) -> Self {
        let matrix = Mat4::from(transform);
        Self([0, 1, 2].map(|row| matrix.row(row)))
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct InstanceBatch {
    pub storey: u8,
    pub mesh: MeshId,
    /// A range of [`InstanceBatches::instances`].
    pub instances: Range<u32>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct InstanceBatches {
    pub instances: Vec<Instance>,
    pub batches: Vec<InstanceBatch>,
}

/// Returns whether `node` is a door leaf or a key, which can move or disappear in walk mode.
fn is_movable(node: &Node) -> bool {
    matches!(node.kind, NodeKind::DoorLeaf { .. } | NodeKind::Key { .. })
}

/// Returns the door leaves and keys of `model` that have children.
pub(super) fn list_movable_parents(model: &Model) -> Vec<NodeId> {
    let leaves = model.doors.iter().flat_map(|&door| &model[door].children);
    leaves
        .chain(&model.markers)
        .copied()
        .filter(|&id| is_movable(&model[id]) && !model[id].children.is_empty())
        .collect()
}

impl InstanceBatches {
    /// Batches the props of `model` that the player cannot move.
    pub fn from_static_props(model: &Model) -> Self {
        let props = model.props().filter(|prop| !model.get_parent(prop).is_some_and(is_movable));
        Self::from_nodes(props.map(|prop| (prop, prop.world_transform)))
    }

    /// Batches the props attached to `movable_parents`. `gameplay` supplies the door angles and collected
    /// keys. If it is `None`, all doors are closed and all keys are included.
    pub fn from_movable_props(
        model: &Model,
        movable_parents: &[NodeId],
        gameplay: Option<&GameplayState>,
    ) -> Self {
        let is_collected = |parent: &Node| matches!((&parent.kind, gameplay), (&NodeKind::Key { lock_index, .. }, Some(gameplay)) if gameplay.has_key[lock_index]);
        let parents = movable_parents.iter().map(|&id| &model[id]).filter(|parent| !is_collected(parent));
        Self::from_nodes(parents.flat_map(|parent| {
            let swing = gameplay.map_or(Affine3A::IDENTITY, |gameplay| compute_leaf_swing(parent, gameplay));
            parent.children.iter().map(move |&child| (&model[child], swing * model[child].world_transform))
        }))
    }

    /// Batches each of `nodes` that has a mesh, at the world transform that it is paired with.
    fn from_nodes<'a>(nodes: impl Iterator<Item = (&'a Node, Affine3A)>) -> Self {
        let mut groups = BTreeMap::<_, Vec<Instance>>::new();
        for (node, transform) in nodes {
            if let Some(mesh) = node.mesh {
                groups.entry((node.storey, mesh)).or_default().push(transform.into());
            }
        }
        let mut batches = Self::default();
        for ((storey, mesh), instances) in groups {
            let first_index = batches.instances.len() as u32;
            batches.instances.extend(instances);
            batches.batches.push(InstanceBatch {
                storey,
                mesh,
                instances: first_index..batches.instances.len() as u32,
            });
        }
        batches
    }
}
