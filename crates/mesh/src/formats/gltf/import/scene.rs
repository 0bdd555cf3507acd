//! Flattens a glTF node hierarchy.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Index, Node};

use super::document::format_corruption_error;
use super::extensions::VISIBILITY;

pub(super) struct SceneNode<'a> {
    pub index: usize,
    pub node: &'a Node,
    pub model_from_node: Affine3A,
    /// `false` if `KHR_node_visibility` hides this node or an ancestor.
    pub is_visible: bool,
}

/// Returns `roots` and their descendants in depth-first order.
pub(super) fn flatten_nodes<'a>(
    nodes: &'a [Node],
    roots: &[Index<Node>],
) -> Result<Vec<SceneNode<'a>>, String> {
    let mut is_visited = vec![false; nodes.len()];
    let mut flattened = Vec::new();
    let mut stack: Vec<_> = roots.iter().rev().map(|root| (root.value(), Affine3A::IDENTITY, true)).collect();
    while let Some((index, model_from_parent, is_parent_visible)) = stack.pop() {
        let node = nodes
            .get(index)
            .ok_or_else(|| format_corruption_error(format_args!("node {index} does not exist")))?;
        if std::mem::replace(&mut is_visited[index], true) {
            return Err(format_corruption_error(format_args!(
                "node {index} has two parents, or is its own ancestor"
            )));
        }
        let model_from_node = model_from_parent * get_local_transform(node);
        let is_visible = is_parent_visible && !is_hidden(node);
        flattened.push(SceneNode { index, node, model_from_node, is_visible });
        stack.extend(
            node.children.iter().flatten().rev().map(|child| (child.value(), model_from_node, is_visible)),
        );
    }
    Ok(flattened)
}

/// Returns the indices of the `nodes` that have no parent.
pub(super) fn find_root_nodes(nodes: &[Node]) -> Vec<Index<Node>> {
    let mut is_root = vec![true; nodes.len()];
    for child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        if let Some(is_root) = is_root.get_mut(child.value()) {
            *is_root = false;
        }
    }
    (0..).zip(is_root).filter(|&(_, is_root)| is_root).map(|(index, _)| Index::new(index)).collect()
}

fn is_hidden(node: &Node) -> bool {
    let visibility = node.extensions.as_ref().and_then(|extensions| extensions.others.get(VISIBILITY));
    visibility.is_some_and(|visibility| visibility["visible"] == false)
}

fn get_local_transform(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => compose_transform(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}

/// Returns the affine transform of the given components. An absent component is the identity.
pub(super) fn compose_transform(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation).normalize()),
        translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
