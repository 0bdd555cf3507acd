//! Writes the level geometry and the liquids as Wavefront OBJ and MTL.

use std::collections::HashMap;
use std::io::{self, Write};

use anahori_core::Progress;
use glam::Vec3;

use super::gltf::format_node_name;
use crate::scene::{MaterialId, Mesh, Model, Node, NodeKind, SceneStream};

/// Writes `scene` to `writer` as OBJ, merging equal positions within each object. `library_name` is the file
/// name of the output of [`write_mtl`].
///
/// Objects have the names of the glTF nodes. Props and door leaves are omitted.
pub fn write_obj(
    scene: &SceneStream,
    library_name: &str,
    writer: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let model = &*scene.model;
    writeln!(writer, "# Anahori level: metres, Y up\nmtllib {library_name}")?;
    let (mut positions, mut normals, mut uv_count) = (VectorTable::new("v"), VectorTable::new("vn"), 0);
    let write_mesh = |node: &Node, mesh: &Mesh, ()| {
        writeln!(writer, "o {0}\ng {0}", format_node_name(node))?;
        positions.indices.clear();
        normals.indices.clear();
        for primitive in &mesh.primitives {
            let mut corners = Vec::with_capacity(primitive.vertices.len());
            for vertex in &primitive.vertices {
                // In OBJ, V increases upward.
                writeln!(writer, "vt {} {}", vertex.uv.x, 1.0 - vertex.uv.y)?;
                uv_count += 1;
                corners.push(format!(
                    "{}/{uv_count}/{}",
                    positions.intern_vector(vertex.position, writer)?,
                    normals.intern_vector(vertex.normal, writer)?
                ));
            }
            writeln!(writer, "usemtl {}", model[primitive.material].name)?;
            for triangle in primitive.indices.triangles() {
                let [a, b, c] = triangle.map(|index| &corners[index as usize]);
                writeln!(writer, "f {a} {b} {c}")?;
            }
        }
        Ok(())
    };
    scene.for_each_mesh(progress, |_| (), write_mesh)?;

    // A liquid surface is flat and untextured, so it needs only positions. Each quad is stored as six
    // vertices.
    for mesh in list_liquid_meshes(model) {
        writeln!(writer, "o {0}\ng {0}", mesh.name)?;
        positions.indices.clear();
        for primitive in &mesh.primitives {
            writeln!(writer, "usemtl {}", model[primitive.material].name)?;
            for quad in primitive.vertices.as_chunks::<6>().0 {
                let [a, b, c, d, e, f] = quad.map(|vertex| positions.intern_vector(vertex.position, writer));
                writeln!(writer, "f {} {} {}\nf {} {} {}", a?, b?, c?, d?, e?, f?)?;
            }
        }
    }
    Ok(())
}

/// Writes the materials of `scene` to `writer` as MTL. `get_texture_name` returns a material's image file, if any.
///
/// The images must already be tinted, because Blender ignores the color of a material that has an image.
/// Colors are linear, as Blender reads them.
pub fn write_mtl<'a>(
    scene: &SceneStream,
    get_texture_name: impl Fn(MaterialId) -> Option<&'a str>,
    writer: &mut impl Write,
) -> io::Result<()> {
    for (id, material) in scene.list_level_materials() {
        let texture_name = get_texture_name(id);
        let [red, green, blue, _] = if texture_name.is_some() { [1.0; 4] } else { material.base_color };
        let gloss = 1.0 - material.roughness;
        writeln!(writer, "newmtl {}\nKd {red} {green} {blue}", material.name)?;
        writeln!(writer, "Ks 0 0 0\nNs {:.1}\nillum 2", 1000.0 * gloss * gloss)?;
        if let Some(texture_name) = texture_name {
            writeln!(writer, "map_Kd {texture_name}")?;
        }
        writeln!(writer)?;
    }
    // All storeys have the same liquid.
    if let Some(primitive) = list_liquid_meshes(&scene.model).flat_map(|mesh| &mesh.primitives).next() {
        let material = &scene.model[primitive.material];
        let [red, green, blue, alpha] = material.base_color;
        writeln!(writer, "newmtl {}\nKd {red} {green} {blue}\nd {alpha}", material.name)?;
        if material.emissive != [0.0; 3] {
            let [red, green, blue] = material.emissive;
            writeln!(writer, "Ke {red} {green} {blue}")?;
        }
    }
    Ok(())
}

fn list_liquid_meshes(model: &Model) -> impl Iterator<Item = &Mesh> {
    model.mesh_nodes().filter(|(node, _)| matches!(node.kind, NodeKind::Liquid(_))).map(|(_, mesh)| mesh)
}

/// Deduplicates the `v` or `vn` statements of an object.
struct VectorTable {
    keyword: &'static str,
    /// The 1-based OBJ index of each vector in the current object, keyed by the bit patterns of its
    /// components.
    indices: HashMap<[u32; 3], usize>,
    written_count: usize,
}

impl VectorTable {
    fn new(keyword: &'static str) -> Self {
        Self { keyword, indices: HashMap::new(), written_count: 0 }
    }

    /// Returns the OBJ index of `vector`, and writes its statement to `writer` on first use.
    fn intern_vector(&mut self, vector: Vec3, writer: &mut impl Write) -> io::Result<usize> {
        // Adding zero converts -0 to 0.
        let [x, y, z] = (vector + 0.0).to_array();
        let index = *self.indices.entry([x, y, z].map(f32::to_bits)).or_insert(self.written_count + 1);
        if index > self.written_count {
            self.written_count = index;
            writeln!(writer, "{} {x} {y} {z}", self.keyword)?;
        }
        Ok(index)
    }
}
