use std::ops::Deref;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::geometry::Geometry;
use super::ids::MaterialId;

/// A named list of primitives. Several nodes can refer to one mesh.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The name, which need not be unique.
    pub name: String,
    /// The primitives. There is at least one.
    pub primitives: Vec<Primitive>,
}

/// The triangles of a mesh that have one material. It dereferences to its [`Geometry`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Primitive {
    /// The buffers. Models share unchanged geometry, so its address can key a cache of GPU buffers.
    pub geometry: Arc<Geometry>,
    /// The material.
    pub material: MaterialId,
    /// The surface type of level geometry, or `None` for props, door leaves and liquids.
    pub surface: Option<Surface>,
}

/// A surface type of level geometry. Each has a material of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    /// Floors, ramps and the treads of steps.
    Floor,
    /// The sides of walls.
    Wall,
    /// The top faces of walls.
    WallTop,
    /// Ceilings.
    Ceiling,
}

impl Mesh {
    /// Returns the three positions of each triangle, transformed by `transform`.
    pub fn transform_triangles(&self, transform: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self.primitives.iter().flat_map(|primitive| primitive.triangles());
        triangles.map(move |corners| corners.map(|corner| transform.transform_point3(corner)))
    }

    /// Returns the number of triangles in all primitives.
    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.indices.count() / 3).sum()
    }
}

impl Primitive {
    /// Creates a primitive that has no surface type.
    pub(crate) fn new(geometry: Geometry, material: MaterialId) -> Self {
        Self { geometry: Arc::new(geometry), material, surface: None }
    }
}

impl Deref for Primitive {
    type Target = Geometry;

    fn deref(&self) -> &Geometry {
        &self.geometry
    }
}

impl Surface {
    /// All surface types, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Floor, Self::Wall, Self::WallTop, Self::Ceiling];

    /// Returns the name of the surface's material.
    pub fn name(self) -> &'static str {
        ["Floor", "Wall", "WallTop", "Ceiling"][self as usize]
    }

    /// Returns the id of the surface's material. The material of a role can override it in that role's rooms.
    pub fn material(self) -> MaterialId {
        MaterialId::new(self as usize)
    }
}
