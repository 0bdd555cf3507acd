//! The order of the stages. No other file calls one pass after another.
//!
//! ```text
//! for each storey: steps -> connect components
//! stairwells -> Start and Goal -> roles -> doors and locks -> heights -> route -> markers
//! post-edits: tiles -> doors -> markers, Start and Goal -> reconnect components -> route -> warnings
//! ```

use std::collections::HashSet;

use super::partial_level::{ConnectedFloor, PartialLevel};
use super::storeys::{fit_stairwells, stack_storeys};
use crate::config::{DoorwayMode, Layout, MeshLimits};
use crate::generators::run_steps;
use crate::grid::{CellIndex, ConnectedComponents, GenerationContext, Grid, Observer};
use crate::level::{Level, Warning};
use crate::passes::{
    CarvedStorey, EndpointSelector, Endpoints, RoleAssigner, StairwellConstraints, StoreySpacing,
    connect_components, open_doorways, open_painted_doorways, place_stairwells,
};
use crate::post_edit::{
    LockMode, LockProgression, apply_door_edits, apply_marker_edits, apply_tile_edits, check_locks,
    reconnect_components, remount_wall_markers, remove_stale_key_warnings, update_door_rooms, update_route,
};
use crate::util::{Error, Progress};

impl Layout {
    /// Generates the level for the default [`MeshLimits`], which suit the default mesh settings.
    pub fn generate(&self, progress: &Progress) -> Result<Level, Error> {
        self.generate_with(&MeshLimits::default(), progress)
    }

    /// Generates the level for a mesh with the given `limits`, and applies the post-edits.
    pub fn generate_with(&self, limits: &MeshLimits, progress: &Progress) -> Result<Level, Error> {
        let level = self.generate_unedited(limits, progress)?;
        if self.post_edits.is_empty() { Ok(level) } else { self.apply_post_edits(&level, progress) }
    }

    /// Generates the level without post-edits, so that [`Self::apply_post_edits`] can reapply them whenever
    /// they change.
    pub fn generate_unedited(&self, limits: &MeshLimits, progress: &Progress) -> Result<Level, Error> {
        self.preserve_locked_areas(|layout| run_stages(layout, limits, progress, None))
    }

    /// Runs only the steps, on the first storey, and returns the carved grid.
    pub fn carve_grid(&self, progress: &Progress) -> Result<Grid, Error> {
        begin_generation(self, progress)?;
        Ok(run_steps(&self.extract_storey(0), progress, None)?.grid)
    }

    /// Returns a copy of `original` with the post-edits applied. `original` must be the result of
    /// [`Self::generate_unedited`] for this layout.
    pub fn apply_post_edits(&self, original: &Level, progress: &Progress) -> Result<Level, Error> {
        self.post_edits.validate().map_err(|error| error.with_key_prefix("touchup"))?;
        if self.post_edits.is_empty() {
            return Ok(original.clone());
        }
        self.check_post_edit_memory()?;
        run_post_edit_passes(self, original, progress)
    }
}

/// Validates `layout`, checks the memory budget and starts the progress phase.
fn begin_generation(layout: &Layout, progress: &Progress) -> Result<(), Error> {
    layout.validate()?;
    layout.check_generation_memory()?;
    progress.begin_phase("digging", layout.list_stage_names().len());
    Ok(())
}

/// Runs every stage except the post-edits, and ignores the locked areas of `layout`.
pub(super) fn run_stages<'a>(
    layout: &Layout,
    limits: &MeshLimits,
    progress: &'a Progress,
    observer: Option<Observer<'a>>,
) -> Result<Level, Error> {
    begin_generation(layout, progress)?;
    let warnings = layout.find_missing_storeys();
    if layout.is_stacked() {
        generate_stacked_level(layout, limits, warnings, progress, observer)
    } else {
        generate_single_storey(&layout.extract_storey(0), limits, warnings, progress, observer)
    }
}

/// Runs the steps and connects the floor. `layout` must describe a single storey.
fn carve_storey<'a>(
    layout: &Layout,
    warnings: &mut Vec<Warning>,
    progress: &'a Progress,
    observer: Option<Observer<'a>>,
) -> Result<(GenerationContext<'a>, ConnectedComponents), Error> {
    let mut context = run_steps(layout, progress, observer)?;
    let components = connect_components(layout, &mut context, warnings)?;
    context.grid.update_pillars();
    Ok((context, components))
}

