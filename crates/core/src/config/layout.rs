use super::constraints::{Constraints, LockedAreas};
use super::doors::{DoorSettings, LockSettings};
use super::grid::GridSettings;
use super::height::{HeightSettings, WaterSettings};
use super::markers::MarkerSet;
use super::post_edits::PostEdits;
use super::regions::RegionSettings;
use super::roles::{Role, RoleDoors};
use super::room_prefabs::RoomPrefab;
use super::route::{RouteSettings, StartFacing};
use super::shape::Shape;
use super::stairwells::StairwellSettings;
use super::steps::{Action, Step};
use super::symmetry::Symmetry;
use crate::params::MAX_NAME_LENGTH;

/// All settings that determine a generated [`Level`](crate::Level).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    /// The seed of every RNG stream.
    pub seed: u32,
    /// The grid size and wall type.
    pub grid: GridSettings,
    /// The outline that confines the level.
    pub shape: Shape,
    /// The generator steps, which run in order. Any order is valid.
    pub steps: Vec<Step>,
    /// The user-defined room templates and their placement rules.
    pub room_prefabs: Vec<RoomPrefab>,
    /// The settings of the stairwells between storeys.
    pub stairwells: StairwellSettings,
    /// The connectivity settings, and the placement of Start and Goal.
    pub route: RouteSettings,
    /// The settings that segment the floor into rooms and passages.
    pub regions: RegionSettings,
    /// The roles to assign to rooms.
    pub roles: Vec<Role>,
    /// The door settings.
    pub doors: DoorSettings,
    /// The lock and key settings.
    pub locks: LockSettings,
    /// The floor and ceiling height settings.
    pub height: HeightSettings,
    /// The water and lava settings.
    pub water: WaterSettings,
    /// The marker sets to place.
    pub markers: Vec<MarkerSet>,
    /// The painted constraints, which are applied before the steps.
    pub constraints: Constraints,
    /// The areas to preserve when the seed changes.
    pub locked_areas: LockedAreas,
    /// The edits that are applied to the generated level.
    pub post_edits: PostEdits,
}

impl Layout {
    /// The maximum length of `steps`.
    pub const MAX_STEPS: usize = 64;
    /// The maximum length of `markers`.
    pub const MAX_MARKER_SETS: usize = 64;
    /// The maximum length of `roles`.
    pub const MAX_ROLES: usize = 64;
    /// The maximum length of `room_prefabs`.
    pub const MAX_ROOM_PREFABS: usize = 64;
    /// The maximum length of a name, in characters.
    pub const MAX_NAME_LENGTH: usize = MAX_NAME_LENGTH;

    /// Returns the symmetry that the enabled `mirror` steps give the first storey, or `None` if none runs on
    /// it.
    pub fn compute_symmetry(&self) -> Option<Symmetry> {
        self.compute_storey_symmetry(0)
    }

    /// Returns the symmetry that the enabled `mirror` steps give `storey`, or `None` if none runs on it.
    pub fn compute_storey_symmetry(&self, storey: u8) -> Option<Symmetry> {
        let get_mirror_symmetry = |step: &Step| {
            if let Action::Mirror(mirror) = &step.action { Some(mirror.symmetry) } else { None }
        };
        let steps = self.iter_enabled_steps().filter(|step| step.options.storeys.contains(storey));
        steps.filter_map(get_mirror_symmetry).reduce(Symmetry::compose)
    }

    /// Returns the symmetry that applies to Start, Goal and their doorways. It is `None` with several
    /// storeys, because stairwells break symmetry.
    pub(crate) fn compute_endpoint_symmetry(&self) -> Option<Symmetry> {
        if self.is_stacked() { None } else { self.compute_symmetry() }
    }

    /// Returns whether `locks.count` or a role requests a lock.
    #[doc(hidden)]
    pub fn has_locks(&self) -> bool {
        self.locks.count > 0 || self.roles.iter().any(|role| role.rule.locked)
    }

    pub(crate) fn has_doors(&self) -> bool {
        self.has_locks()
            || self.doors.share > 0.0
            || self.roles.iter().any(|role| role.rule.doors == RoleDoors::Always)
    }

    /// Returns whether any setting changes a floor or ceiling height, or adds water.
    pub fn has_heights(&self) -> bool {
        !self.height.is_flat()
            || self.water.flood
            || self.storey_indices().any(|storey| self.constraints.heights.has_values_on_storey(storey))
            || self.roles.iter().any(|role| role.rule.changes_floor_height() || role.rule.ceiling > 0.0)
    }

    pub(crate) fn needs_regions(&self) -> bool {
        !self.roles.is_empty()
            || self.has_heights()
            || self.has_doors()
            || self.route.start_facing == StartFacing::Inwards
            || self.markers.iter().any(|set| set.rule.needs_regions())
    }

    /// Returns the index of the first `rooms` step among the enabled steps.
    pub(crate) fn find_first_rooms_step(&self) -> Option<usize> {
        self.iter_enabled_steps().position(|step| matches!(step.action, Action::Rooms(_)))
    }

    pub(crate) fn iter_enabled_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.options.enabled)
    }
}
