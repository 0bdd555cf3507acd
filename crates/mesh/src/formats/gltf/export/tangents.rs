//! Generates tangents for level geometry that prevent Godot from quantizing its vertex positions.
//!
//! Godot's importer quantizes each primitive to 16 bits within its own bounds, which causes cracks between
//! the floor and the walls. It does not quantize a primitive if any tangent is not perpendicular to its
//! normal. One tangent in each primitive is therefore tilted by an imperceptible angle.

use glam::Vec4;

use crate::scene::{Geometry, PrimitiveSummary, SceneStream, generate_tangents};

/// The angle by which one tangent is tilted toward its normal. It is ten times Godot 4.6's tolerance for
/// perpendicularity.
const TILT_RADIANS: f32 = 0.001;

/// The size limit of a `.glb`, minus a reserve for its JSON and textures.
const MAX_GEOMETRY_BYTES: u64 = (4 << 30) - (256 << 20);

/// Returns whether the level geometry of `scene` fits in a `.glb` with tangents.
pub(super) fn can_fit_tangents(scene: &SceneStream) -> bool {
    let summaries = scene.summaries().flat_map(|(_, summaries)| summaries);
    summaries.map(|&summary| PrimitiveSummary { has_tangents: true, ..summary }.count_bytes()).sum::<u64>()
        <= MAX_GEOMETRY_BYTES
}

/// Returns a tangent for each of `vertices`. The tangent of the first triangle's first vertex is tilted by
/// `TILT_RADIANS`.
pub(super) fn generate_tilted_tangents(Geometry { vertices, indices, .. }: &Geometry) -> Vec<Vec4> {
    let mut tangents = generate_tangents(vertices, indices);
    // Godot checks only the vertices that a triangle uses.
    if let Some([first, ..]) = indices.triangles().next() {
        let (tangent, normal) = (&mut tangents[first as usize], vertices[first as usize].normal);
        *tangent = (tangent.truncate() + TILT_RADIANS * normal).normalize().extend(tangent.w);
    }
    tangents
}
