//! Generates tangents from positions, normals and UVs.

use glam::{Vec3A, Vec4};

use super::geometry::{Indices, Vertex};

/// Returns one tangent for each of `vertices`. XYZ is the unit direction of increasing U, and W is the sign
/// of glTF's bitangent.
pub(crate) fn generate_tangents(vertices: &[Vertex], indices: &Indices) -> Vec<Vec4> {
    let mut tangents = vec![Vec4::ZERO; vertices.len()];
    for corners in indices.triangles() {
        let [a, b, c] = corners.map(|index| &vertices[index as usize]);
        let [edge_ab, edge_ac] = [b, c].map(|corner| Vec3A::from(corner.position - a.position));
        let [uv_b, uv_c] = [b, c].map(|corner| corner.uv - a.uv);
        // V increases downward, so unmirrored UVs have the opposite winding to their triangle.
        let winding = uv_b.perp_dot(uv_c).signum();
        let tangent = ((edge_ab * uv_c.y - edge_ac * uv_b.y) * winding).extend(-winding);
        for index in corners {
            tangents[index as usize] += tangent;
        }
    }

    for (tangent, vertex) in tangents.iter_mut().zip(vertices) {
        let normal = Vec3A::from(vertex.normal);
        let orthogonal = Vec3A::from_vec4(*tangent).reject_from_normalized(normal);
        *tangent = orthogonal
            .try_normalize()
            .unwrap_or_else(|| normal.any_orthonormal_vector())
            .extend(tangent.w.signum());
    }
    tangents
}
