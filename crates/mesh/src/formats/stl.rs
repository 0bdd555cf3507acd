//! Writes the level's structural geometry (its `NodeKind::Shell` nodes) as binary STL, for 3D printing.

use std::io::{self, Write};

use anahori_core::Progress;
use glam::Vec3;

use crate::math::Aabb;
use crate::scene::{Mesh, Node, NodeKind, SceneStream, Surface};

anahori_core::params! {
    /// The dimensions of a 3D print. They do not affect the level.
    pub struct PrintSize {
        /// The length of the longer side of the print. At 0, each metre becomes a millimetre.
        width as "Size": f64 = 0.0, in 0.0..=1000.0, unit "mm";
        /// The thickness of a flat base under the lowest floor. At 0, the level's floor slab is the base.
        base as "Base": f64 = 0.0, in 0.0..=1000.0, unit "mm";
    }
}

/// Writes the `NodeKind::Shell` nodes of `scene` to `writer`, scaled to `size`. The output is Z-up and in
/// millimeters, as slicers expect.
///
/// A `size.base` above 0 requires a flat underside, so the meshes must be built with a `shell_thickness` of
/// 0.
pub fn write_stl(
    scene: &SceneStream,
    size: &PrintSize,
    writer: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let list_summaries =
        || scene.summaries().filter(|(node, _)| is_shell(node)).flat_map(|(_, summaries)| summaries);
    let Aabb { min, max } = Aabb::from_points(list_summaries().flat_map(|summary| summary.bounds.to_array()));
    let scale = if size.width > 0.0 { size.width as f32 / (max.x - min.x).max(max.z - min.z) } else { 1.0 };
    let min_floor_height = (size.base > 0.0).then(|| find_min_floor_height(scene, progress)).transpose()?;
    let underside = min_floor_height.map(|height| scale * height - size.base as f32);
    let transform_point = |point: Vec3| {
        let height = match underside {
            Some(underside) if point.y == min.y => underside,
            _ => scale * point.y,
        };
        Vec3::new(scale * point.x, 0.0 - scale * point.z, height)
    };

    write!(writer, "{:80}", "Anahori level")?;
    let triangle_count: usize = list_summaries().map(|summary| summary.index_count / 3).sum();
    writer.write_all(&u32::try_from(triangle_count).map_err(io::Error::other)?.to_le_bytes())?;
    let write_mesh = |node: &Node, mesh: &Mesh, ()| {
        if !is_shell(node) {
            return Ok(());
        }
        for primitive in &mesh.primitives {
            for corners in primitive.triangles() {
                let [a, b, c] = corners.map(transform_point);
                writer.write_all(bytemuck::bytes_of(&[(b - a).cross(c - a).normalize_or_zero(), a, b, c]))?;
                writer.write_all(&[0; 2])?;
            }
        }
        Ok(())
    };
    scene.for_each_mesh(progress, |_| (), write_mesh)
}

fn is_shell(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Shell { .. })
}

/// Returns the minimum Y coordinate, in meters, of the upward-facing floor triangles in the `NodeKind::Shell`
/// nodes of `scene`.
fn find_min_floor_height(scene: &SceneStream, progress: &Progress) -> io::Result<f32> {
    let find_mesh_minimum = |mesh: &Mesh| {
        let floors = mesh.primitives.iter().filter(|primitive| primitive.surface == Some(Surface::Floor));
        let is_facing_up = |[a, b, c]: &[Vec3; 3]| (*b - *a).cross(*c - *a).y > 0.0;
        let corners = floors.flat_map(|floor| floor.triangles()).filter(is_facing_up).flatten();
        corners.map(|corner| corner.y).fold(f32::MAX, f32::min)
    };
    let mut min_height = f32::MAX;
    scene.for_each_mesh(progress, find_mesh_minimum, |node, _, height| {
        if is_shell(node) {
            min_height = min_height.min(height);
        }
        Ok(())
    })?;
    Ok(min_height)
}
