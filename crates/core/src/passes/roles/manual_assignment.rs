//! Records a role that the user assigns to a room.

use crate::config::{Layout, RoleId};
use crate::geometry::CellLocation;
use crate::level::Level;

impl Layout {
    /// Replaces the manually assigned role of the room at `location` with `role`. `None` removes the
    /// assignment.
    #[doc(hidden)]
    pub fn assign_role(&mut self, level: &Level, location: CellLocation, role: Option<RoleId>) {
        let find_region =
            |location: CellLocation| (location.storey, level.find_region(location).map(|(id, _)| id));
        for role in &mut self.roles {
            for cells in [&mut role.rule.at, &mut role.rule.kept_at] {
                cells.retain(|&assigned| find_region(assigned) != find_region(location));
            }
        }
        if let Some(role) = role.and_then(|role| self.roles.get_mut(role.0)) {
            role.rule.at.push(location);
        }
    }
}
