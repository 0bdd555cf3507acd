//! Orders the stages that turn a level into a [`Model`].

use std::sync::Mutex;

use anahori_core::params::Params;
use anahori_core::{Error, Level, Progress, Warning, memory_budget};
use glam::Vec3;

use super::cache_key::MeshCacheKey;
use super::geometry::{GeometryMesher, LevelMeshes, OwnedMeshers};
use super::graph::SceneContents;
use super::input::MeshInput;
use crate::builder::{MaterialOverrides, MeshContext};
use crate::details::{self, NodeNames};
use crate::props::{self, ResolvedRules};
use crate::scene::{Model, StoreyInfo, Surface};
use crate::settings::{Materials, MeshSettings, Palette, PropConfig};
use crate::styles::{self, ChunkMesher, ModelSizeEstimate, StoreyMeshers};

/// A level that has its markers, doors and props in position, and is ready for its chunks to be meshed.
pub struct Mesher<'a> {
    pub(super) geometry: GeometryMesher<'a>,
    pub(super) contents: SceneContents,
    names: NodeNames,
}

impl<'a> Mesher<'a> {
    /// Validates `input` and runs the stages that need no shell triangles. A model that is too large for a
    /// `.glb` is rejected before meshing.
    pub fn new(input: MeshInput<'a>, progress: &'a Progress) -> Result<Self, Error> {
        Self::with_cached_positions(input, progress, |_| None)
    }

    /// Creates a mesher that reuses the marker positions from `get_positions`, or computes them if it returns
    /// `None`. On noise-displaced walls, computing them takes about half as long as meshing.
    pub(super) fn with_cached_positions(
        input: MeshInput<'a>,
        progress: &'a Progress,
        get_positions: impl FnOnce(&MeshCacheKey) -> Option<Vec<Vec3>>,
    ) -> Result<Self, Error> {
        let MeshInput { level, settings, materials, prop_config } = input;
        // The prop rules read `settings` and override some of them, so validation must come first.
        validate_settings(settings)?;
        let rules = ResolvedRules::new(level, settings, prop_config)?;
        let palette = Palette::new(materials)?;
        let key = MeshCacheKey {
            settings: rules.adapt_settings(level, settings),
            texture_sizes: Surface::ALL.map(|surface| palette.texture_sizes[surface.material().index()]),
            material_overrides: MaterialOverrides::new(level, materials, &palette),
            has_step_props: rules.has_stair_models(),
        };
        let contexts = key.create_contexts(level, progress)?;
        let estimate = ModelSizeEstimate::from_level_checked(level, &key.settings)?;
        memory_budget::check_allocation(estimate.working_bytes)?;
        progress.begin_phase("meshing", contexts.iter().map(|context| context.chunks.chunk_count()).sum());
        let storeys = OwnedMeshers::try_new(contexts, |contexts| styles::create_meshers(contexts))?;
        let (contexts, meshers) = (storeys.borrow_owner(), storeys.borrow_dependent());

        let (mut names, doorways) = (NodeNames::from_level(level), details::list_doorways(contexts)?);
        let marker_positions =
            get_positions(&key).map_or_else(|| details::compute_marker_positions(level, meshers), Ok)?;
        let mut contents = create_positioned_contents(meshers, &marker_positions, &names);
        contents.palette = Some(palette);
        contents.liquids = contexts
            .iter()
            .filter_map(|context| details::build_liquid_surface(context, contents.floor_displacement))
            .collect();
        contents.warnings.extend(details::find_drop_warning(&doorways));
        contents.props =
            props::place_props(&contents.markers, &mut contents.doors, meshers, &rules, &mut names)?;
        contents.warnings.append(&mut contents.props.warnings);
        for surround in &contents.props.door_surrounds {
            let door = &contents.doors[surround.door_index];
            let context = &contexts[usize::from(door.storey)];
            let mut meshes = surround.build_meshes(context, door);
            key.material_overrides.apply(context, &mut meshes);
            contents.door_surrounds.append(&mut meshes);
        }

        let ramps_by_chunk = contexts.iter().flat_map(details::group_ramps_by_chunk).collect();
        let workspace_pools = contexts.iter().map(|_| Mutex::default()).collect();
        let geometry =
            GeometryMesher { storeys, key, estimate, progress, doorways, ramps_by_chunk, workspace_pools };
        Ok(Self { geometry, contents, names })
    }

    /// Returns the warnings that the model will have.
    pub fn warnings(&self) -> &[Warning] {
        &self.contents.warnings
    }

    /// Meshes every chunk, and returns the model. It has room data only if the level has roles, doors or
    /// heights: see [`Model::rooms`].
    pub fn into_model(self) -> Result<Model, Error> {
        let has_rooms = self.has_rooms_by_default();
        self.build_model(has_rooms)
    }

