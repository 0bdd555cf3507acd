use anahori_core::{Error, Level, Progress};
use glam::Vec2;

use crate::builder::{MaterialOverrides, MeshContext};
use crate::scene::Surface;
use crate::settings::MeshSettings;

/// The inputs, other than the level, that determine the triangles of the shell and the details.
#[derive(Clone, PartialEq)]
pub(super) struct MeshCacheKey {
    pub settings: MeshSettings,
    /// The width and height of one texture repeat in meters, indexed by [`Surface`].
    pub texture_sizes: [Vec2; Surface::ALL.len()],
    pub material_overrides: MaterialOverrides,
    pub has_step_props: bool,
}

impl MeshCacheKey {
    /// Returns the meshing context of each storey of `level`.
    pub fn create_contexts<'a>(
        &self,
        level: &'a Level,
        progress: &'a Progress,
    ) -> Result<Vec<MeshContext<'a>>, Error> {
        let mut contexts = MeshContext::create_for_storeys(level, &self.settings, progress)?;
        for context in &mut contexts {
            (context.overridden_roles, context.texture_sizes) =
                (self.material_overrides.list_roles(), self.texture_sizes);
        }
        Ok(contexts)
    }
}
