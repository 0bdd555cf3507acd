use super::appearance::Appearance;
use crate::geometry::CellLocation;
use crate::params::{Params, Properties, RoleName, StoreySet};
use crate::util::Error;

crate::choice! {
    /// The cells in which a set's markers may be placed.
    pub enum PlacementRule {
        /// In any floor cell.
        Anywhere = "anywhere",
        /// In cells with exactly one exit.
        DeadEnds = "dead-ends",
        /// In the cell farthest from the walls in each area that is at least three cells wide.
        RoomCenters = "room-centers",
        /// At the exact center of each room, which may be between cells. It may coincide with Start or Goal.
        Center = "center",
        /// In the corners of rooms.
        Corners = "corners",
        /// On walls, facing into the room.
        Walls = "walls",
        /// Evenly spaced and centered on every straight wall of three or more cells.
        AlongWalls = "along-walls",
        /// On both sides of every door that opens into a room.
        ByDoors = "by-doors",
        /// On the route from Start to Goal.
        Route = "route",
        /// In the listed cells, which are dug if necessary.
        Fixed = "fixed",
    }
}

crate::choice! {
    /// The direction that a set's markers face.
    pub enum Facing {
        /// Away from the marker's wall or corner, or south if it has neither.
        Auto = "auto",
        /// Toward the center of the marker's room, or away from the adjacent walls.
        Inwards = "inwards",
        /// In the direction of travel from Start through the marker's cell.
        Route = "route",
        /// In a random direction.
        Random = "random",
        /// At the given angle.
        Fixed = "fixed",
    }
}

crate::params! {
    /// A named set of points for treasure, enemies, lights and other game objects.
    pub struct MarkerRule {
        /// The cells in which the markers may be placed.
        place as "Where": PlacementRule = PlacementRule::Anywhere;
        /// Places markers only in the rooms of this role.
        role as "Only in": RoleName = RoleName::default(), if |rule| rule.place != PlacementRule::Fixed;
        /// Places no markers in the rooms of this role.
        outside_role as "Never in": RoleName = RoleName::default(), shown Folded, if |rule| rule.place != PlacementRule::Fixed;
        /// Places markers only on these storeys.
        storeys: StoreySet = StoreySet::ALL, if |rule| rule.place != PlacementRule::Fixed;
        /// The number of markers. It is ignored for fixed markers, and for markers along walls or by doors.
        count as "How many": u32 = 5, in 0..=10000, if MarkerRule::is_sampled;
        /// Places `count` markers in each room, and none in passages.
        per_room as "In each room": bool = false, if MarkerRule::is_sampled;
        /// Places as many markers as fit, instead of reporting an error if there are too few cells.
        or_fewer as "Allow fewer": bool = false, shown Folded, if MarkerRule::is_sampled;
        /// The minimum straight-line distance between two markers of the set. Along walls, it is the exact
        /// distance.
        spacing: u32 = 3, in 0..=1000, unit "cells", if |rule| rule.is_sampled() || rule.place == PlacementRule::AlongWalls;
        /// The minimum walking distance from Start.
        from_start as "Far from Start": u32 = 0, in 0..=100000, unit "cells", shown Folded, if |rule| rule.place != PlacementRule::Fixed;
        /// The cells of fixed markers.
        at as "Cells": Vec<CellLocation> = Vec::new(), if |rule| rule.place == PlacementRule::Fixed;
        /// Mounts each marker on a wall of its cell, if the cell has one. Applies to fixed markers and
        /// markers by doors.
        on_wall as "Hang on a wall": bool = false, if |rule| matches!(rule.place, PlacementRule::Fixed | PlacementRule::ByDoors);
        /// The height of a wall-mounted marker above the floor.
        height as "Height on wall": f64 = 1.8, in 0.0..=50.0, unit "m", if MarkerRule::is_wall_mounted;
        /// The direction that each marker faces.
        facing: Facing = Facing::Auto;
        /// The angle of a fixed facing, clockwise from north on the plan.
        angle: u32 = 180, in 0..=359, unit "degrees", if |rule| rule.facing == Facing::Fixed;
        /// Custom keys and values, copied unchanged to each marker's `extras`.
        properties: Properties = Properties::default(), shown Folded;
    }
    with {
        /// The model and light that are attached to each marker.
        appearance: Appearance;
        /// The id that seeds the marker set's RNG streams. It is unaffected by renaming, and is empty if it
        /// equals the name.
        id: String;
    }
}

impl MarkerRule {
    /// Returns whether the markers are mounted on walls.
    pub fn is_wall_mounted(&self) -> bool {
        match self.place {
            PlacementRule::Walls | PlacementRule::AlongWalls => true,
            PlacementRule::Fixed | PlacementRule::ByDoors => self.on_wall,
            _ => false,
        }
    }

    /// Returns whether the markers are a random sample of the candidate cells, as opposed to all of them.
    pub(crate) fn is_sampled(&self) -> bool {
        !matches!(self.place, PlacementRule::Fixed | PlacementRule::AlongWalls | PlacementRule::ByDoors)
    }

    pub(crate) fn needs_regions(&self) -> bool {
        let has_roles = self.role.is_set() || self.outside_role.is_set();
        let uses_rooms = matches!(
            self.place,
            PlacementRule::Center
                | PlacementRule::Corners
                | PlacementRule::AlongWalls
                | PlacementRule::ByDoors
        );
        has_roles || uses_rooms || self.per_room || self.facing == Facing::Inwards
    }
}

/// A named rule that places markers.
#[derive(Debug, Clone, PartialEq)]
pub struct MarkerSet {
    /// The name of the set, which is also the `kind` of its markers.
    pub name: String,
    /// The placement rule and the properties of the markers.
    pub rule: MarkerRule,
}

impl MarkerSet {
    /// The maximum number of markers in a set.
    pub(crate) const MAX_MARKER_COUNT: usize = 10_000;

    pub(crate) fn get_fixed_cells(&self) -> &[CellLocation] {
        if self.rule.place == PlacementRule::Fixed { &self.rule.at } else { &[] }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.rule.at.len() > Self::MAX_MARKER_COUNT {
            return Err(Error::setting(
                "at",
                format!("a set holds at most {} cells: remove some", Self::MAX_MARKER_COUNT),
            ));
        }
        self.rule.validate()?;
        self.rule.appearance.validate()
    }
}
