//! Groups a chunk's triangles into primitives and meshes.

use std::sync::Arc;

use super::context::MeshContext;
use super::lightmap;
use super::primitive_builder::PrimitiveBuilder;
use crate::scene::{Collision, DetailKind, Mesh, Node, NodeKind, Surface};
use crate::settings::MeshSettings;

/// A mesh in world space with its node, before both are added to a scene graph.
#[derive(Clone)]
pub(crate) struct MeshNode {
    pub node: Node,
    pub mesh: Arc<Mesh>,
}

/// Whether a triangle is hidden together with the roof.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MeshSection {
    Body,
    Roof,
}

/// Accumulates the triangles of one chunk.
pub(crate) struct MeshBuilder {
    /// One builder per `Surface`, followed by another per `Surface` if the roof is a separate mesh.
    pub primitives: Vec<PrimitiveBuilder>,
    layout: MeshLayout,
    storey_index: u8,
    /// The offset in meters that `take_meshes` adds to each vertex's Y coordinate.
    height_offset: f32,
}

/// How a chunk's triangles are grouped into meshes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MeshLayout {
    Combined,
    BySurface,
    SeparateRoof,
}

impl MeshLayout {
    pub fn from_settings(settings: &MeshSettings) -> Self {
        match (settings.separate, settings.ceiling && settings.separate_roof) {
            (true, _) => Self::BySurface,
            (_, true) => Self::SeparateRoof,
            _ => Self::Combined,
        }
    }

    /// Returns the index in [`MeshBuilder::primitives`] for triangles of `surface` and `section`.
    #[inline]
    pub fn get_primitive_index(self, surface: Surface, section: MeshSection) -> usize {
        match (self, section) {
            // The roof joins the ceiling's mesh, so that hiding that mesh reveals the rooms.
            (Self::BySurface, MeshSection::Roof) => Surface::Ceiling as usize,
            (Self::SeparateRoof, MeshSection::Roof) => Surface::ALL.len() + surface as usize,
            _ => surface as usize,
        }
    }
}

impl MeshBuilder {
    /// The maximum number of primitives in any layout.
    pub const MAX_PRIMITIVES: usize = 2 * Surface::ALL.len();

    /// Creates a builder whose input heights are relative to the elevation of the storey of `context`.
    pub fn new(context: &MeshContext, layout: MeshLayout) -> Self {
        Self { height_offset: context.storey.elevation as f32, ..Self::new_in_world_space(context, layout) }
    }

    /// Creates a builder whose input heights are in world space.
    pub fn new_in_world_space(context: &MeshContext, layout: MeshLayout) -> Self {
        let surfaces = Surface::ALL.repeat(if layout == MeshLayout::SeparateRoof { 2 } else { 1 });
        let create_primitive = |surface: Surface| {
            PrimitiveBuilder::new(surface, context.texture_sizes[surface as usize], context.settings.lightmap)
        };
        Self {
            primitives: surfaces.into_iter().map(create_primitive).collect(),
            layout,
            storey_index: context.storey_index,
            height_offset: 0.0,
        }
    }

    #[inline]
    pub fn get_primitive_mut(&mut self, surface: Surface, section: MeshSection) -> &mut PrimitiveBuilder {
        &mut self.primitives[self.layout.get_primitive_index(surface, section)]
    }

    /// Returns the builder for the triangles of `surface` that are not part of the roof.
    #[inline]
    pub fn get_body_primitive_mut(&mut self, surface: Surface) -> &mut PrimitiveBuilder {
        self.get_primitive_mut(surface, MeshSection::Body)
    }

    /// Returns the triangles as `NodeKind::Shell` meshes with triangle collision, and clears the buffers.
    /// Mesh names start with `stem`. `postprocess` is called on each primitive after its lightmap is packed.
    pub fn take_shell_meshes(
        &mut self,
        stem: &str,
        postprocess: impl Fn(&mut PrimitiveBuilder),
    ) -> Vec<MeshNode> {
        self.take_meshes(stem, |is_roof| NodeKind::Shell { is_roof }, Collision::Triangles, postprocess)
    }

    /// Returns the triangles as meshes of `kind` whose names start with `stem`, and clears the buffers.
    pub fn take_detail_meshes(&mut self, stem: &str, kind: DetailKind) -> Vec<MeshNode> {
        use DetailKind::{DoorSurround, Enclosure, Ground, Steps, Stringers, Trim};

        let collision = match kind {
            Steps | Trim => Collision::None,
            Stringers | Ground | Enclosure | DoorSurround => Collision::Triangles,
        };
        self.take_meshes(stem, |_| NodeKind::Detail(kind), collision, |_| {})
    }

    /// Returns one mesh for each nonempty group of primitives. `get_kind` receives whether the group is the
    /// roof.
    fn take_meshes(
        &mut self,
        stem: &str,
        get_kind: impl Fn(bool) -> NodeKind,
        collision: Collision,
        postprocess: impl Fn(&mut PrimitiveBuilder),
    ) -> Vec<MeshNode> {
        let Self { layout, storey_index, height_offset, .. } = *self;
        let primitives_per_mesh = if layout == MeshLayout::BySurface { 1 } else { Surface::ALL.len() };
        let mut meshes = Vec::new();
        for (index, group) in self.primitives.chunks_mut(primitives_per_mesh).enumerate() {
            lightmap::pack_charts(group);
            let mut primitives = Vec::new();
            for primitive in group.iter_mut().filter(|primitive| !primitive.indices.is_empty()) {
                if height_offset != 0.0 {
                    primitive.vertices.iter_mut().for_each(|vertex| vertex.position.y += height_offset);
                }
                postprocess(primitive);
                primitives.push(primitive.take_primitive());
            }
            if primitives.is_empty() {
                continue;
            }
            let is_roof = layout == MeshLayout::SeparateRoof && index == 1;
            let name = match layout {
                MeshLayout::BySurface => format!("{stem}_{}", group[0].surface.name()),
                _ if is_roof => format!("{stem}_Roof"),
                _ => stem.to_owned(),
            };
            let node = Node { collision, ..Node::new(name.clone(), get_kind(is_roof), storey_index) };
            meshes.push(MeshNode { node, mesh: Arc::new(Mesh { name, primitives }) });
        }
        meshes
    }
}
