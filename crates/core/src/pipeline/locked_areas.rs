//! Preserves the locked areas when the seed changes.
//!
//! Adding constraints changes the level even for the same seed. So the level is first generated without the
//! locked areas, and is regenerated with them as constraints only if one of them differs.

use crate::config::{Constraints, Layout, LockedAreas, MaskLayer, Role, RoleId};
use crate::geometry::{CellLocation, Direction, get_wall_location};
use crate::level::{Level, Warning};
use crate::util::Error;

impl Layout {
    /// Locks the cells at `locations` to their state in `unedited_level`, which must be the result of
    /// [`Self::generate_unedited`] for this layout. Locking does not change the current level.
    pub fn lock_cells(&mut self, unedited_level: &Level, locations: impl IntoIterator<Item = CellLocation>) {
        // Locked areas that already constrain this level become permanent constraints, so that they apply
        // regardless of the new area.
        if unedited_level.uses_locked_areas {
            *self = self.resolve_locked_areas(unedited_level);
        }
        let (mut area, mut stairwells) =
            (self.locked_areas.cells.clone(), std::mem::take(&mut self.locked_areas.stairwells));
        for location in locations {
            // A stairwell cannot be placed on painted cells, so it is pinned instead.
            let tile = unedited_level.metrics.cell_to_tile(location.position);
            match unedited_level
                .iter_stairwells_on(location.storey)
                .find(|stairwell| stairwell.is_within_walls(tile))
            {
                Some(stairwell) if stairwells.contains(&stairwell.to_pin()) => {}
                Some(stairwell) => stairwells.push(stairwell.to_pin()),
                None => area.set(location, Some(true)),
            }
        }
        self.locked_areas =
            LockedAreas { stairwells, ..LockedAreas::from_level(unedited_level, &area, &self.constraints) };
        self.lock_roles(unedited_level);
    }

    /// Records the role of each locked room. Otherwise the role, with its appearance, water and markers,
    /// could move to another room.
    fn lock_roles(&mut self, unedited_level: &Level) {
        self.roles.iter_mut().for_each(|role| role.rule.kept_at.clear());
        if self.roles.is_empty() {
            return;
        }
        for (index, storey) in (0..).zip(&unedited_level.storeys) {
            for (_, room) in storey.regions().iter_rooms() {
                let center = CellLocation::new(index, room.center);
                if let Some(role) = room.role.and_then(|role| self.roles.get_mut(role.0))
                    && self.locked_areas.cells.get(center) == Some(true)
                {
                    role.rule.kept_at.push(center);
                }
            }
        }
    }

    /// Returns whether every locked room has its recorded role in `level`.
    fn has_locked_roles(&self, level: &Level) -> bool {
        let find_role = |location| level.find_region(location).and_then(|(_, region)| region.role);
        let is_locked = |&location: &CellLocation| {
            self.storey_indices().contains(&location.storey)
                && self.locked_areas.cells.get(location) == Some(true)
        };
        self.roles.iter().enumerate().all(|(index, role)| {
            role.rule
                .kept_at
                .iter()
                .copied()
                .filter(is_locked)
                .all(|location| find_role(location) == Some(RoleId(index)))
        })
    }

    /// Calls `generate` on this layout. If that fails or changes a locked area, calls it again with the
    /// locked areas as constraints. If that also fails, retries without the locked stairwells, which may be
    /// too short for the new rise.
    pub(super) fn preserve_locked_areas(
        &self,
        generate: impl Fn(&Self) -> Result<Level, Error>,
    ) -> Result<Level, Error> {
        if self.locked_areas.is_empty() {
            return generate(self);
        }
        if let Ok(level) = generate(self)
            && self.locked_areas.is_intact(&level, &self.constraints)
            && self.has_locked_roles(&level)
        {
            return Ok(level);
        }
        let mut layout = self.clone();
        let mut level = generate(&layout.with_locked_areas_as_constraints());
        if level.is_err() && !layout.locked_areas.stairwells.is_empty() {
            layout.locked_areas.stairwells.clear();
            level = generate(&layout.with_locked_areas_as_constraints());
            if let Ok(level) = &mut level {
                level.warnings.push(Warning::LockedStairwellsReleased);
            }
        }
        Ok(Level { uses_locked_areas: true, ..level? })
    }

    /// Returns an equivalent layout that has no locked areas and reproduces `level`.
    pub(super) fn resolve_locked_areas(&self, level: &Level) -> Self {
        let mut layout = self.clone();
        if level.warnings.contains(&Warning::LockedStairwellsReleased) {
            layout.locked_areas.stairwells.clear();
        }
        if level.uses_locked_areas {
            layout.with_locked_areas_as_constraints()
        } else {
            Self { locked_areas: LockedAreas::default(), ..layout }
        }
    }

    fn with_locked_areas_as_constraints(&self) -> Self {
        let mut layout = Self { locked_areas: LockedAreas::default(), ..self.clone() };
        let (constraints, locked_areas) = (&mut layout.constraints, &self.locked_areas);
        constraints.cells.fill_unset_from(&locked_areas.cells);
        constraints.walls.fill_unset_from(&locked_areas.walls);
        constraints.rooms.fill_unset_from(&locked_areas.rooms);
        let pins = &mut layout.stairwells.at;
        pins.retain(|pin| {
            locked_areas.stairwells.iter().all(|locked_pin| locked_pin.location != pin.location)
        });
        pins.extend(&locked_areas.stairwells);
        for Role { rule, .. } in &mut layout.roles {
            let mut locked_locations = std::mem::take(&mut rule.kept_at);
            locked_locations.retain(|location| {
                locked_areas.cells.get(*location) == Some(true) && !rule.at.contains(location)
            });
            rule.at.extend(locked_locations);
        }
        layout
    }
}

impl LockedAreas {
    /// Captures the state in `level` of every cell that is set in `area`. `constraints` determines which
    /// walls toward painted floor are captured.
    fn from_level(level: &Level, area: &MaskLayer, constraints: &Constraints) -> Self {
        let (mut locked_areas, mut constraints) = (Self::default(), constraints.clone());
        for (location, _) in
            area.iter().filter(|(location, _)| usize::from(location.storey) < level.storeys.len())
        {
            let grid = &level.storey(location.storey).grid;
            if grid.is_inside(location.position) {
                constraints.capture_cell(grid, location, |cell| {
                    area.get(CellLocation::new(location.storey, cell)).is_some()
                });
                locked_areas.cells.set(location, constraints.cells.get(location));
                locked_areas.rooms.set(location, constraints.rooms.get(location));
                for wall in Direction::ALL.map(|direction| get_wall_location(location, direction)) {
                    locked_areas.walls.set(wall, constraints.walls.get(wall));
                }
            }
        }
        locked_areas
    }

    /// Returns whether `level` matches all locked cells, walls, rooms and stairwells.
    fn is_intact(&self, level: &Level, constraints: &Constraints) -> bool {
        let actual = Self::from_level(level, &self.cells, constraints);
        (&actual.cells, &actual.walls, &actual.rooms) == (&self.cells, &self.walls, &self.rooms)
            && self
                .stairwells
                .iter()
                .all(|pin| level.stairwells.iter().any(|stairwell| stairwell.to_pin() == *pin))
    }
}
