//! The intermediate form of a primitive, between its glTF accessors and a [`Geometry`].

use glam::{Affine3A, DVec3, Vec2, Vec3, Vec4};
use gltf::json::mesh::Semantic;

use super::primitive::PrimitiveReader;
use super::textures::UvSource;
use crate::scene::{Geometry, Indices, PbrMaterial, TextureSlot, Vertex, generate_tangents};

/// De-interleaved vertex attributes and triangles. Each attribute is empty, or has one element per position.
pub(super) struct RawGeometry {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    colors: Vec<[u16; 4]>,
    /// The UV sets. There is at least one, and none is empty.
    uv_sets: Vec<Vec<Vec2>>,
    triangles: Vec<[u32; 3]>,
}

impl RawGeometry {
    /// Reads the vertex attributes from `reader`, with one UV set for each of `uv_sources`. A UV set that is
    /// missing from the file is filled with zeros.
    pub fn read(
        reader: &PrimitiveReader,
        triangles: Vec<[u32; 3]>,
        uv_sources: &[UvSource],
    ) -> Result<Self, String> {
        let read_uv_set = |source: &UvSource| -> Result<_, String> {
            let transform_uv = |uv: [f32; 2]| source.transform.transform_point2(uv.into()) + 0.0;
            Ok(match reader.read_attribute(Semantic::TexCoords(source.set))? {
                Some(uvs) => uvs.into_iter().map(transform_uv).collect(),
                None => vec![Vec2::ZERO; reader.vertex_count],
            })
        };
        let quantize = |color: [f32; 4]| color.map(|channel| (channel * f32::from(u16::MAX)).round() as u16);
        let colors = reader.read_attribute(Semantic::Colors(0))?.unwrap_or_default();
        Ok(Self {
            positions: read_vectors(reader, Semantic::Positions)?,
            normals: read_vectors(reader, Semantic::Normals)?,
            tangents: read_vectors(reader, Semantic::Tangents)?,
            colors: colors.into_iter().map(quantize).collect(),
            uv_sets: uv_sources.iter().map(read_uv_set).collect::<Result<_, _>>()?,
            triangles,
        })
    }