/// Runs the passes from endpoint placement through route finding, on one storey or on a stacked grid.
fn run_passes<'a, 'b>(
    layout: &'a Layout,
    limits: &'a MeshLimits,
    mut context: GenerationContext<'b>,
    mut floor: ConnectedFloor,
    reserved_cells: &HashSet<CellIndex>,
) -> Result<PartialLevel<'a, 'b>, Error> {
    let (endpoints, role_assigner) =
        place_endpoints(layout, &mut context, floor.main_component_cells, &mut floor.warnings)?;
    let mut level = PartialLevel::new(layout, limits, context, floor, endpoints);
    level.assign_roles(role_assigner)?;
    level.place_doors(reserved_cells)?;
    level.assign_heights()?;
    level.find_route()?;
    Ok(level)
}

/// Places Start and Goal, assigns their rooms' roles, and opens the doorways in the outer wall.
fn place_endpoints<'a>(
    layout: &'a Layout,
    context: &mut GenerationContext,
    main_component_cells: [CellIndex; 2],
    warnings: &mut Vec<Warning>,
) -> Result<(Endpoints, Option<RoleAssigner<'a>>), Error> {
    let selector = EndpointSelector::new(layout, context);
    let fixed_endpoints =
        layout.get_fixed_endpoints().map(|location| context.grid.location_to_index(location?));
    let mut endpoints = selector.select_endpoints(fixed_endpoints, main_component_cells)?;
    let mut role_assigner = layout.needs_regions().then(|| RoleAssigner::new(layout, context)).transpose()?;
    if let Some(role_assigner) = &mut role_assigner {
        role_assigner.place_endpoints(context, &selector, &mut endpoints)?;
    }
    if layout.route.doors != DoorwayMode::Neither {
        let doorways = selector.select_entrance_and_exit(&endpoints, warnings)?;
        open_doorways(layout, context, &mut endpoints, doorways)?;
        context.grid.update_pillars();
        if let Some(role_assigner) = &mut role_assigner {
            role_assigner.rebuild_regions(context)?;
        }
    }
    warnings.extend(open_painted_doorways(&mut context.grid, &layout.constraints.doorways));
    let storeys = endpoints.cells().map(|endpoint| context.grid.get_storey(endpoint));
    warnings.extend(layout.check_endpoint_storeys(storeys));
    Ok((endpoints, role_assigner))
}

fn generate_single_storey<'a>(
    layout: &Layout,
    limits: &MeshLimits,
    mut warnings: Vec<Warning>,
    progress: &'a Progress,
    observer: Option<Observer<'a>>,
) -> Result<Level, Error> {
    let (mut context, components) = carve_storey(layout, &mut warnings, progress, observer)?;
    let floor = ConnectedFloor::from_components(components, warnings);
    let finish_level = |context: GenerationContext, reserved_cells: &mut HashSet<CellIndex>| {
        run_passes(layout, limits, context, floor.clone(), reserved_cells)?.place_markers(reserved_cells)
    };
    if !layout.has_locks() {
        return finish_level(context, &mut HashSet::new());
    }
    // Only the first attempt is observed, because moving a key changes no tile.
    retry_with_reserved_cells(|reserved_cells| {
        let mut attempt_context =
            GenerationContext::new(context.grid.clone(), progress, context.observer.take());
        attempt_context.placed_prefabs.clone_from(&context.placed_prefabs);
        finish_level(attempt_context, reserved_cells)
    })
}

/// Carves each storey independently from a single-storey layout, and then runs the remaining passes on all
/// storeys together.
fn generate_stacked_level<'a>(
    layout: &Layout,
    limits: &MeshLimits,
    mut warnings: Vec<Warning>,
    progress: &'a Progress,
    mut observer: Option<Observer<'a>>,
) -> Result<Level, Error> {
    let mut storeys = Vec::new();
    for storey in layout.storey_indices() {
        let (storey_layout, mut storey_warnings) = (layout.extract_storey(storey), Vec::new());
        let storey_observer = observer.map(|observer| observer.with_storey(storey));
        let (mut context, _) = carve_storey(&storey_layout, &mut storey_warnings, progress, storey_observer)
            .map_err(|error| error.with_storey(storey))?;
        context.end_stage()?;
        warnings.extend(
            storey_warnings.into_iter().map(|warning| Warning::OnStorey { storey, warning: warning.into() }),
        );
        storeys.push(CarvedStorey::new(&storey_layout, context.grid, context.placed_prefabs));
        observer = context.observer;
    }
    let level = retry_with_reserved_cells(|reserved_cells| {
        finish_stacked_level(layout, limits, &storeys, &warnings, reserved_cells, progress)
    })?;
    if let Some(observer) = &mut observer {
        (0..)
            .zip(&level.storeys)
            .try_for_each(|(index, storey)| observer.emit_storey(index, &storey.grid))?;
    }
    Ok(level)
}

