use super::height::CenterFeature;
use crate::geometry::CellLocation;
use crate::params::{RoleName, RoomPrefabName, StoreySet};
use crate::util::is_same_name;

crate::choice! {
    /// How a role selects its rooms, among those that have no role yet.
    pub enum RoomSelection {
        /// The rooms with the shortest walking distance from Start.
        First = "first",
        /// The rooms with the longest walking distance from Start.
        Farthest = "farthest",
        /// The rooms with the most floor cells.
        Largest = "largest",
        /// The rooms with the fewest floor cells.
        Smallest = "smallest",
        /// The rooms with exactly one entrance.
        DeadEnds = "dead-ends",
        /// The rooms on the shortest path from Start to Goal.
        OnRoute = "on-route",
        /// The rooms that are not on the shortest path from Start to Goal.
        OffRoute = "off-route",
        /// The copies of one of your own rooms.
        RoomPrefab = "own-room",
        /// Only the rooms that contain the listed cells.
        At = "at" as "by hand",
        /// All remaining rooms.
        Remaining = "rest",
    }
}

impl RoomSelection {
    /// Returns whether the mode ranks rooms by distance or size and selects the first `count` of them.
    pub(crate) fn is_ranked(self) -> bool {
        matches!(self, Self::First | Self::Farthest | Self::Largest | Self::Smallest)
    }
}

crate::choice! {
    /// Whether a role's rooms have doors.
    pub enum RoleDoors {
        /// Doors follow `doors.share`, as in any other room.
        Auto = "auto" as "by share",
        /// Every entrance has a door.
        Always = "true" as "always",
        /// No entrance has a door, unless a lock needs one.
        Never = "false" as "never",
    }
}

crate::params! {
    /// A named rule that selects rooms. A room has at most one role, and earlier roles select first.
    pub struct RoleRule {
        /// How the role selects its rooms.
        pick as "Which rooms": RoomSelection = RoomSelection::Farthest;
        /// The number of rooms, including any that were given the role by hand.
        count as "How many": u32 = 1, in 1..=10000, if |rule| rule.pick.is_ranked();
        /// The name of the own room whose copies get the role.
        room as "Your room": RoomPrefabName = RoomPrefabName::default(), if |rule| rule.pick == RoomSelection::RoomPrefab;
        /// The fraction of the eligible rooms to select at random. The count is rounded up.
        share as "Share of them": f64 = 1.0, in 0.0..=1.0, if RoleRule::uses_fraction;
        /// The maximum number of rooms, including any that were given the role by hand; 0 means no limit.
        at_most: u32 = 0, in 0..=10000, if RoleRule::uses_fraction;
        /// Skips rooms with fewer floor cells than this, unless there are no others.
        min_floor as "Least floor": u32 = 0, in 0..=10000, unit "cells", shown Folded, if |rule| rule.pick != RoomSelection::At;
        /// Selects rooms only on these storeys.
        storeys: StoreySet = StoreySet::ALL, if |rule| rule.pick != RoomSelection::At;
        /// The rooms that contain these cells get the role before any rule is applied.
        at as "Given by hand": Vec<CellLocation> = Vec::new(), shown Folded, if |rule| rule.pick == RoomSelection::At || !rule.at.is_empty();
        /// The rooms that contain these cells keep the role after a reroll, as long as the cells are in
        /// `[kept]`. Keeping an area updates this list.
        kept_at as "Kept rooms": Vec<CellLocation> = Vec::new(), shown Folded, if |rule| !rule.kept_at.is_empty();
        /// Closes all but one entrance of each room, and digs a detour if necessary. A doorway in the outer
        /// wall stays open.
        one_entrance: bool = false;
        /// Whether the role's rooms have doors.
        doors: RoleDoors = RoleDoors::Auto, if |rule| !rule.locked;
        /// Locks each room, and places its key outside it.
        locked: bool = false;
        /// The floor height of each room, relative to the ground at the room. At 0, the room heights of
        /// `[height]` apply.
        floor as "Floor height": f64 = 0.0, in -20.0..=20.0, unit "m";
        /// The ceiling height of each room. At 0, the ceiling heights of `[height]` apply.
        ceiling as "Ceiling height": f64 = 0.0, in 0.0..=50.0, unit "m";
        /// The feature at the center of each room.
        middle as "In the middle": CenterFeature = CenterFeature::Flat;
        /// The height of a dais, or the depth of a sunken floor or pit.
        middle_height as "Its height": f64 = 1.0, in 0.1..=20.0, unit "m", if |rule| rule.middle != CenterFeature::Flat;
        /// Fills a sunken floor or pit with the liquid that `[water]` sets.
        flooded: bool = false, if RoleRule::has_sunken_center;
    }
    with {
        /// The id that seeds the role's RNG streams. It is unaffected by renaming, and is empty if it equals
        /// the name.
        id: String;
    }
}

impl RoleRule {
    pub(crate) fn changes_floor_height(&self) -> bool {
        self.floor != 0.0 || self.middle != CenterFeature::Flat
    }

    /// Returns the height of the center feature above the room's floor, in meters. It is negative for a sunken
    /// floor or a pit.
    pub(crate) fn get_center_height_offset(&self) -> f64 {
        match self.middle {
            CenterFeature::Flat => 0.0,
            CenterFeature::Dais => self.middle_height,
            CenterFeature::Sunken | CenterFeature::Pit => -self.middle_height,
        }
    }

    pub(crate) fn is_flooded(&self) -> bool {
        self.flooded && self.has_sunken_center()
    }

    fn has_sunken_center(&self) -> bool {
        matches!(self.middle, CenterFeature::Sunken | CenterFeature::Pit)
    }

    fn uses_fraction(&self) -> bool {
        !self.pick.is_ranked() && self.pick != RoomSelection::At
    }
}

/// A named rule that selects rooms.
#[derive(Debug, Clone, PartialEq)]
pub struct Role {
    /// The name by which other settings and the exported level refer to the role.
    pub name: String,
    /// The selection rule and the properties of the selected rooms.
    pub rule: RoleRule,
}

/// The index of a role in [`Layout::roles`](crate::Layout::roles) and [`Level::roles`](crate::Level::roles).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RoleId(pub usize);

impl RoleId {
    /// Returns the id of the first of `role_names` that matches `name`, if any.
    pub(crate) fn from_name<'a>(
        name: &RoleName,
        role_names: impl IntoIterator<Item = &'a String>,
    ) -> Option<Self> {
        role_names.into_iter().position(|role_name| is_same_name(role_name, &name.0)).map(Self)
    }
}
