//! Applies linear blend skinning to a mesh, using the default transforms of its joint nodes.

use std::collections::HashMap;

use glam::{Affine3A, Mat4};
use gltf::json::mesh::Semantic;
use gltf::json::{Index, Skin};

use super::accessors::Buffers;
use super::document::{format_corruption_error, get_item};
use super::primitive::PrimitiveReader;
use super::scene::{find_root_nodes, flatten_nodes};

/// The model-space transform of every node in the file, by node index. Nodes outside the scene are included,
/// because they can be joints.
pub(super) struct Pose(HashMap<usize, Affine3A>);

impl Pose {
    pub fn new(buffers: &Buffers) -> Result<Self, String> {
        let nodes = &buffers.root().nodes;
        let flattened = flatten_nodes(nodes, &find_root_nodes(nodes))?;
        Ok(Self(flattened.into_iter().map(|node| (node.index, node.model_from_node)).collect()))
    }

    /// Returns, for each joint of a skin, the matrix from the mesh's bind space to the model's space.
    pub fn compute_joint_matrices(&self, buffers: &Buffers, index: Index<Skin>) -> Result<Vec<Mat4>, String> {
        let skin = get_item(buffers.root(), index, "skin")?;
        buffers.count_decoded_values(16 * skin.joints.len())?;
        let inverse_bind_matrices =
            skin.inverse_bind_matrices.map(|accessor| buffers.read_accessor(accessor)).transpose()?;
        let compute_matrix = |(joint, node): (usize, &Index<_>)| {
            let joint_from_bind = match &inverse_bind_matrices {
                Some(matrices) => Mat4::from_cols_array(matrices.get(joint)?),
                None => Mat4::IDENTITY,
            };
            Some(*self.0.get(&node.value())? * joint_from_bind)
        };
        let matrices: Option<_> = skin.joints.iter().enumerate().map(compute_matrix).collect();
        matrices.ok_or_else(|| {
            format_corruption_error(format_args!(
                "a joint of skin {index} has no node or no inverse bind matrix"
            ))
        })
    }
}

/// Returns each vertex's weighted mean of `joint_matrices`, or `None` if the primitive has no joint weights.
pub(super) fn blend_joint_matrices(
    reader: &PrimitiveReader,
    joint_matrices: &[Mat4],
) -> Result<Option<Vec<Affine3A>>, String> {
    let mut sums = Vec::new();
    for set in 0.. {
        let joints = reader.read_attribute::<4>(Semantic::Joints(set))?;
        let weights = reader.read_attribute::<4>(Semantic::Weights(set))?;
        let Some((joints, weights)) = joints.zip(weights) else { break };
        sums.resize(reader.vertex_count, (Mat4::ZERO, 0.0));
        for ((matrix_sum, weight_sum), (joints, weights)) in
            sums.iter_mut().zip(joints.into_iter().zip(weights))
        {
            for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                let matrix = joint_matrices.get(joint as usize).ok_or_else(|| {
                    format_corruption_error(format_args!(
                        "a vertex refers to joint {joint} of {}",
                        joint_matrices.len()
                    ))
                })?;
                *matrix_sum += *matrix * weight;
                *weight_sum += weight;
            }
        }
    }
    let compute_mean = |&(matrix_sum, weight_sum): &(Mat4, f32)| {
        if weight_sum > 0.0 { Affine3A::from_mat4(matrix_sum / weight_sum) } else { Affine3A::IDENTITY }
    };
    Ok((!sums.is_empty()).then(|| sums.iter().map(compute_mean).collect()))
}