/// Places the stairwells between `carved_storeys`, runs the later passes, and sets each storey's elevation.
///
/// A stairwell's rise is known only after the height pass, but its position is needed before it. So if a
/// stairwell is too short, placement is repeated with a larger minimum rise.
fn finish_stacked_level(
    layout: &Layout,
    limits: &MeshLimits,
    carved_storeys: &[CarvedStorey],
    warnings: &[Warning],
    reserved_cells: &mut HashSet<CellIndex>,
    progress: &Progress,
) -> Result<Level, Error> {
    let MeshLimits { terrain, clearance } = *limits;
    let mut constraints = StairwellConstraints {
        min_rises: vec![StoreySpacing::compute_min_rise(layout, clearance); carved_storeys.len() - 1],
        undersized_locations: Vec::new(),
    };
    let (level, stairwells, spacing) = loop {
        let mut storeys = carved_storeys.to_vec();
        let mut stairwells = place_stairwells(layout, terrain, &mut storeys, &constraints, progress)?;
        let (context, floor) = stack_storeys(layout, &storeys, &stairwells, warnings.to_vec(), progress)?;
        let level = run_passes(layout, limits, context, floor, reserved_cells)?;
        let spacing = StoreySpacing::new(layout, clearance, &level.context.grid, level.heights.as_ref());
        if fit_stairwells(layout, terrain, &level, &spacing, &mut stairwells, &mut constraints) {
            break (level, stairwells, spacing);
        }
    };
    let mut level = Level { stairwells, ..level.place_markers(reserved_cells)? };
    spacing.apply_elevations(&mut level.storeys);
    Ok(level)
}

/// Calls `attempt` with the set of cells that keys must avoid, initially empty, and retries whenever it fails
/// after adding to that set. A marker set adds its candidate cells when it fails because of a key.
fn retry_with_reserved_cells(
    mut attempt: impl FnMut(&mut HashSet<CellIndex>) -> Result<Level, Error>,
) -> Result<Level, Error> {
    let mut reserved_cells = HashSet::new();
    loop {
        let reserved_count = reserved_cells.len();
        let result = attempt(&mut reserved_cells);
        if result.is_ok() || reserved_cells.len() == reserved_count {
            return result;
        }
    }
}

/// Returns a copy of `original` with the post-edits of `layout` applied.
fn run_post_edit_passes(layout: &Layout, original: &Level, progress: &Progress) -> Result<Level, Error> {
    // Compute the regions before cloning, so that `original` caches them for the next call.
    original.storeys.iter().try_for_each(|storey| storey.regions_with_progress(progress).map(drop))?;
    let mut level = original.clone();
    apply_tile_edits(layout, &mut level, original, progress)?;
    let original_progression = LockProgression::simulate(original, LockMode::Closed, progress)?;
    apply_door_edits(layout, &mut level);
    apply_marker_edits(layout, &mut level, &original_progression)?;
    let unlocked_progression =
        reconnect_components(layout, &mut level, original, &original_progression, progress)?;
    update_door_rooms(&mut level, original);
    remount_wall_markers(&mut level, original);
    remove_stale_key_warnings(&mut level, original);
    let edited_progression = if level.key_marker_indices.is_empty() {
        unlocked_progression
    } else {
        LockProgression::simulate(&level, LockMode::Closed, progress)?
    };
    update_route(&mut level, original, &edited_progression, progress)?;
    let lock_warnings =
        check_locks(&layout.post_edits, original, &level, &original_progression, &edited_progression);
    level.warnings.extend(lock_warnings);
    Ok(level)
}

impl Layout {
    /// Returns one name per call of `end_stage`, plus one for the stairwells if there are several storeys.
    pub(crate) fn list_stage_names(&self) -> Vec<String> {
        let list_step_ids = |storey: u8| {
            let steps = self.iter_enabled_steps().filter(move |step| step.options.storeys.contains(storey));
            steps.map(|step| step.id.as_str())
        };
        if !self.is_stacked() {
            return list_step_ids(0).chain(["route"]).map(str::to_owned).collect();
        }
        let list_storey_stages = |storey: u8| {
            list_step_ids(storey).chain(["join"]).map(move |name| format!("{}: {name}", storey + 1))
        };
        self.storey_indices().flat_map(list_storey_stages).chain(["stairs".to_owned()]).collect()
    }
}
