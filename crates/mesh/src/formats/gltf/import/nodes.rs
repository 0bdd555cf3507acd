//! Bakes the mesh of one glTF node into an [`AssetNode`].

use glam::{Affine3A, Mat4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Skin};

use super::accessors::Buffers;
use super::document::{format_corruption_error, get_item};
use super::files::AssetFiles;
use super::geometry::RawGeometry;
use super::instances::read_instances;
use super::limits::{MAX_COORDINATE, MAX_VERTICES, describe_triangle_limit};
use super::materials::MaterialReader;
use super::primitive::PrimitiveReader;
use super::scene::SceneNode;
use super::skin::{Pose, blend_joint_matrices};
use super::textures::UvSource;
use super::warnings::ImportWarnings;
use crate::formats::gltf::names::sanitize_node_name;
use crate::scene::{self, AssetNode, Geometry, Mesh, PbrMaterial};

/// Returns whether no coordinate of `point` exceeds [`MAX_COORDINATE`] in magnitude.
pub(super) fn is_within_coordinate_limit(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

/// The cost that each primitive adds toward `MAX_DECODED_VALUES`. Processing even an empty primitive takes
/// about as long as decoding this many values.
const VALUES_PER_PRIMITIVE: usize = 100;

/// The deformations of a node's mesh, which are applied in field order.
struct Deformation<'a> {
    morph_weights: &'a [f32],
    joint_matrices: Option<Vec<Mat4>>,
    /// One transform for each instance, into the baked mesh's space. A node without instancing has one.
    instances: Vec<Affine3A>,
}

pub(super) struct NodeReader<'a> {
    buffers: &'a Buffers<'a>,
    materials: MaterialReader<'a>,
    warnings: &'a mut ImportWarnings,
    /// The node transforms for skinning, or `None` until the first skinned mesh.
    pose: Option<Pose>,
    /// The sum, over the primitives read so far, of the larger of the vertex count and the index count.
    vertex_count: usize,
}

impl<'a> NodeReader<'a> {
    pub fn new(
        buffers: &'a Buffers<'a>,
        files: &'a dyn AssetFiles,
        warnings: &'a mut ImportWarnings,
    ) -> Self {
        let materials = MaterialReader::new(buffers, files);
        Self { buffers, materials, warnings, pose: None, vertex_count: 0 }
    }

    /// Reads the mesh of `scene_node`, with its rotation and scale baked into the vertices. Its translation
    /// becomes the `pivot` of the result. Returns `None` if the node has no triangles.
    pub fn read_node(&mut self, scene_node: &SceneNode) -> Result<Option<AssetNode>, String> {
        let node = scene_node.node;
        let Some(mesh) = node.mesh else { return Ok(None) };
        let mesh = get_item(self.buffers.root(), mesh, "mesh")?;
        self.buffers.count_decoded_values(VALUES_PER_PRIMITIVE * mesh.primitives.len())?;

        // glTF ignores the transform of a skinned mesh's own node.
        let model_from_node =
            if node.skin.is_some() { Affine3A::IDENTITY } else { scene_node.model_from_node };
        let mesh_from_node = Affine3A::from_mat3(model_from_node.matrix3.into());
        let deformation = Deformation {
            morph_weights: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default(),
            joint_matrices: node.skin.map(|skin| self.compute_joint_matrices(skin)).transpose()?,
            instances: match read_instances(self.buffers, node)? {
                Some(instances) => instances.into_iter().map(|instance| mesh_from_node * instance).collect(),
                None => vec![mesh_from_node],
            },
        };
        let mut primitives = Vec::new();
        for primitive in &mesh.primitives {
            primitives.extend(self.read_primitive(primitive, &deformation)?);
        }

        let pivot = Vec3::from(model_from_node.translation) + 0.0;
        primitives.iter().try_for_each(|primitive| check_coordinates(primitive, pivot))?;
        let name = sanitize_node_name(node.name.as_deref().unwrap_or_default());
        Ok((!primitives.is_empty()).then_some(AssetNode { pivot, mesh: Mesh { name, primitives } }))
    }

