//! Maps the `mesh.style` setting to its implementation.

use anahori_core::{Error, Terrain};

use super::boxes::BoxesStyle;
use super::chunk_mesher::ChunkMesher;
use super::mesh_style::MeshStyle;
use super::organic::OrganicStyle;
use super::solid::SolidStyle;
use crate::builder::MeshContext;
use crate::settings::Style;

/// Creates one mesher for each of `contexts`. Fails if a storey's terrain does not match the style.
pub(crate) fn create_meshers<'a>(
    contexts: &'a [MeshContext],
) -> Result<Vec<Box<dyn ChunkMesher + 'a>>, Error> {
    contexts.iter().map(create_mesher).collect()
}

fn create_mesher<'a>(context: &'a MeshContext) -> Result<Box<dyn ChunkMesher + 'a>, Error> {
    let style = context.settings.style;
    if let Some(heights) = context.heights.filter(|heights| heights.terrain != style.terrain()) {
        let message = format!(
            "{:?} builds {}, but this level has {}: generate it again",
            style.name(),
            style.terrain().name(),
            heights.terrain.name()
        );
        return Err(Error::setting("mesh.style", message));
    }
    style.get_implementation().create_mesher(context)
}

impl Style {
    /// Returns the kind of height map that the style can mesh.
    pub fn terrain(self) -> Terrain {
        self.get_implementation().terrain()
    }

    pub(crate) fn get_implementation(self) -> &'static dyn MeshStyle {
        match self {
            Self::Solid => &SolidStyle,
            Self::Boxes => &BoxesStyle,
            Self::Organic => &OrganicStyle,
        }
    }
}