    /// Adds the displacements of each morph target, scaled by its entry in `weights`.
    pub fn apply_morph_targets(&mut self, reader: &PrimitiveReader, weights: &[f32]) -> Result<(), String> {
        let targets = reader.primitive.targets.as_deref().unwrap_or_default();
        reader.buffers.count_decoded_values(targets.len())?;
        for (target, &weight) in targets.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
            let read_displacements = |accessor: Option<_>| -> Result<_, String> {
                let displacements = accessor.map(|index| reader.read_vertex_accessor(index)).transpose()?;
                Ok(displacements.into_iter().flatten().map(move |vector| weight * Vec3::from_array(vector)))
            };
            for (position, displacement) in
                self.positions.iter_mut().zip(read_displacements(target.positions)?)
            {
                *position += displacement;
            }
            for (normal, displacement) in self.normals.iter_mut().zip(read_displacements(target.normals)?) {
                *normal += displacement;
            }
            for (tangent, displacement) in self.tangents.iter_mut().zip(read_displacements(target.tangents)?)
            {
                *tangent += displacement.extend(0.0);
            }
        }
        Ok(())
    }

    /// Returns `copy_count` copies as one mesh. The vertices of each copy are contiguous.
    pub fn repeat(&self, copy_count: usize) -> Self {
        let offset_triangles = |copy: usize| {
            let first_index = (copy * self.positions.len()) as u32;
            self.triangles.iter().map(move |corners| corners.map(|index| first_index + index))
        };
        Self {
            positions: self.positions.repeat(copy_count),
            normals: self.normals.repeat(copy_count),
            tangents: self.tangents.repeat(copy_count),
            colors: self.colors.repeat(copy_count),
            uv_sets: self.uv_sets.iter().map(|uvs| uvs.repeat(copy_count)).collect(),
            triangles: (0..copy_count).flat_map(offset_triangles).collect(),
        }
    }

    /// Transforms each vertex by `get_transform(vertex_index)`. The winding order of a triangle is reversed
    /// if its transform is a reflection.
    pub fn transform(&mut self, get_transform: impl Fn(usize) -> Affine3A) {
        for (index, position) in self.positions.iter_mut().enumerate() {
            *position = get_transform(index).transform_point3(*position) + 0.0;
        }
        for (index, normal) in self.normals.iter_mut().enumerate() {
            *normal = get_transform(index).matrix3.inverse().transpose() * *normal;
        }
        for (index, tangent) in self.tangents.iter_mut().enumerate() {
            let matrix = get_transform(index).matrix3;
            *tangent = (matrix * tangent.truncate()).extend(tangent.w * matrix.determinant().signum());
        }
        for corners in &mut self.triangles {
            if get_transform(corners[0] as usize).matrix3.determinant() < 0.0 {
                corners.swap(1, 2);
            }
        }
    }

    /// Converts to a `Geometry`, generating missing normals and, if `material` has a normal map, missing
    /// tangents. Returns `None` if every triangle is degenerate.
    pub fn into_geometry(mut self, material: &PbrMaterial) -> Option<Geometry> {
        self.triangles.retain(|&corners| compute_face_normal(&self.positions, corners).is_some());
        if self.triangles.is_empty() {
            return None;
        }
        if self.normals.is_empty() {
            self = self.to_flat_shaded();
        }
        let build_vertices = |uv_set: usize| -> Vec<_> {
            let attributes = self.positions.iter().zip(&self.normals).zip(&self.uv_sets[uv_set]);
            attributes
                .map(|((&position, &normal), &uv)| Vertex {
                    position,
                    normal: normalize_vector(normal, Vec3::Y),
                    uv,
                })
                .collect()
        };
        let (vertices, indices) =
            (build_vertices(0), Indices::new(self.triangles.concat(), self.positions.len()));
        let tangents = match material.get_texture(TextureSlot::Normal) {
            None => Vec::new(),
            Some(map) if self.tangents.is_empty() => generate_tangents(&build_vertices(map.uv_set), &indices),
            Some(_) => self.tangents,
        };
        let normalize_tangent = |(tangent, vertex): (Vec4, &Vertex)| {
            let direction = normalize_vector(tangent.truncate(), vertex.normal.any_orthonormal_vector());
            direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
        };
        Some(Geometry {
            tangents: tangents.into_iter().zip(&vertices).map(normalize_tangent).collect(),
            colors: self.colors,
            extra_uv_sets: self.uv_sets.split_off(1),
            ..Geometry::new(vertices, indices)
        })
    }

    /// Returns a flat-shaded copy, in which each triangle has its own vertices and uses its face normal.
    /// Tangents are discarded, as glTF requires for a mesh without normals.
    fn to_flat_shaded(&self) -> Self {
        fn gather<T: Copy>(attribute: &[T], triangles: &[[u32; 3]]) -> Vec<T> {
            triangles
                .as_flattened()
                .iter()
                .filter_map(|&index| attribute.get(index as usize).copied())
                .collect()
        }
        let get_normals = |&corners| [compute_face_normal(&self.positions, corners).unwrap_or_default(); 3];
        Self {
            positions: gather(&self.positions, &self.triangles),
            normals: self.triangles.iter().flat_map(get_normals).collect(),
            tangents: Vec::new(),
            colors: gather(&self.colors, &self.triangles),
            uv_sets: self.uv_sets.iter().map(|uvs| gather(uvs, &self.triangles)).collect(),
            triangles: (0..self.triangles.len() as u32)
                .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
                .collect(),
        }
    }
}

fn read_vectors<const N: usize, V: From<[f32; N]>>(
    reader: &PrimitiveReader,
    semantic: Semantic,
) -> Result<Vec<V>, String> {
    Ok(reader.read_attribute(semantic)?.into_iter().flatten().map(V::from).collect())
}

fn compute_face_normal(positions: &[Vec3], corners: [u32; 3]) -> Option<Vec3> {
    let [a, b, c] = corners.map(|index| positions[index as usize].as_dvec3());
    (b - a).cross(c - a).try_normalize().map(DVec3::as_vec3)
}

/// Returns `vector` normalized, or `fallback` if its length is zero or not finite. A unit vector is not
/// renormalized, so that exporting and importing it is lossless.
fn normalize_vector(vector: Vec3, fallback: Vec3) -> Vec3 {
    (if vector.is_normalized() { vector } else { vector.normalize_or(fallback) }) + 0.0
}