    /// Returns the materials of all primitives that have been read.
    pub fn into_materials(self) -> Vec<PbrMaterial> {
        self.materials.materials
    }

    fn compute_joint_matrices(&mut self, skin: Index<Skin>) -> Result<Vec<Mat4>, String> {
        self.warnings.add_dropped_feature("skeletons (the default pose is baked)");
        let pose = match &mut self.pose {
            Some(pose) => pose,
            empty => empty.insert(Pose::new(self.buffers)?),
        };
        pose.compute_joint_matrices(self.buffers, skin)
    }

    /// Reads `primitive` and applies `deformation` to it. Returns `None` if it has no non-degenerate
    /// triangle.
    fn read_primitive(
        &mut self,
        primitive: &Primitive,
        deformation: &Deformation,
    ) -> Result<Option<scene::Primitive>, String> {
        if !matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) {
            self.warnings.add_dropped_feature("points and lines");
            return Ok(None);
        }
        let Some(reader) = PrimitiveReader::new(self.buffers, primitive)? else { return Ok(None) };
        let (triangles, instances) = (reader.read_triangles()?, &deformation.instances);
        let vertex_count = reader.vertex_count.max(3 * triangles.len()).saturating_mul(instances.len());
        self.vertex_count = self.vertex_count.saturating_add(vertex_count);
        if self.vertex_count > MAX_VERTICES {
            return Err(describe_triangle_limit());
        }
        if triangles.is_empty() {
            return Ok(None);
        }

        let material = self.materials.get_material(primitive.material, self.warnings)?;
        self.report_dropped_attributes(primitive, &material.uv_sources)?;
        let mut geometry = RawGeometry::read(&reader, triangles, &material.uv_sources)?;
        geometry.apply_morph_targets(&reader, deformation.morph_weights)?;
        if let Some(joint_matrices) = &deformation.joint_matrices
            && let Some(transforms) = blend_joint_matrices(&reader, joint_matrices)?
        {
            geometry.transform(|vertex| transforms[vertex]);
        }
        geometry = geometry.repeat(instances.len());
        geometry.transform(|vertex| instances[vertex / reader.vertex_count]);
        let geometry = geometry.into_geometry(&self.materials.materials[material.id.index()]);
        Ok(geometry.map(|geometry| scene::Primitive::new(geometry, material.id)))
    }

    fn report_dropped_attributes(
        &mut self,
        primitive: &Primitive,
        uv_sources: &[UvSource],
    ) -> Result<(), String> {
        /// Formatting and storing a warning takes about as long as decoding this many values.
        const VALUES_PER_WARNING: usize = 100;

        self.buffers.count_decoded_values(VALUES_PER_WARNING * primitive.attributes.len())?;
        if primitive.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
            self.warnings.add_dropped_feature("morph targets (the default weights are baked)");
        }
        for semantic in primitive.attributes.keys() {
            let feature = match semantic {
                Valid(Semantic::TexCoords(set)) if uv_sources.iter().all(|source| source.set != *set) => {
                    format!("the unused UV set TEXCOORD_{set}")
                }
                Valid(Semantic::Colors(set @ 1..)) => format!("the attribute COLOR_{set}"),
                Valid(Semantic::Extras(name)) => format!("the attribute _{name:.64}"),
                _ => continue,
            };
            self.warnings.add_dropped_feature(&feature);
        }
        Ok(())
    }
}

fn check_coordinates(geometry: &Geometry, pivot: Vec3) -> Result<(), String> {
    if !geometry.vertices.iter().all(|vertex| is_within_coordinate_limit(pivot + vertex.position)) {
        return Err(format!("it reaches farther from its origin than the limit of {MAX_COORDINATE}"));
    }
    let mut uvs =
        geometry.vertices.iter().map(|vertex| &vertex.uv).chain(geometry.extra_uv_sets.iter().flatten());
    if !uvs.all(|uv| uv.is_finite()) {
        return Err(format_corruption_error("a texture transform gives a UV that is not finite"));
    }
    Ok(())
}