    /// Meshes every chunk, and returns a model that has room data for any level. This computes the level's
    /// regions, which can take longer than meshing.
    pub fn into_model_with_rooms(self) -> Result<Model, Error> {
        self.build_model(true)
    }

    /// Returns whether the level has roles, doors or heights. Generating any of these computes the regions,
    /// so room data is then cheap. The result does not depend on whether the regions are already cached.
    pub(super) fn has_rooms_by_default(&self) -> bool {
        let level = self.geometry.meshers()[0].context().level;
        let has_heights = level.storeys.iter().any(|storey| storey.heights.is_some());
        !level.roles.is_empty() || !level.doors.is_empty() || has_heights
    }

    fn build_model(mut self, has_rooms: bool) -> Result<Model, Error> {
        let meshes = self.run_mesh_stage(has_rooms, |geometry| geometry.mesh_level(|_| None))?;
        Ok(self.assemble_model(&meshes))
    }

    /// Calls `build_meshes`. If `has_rooms` is set, the room nodes are created in parallel with it.
    pub(super) fn run_mesh_stage<T: Send>(
        &mut self,
        has_rooms: bool,
        build_meshes: impl FnOnce(&GeometryMesher) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (geometry, names) = (&self.geometry, &mut self.names);
        if !has_rooms {
            return build_meshes(geometry);
        }
        let (meshes, rooms) =
            rayon::join(|| build_meshes(geometry), || details::create_room_nodes(geometry.meshers(), names));
        let meshes = meshes?;
        self.contents.rooms = Some(rooms?);
        Ok(meshes)
    }

    /// Links `meshes` and the outputs of the other stages into a model.
    pub(super) fn assemble_model(mut self, meshes: &LevelMeshes) -> Model {
        let level_geometry = self.contents.order_level_geometry(meshes);
        self.contents.into_model(self.geometry.meshers(), level_geometry)
    }
}

/// Returns the world position of the floor at the center of each cell of the route of `level`.
pub fn compute_route_positions(
    level: &Level,
    settings: &MeshSettings,
    progress: &Progress,
) -> Result<Vec<Vec3>, Error> {
    validate_settings(settings)?;
    let contexts = MeshContext::create_for_storeys(level, settings, progress)?;
    Ok(details::compute_route_positions(level, &styles::create_meshers(&contexts)?))
}

fn validate_settings(settings: &MeshSettings) -> Result<(), Error> {
    settings.validate().map_err(|error| error.with_key_prefix("mesh"))
}

/// Runs the stages that position the storeys, Start, Goal, markers and doors.
fn create_positioned_contents(
    meshers: &StoreyMeshers,
    marker_positions: &[Vec3],
    names: &NodeNames,
) -> SceneContents {
    let level = meshers[0].context().level;
    let describe_storey = |mesher: &dyn ChunkMesher| StoreyInfo {
        elevation: mesher.context().storey.elevation as f32,
        headroom: mesher.context().settings.ceiling.then(|| mesher.get_min_headroom()),
    };
    SceneContents {
        storeys: meshers.iter().map(|mesher| describe_storey(&**mesher)).collect(),
        floor_displacement: meshers
            .iter()
            .map(|mesher| mesher.get_displacement_bounds().vertical / 2.0)
            .fold(0.0, f32::max),
        endpoints: details::create_endpoint_nodes(level, meshers),
        markers: details::create_marker_nodes(level, marker_positions, names),
        doors: details::compute_door_layouts(level, meshers, names),
        rooms: None,
        palette: None,
        liquids: Vec::new(),
        door_surrounds: Vec::new(),
        props: Default::default(),
        warnings: Vec::new(),
    }
}

impl Model {
    /// Builds the model of `level` as [`Mesher::into_model`] does, with no props. A model that is too large for
    /// a `.glb` is rejected before meshing.
    pub fn build(
        level: &Level,
        settings: &MeshSettings,
        materials: &Materials,
        progress: &Progress,
    ) -> Result<Self, Error> {
        Mesher::new(MeshInput { level, settings, materials, prop_config: &PropConfig::default() }, progress)?
            .into_model()
    }

    /// Builds only the nodes of the storeys, Start, Goal, markers, doors and rooms of `level`, at the positions
    /// that they have in a full model. The result has no meshes, materials or props, and no size limit applies.
    pub fn build_without_meshes(
        level: &Level,
        settings: &MeshSettings,
        progress: &Progress,
    ) -> Result<Self, Error> {
        validate_settings(settings)?;
        let contexts = MeshContext::create_for_storeys(level, settings, progress)?;
        let (meshers, mut names) = (styles::create_meshers(&contexts)?, NodeNames::from_level(level));
        let mut contents = create_positioned_contents(
            &meshers,
            &details::compute_marker_positions(level, &meshers)?,
            &names,
        );
        contents.rooms = Some(details::create_room_nodes(&meshers, &mut names)?);
        Ok(contents.into_model(&meshers, Vec::new()))
    }
}
