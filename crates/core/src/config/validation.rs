//! Validates a [`Layout`] before generation.

use super::grid::GridSettings;
use super::layout::Layout;
use super::roles::RoomSelection;
use crate::params;
use crate::params::{Params, StoreySet};
use crate::util::Error;

impl Layout {
    /// Checks every range, limit, name and reference, and returns the first error.
    pub fn validate(&self) -> Result<(), Error> {
        let tables: [(&str, &dyn Params); 9] = [
            ("grid", &self.grid),
            ("shape", &self.shape),
            ("stairwells", &self.stairwells),
            ("route", &self.route),
            ("regions", &self.regions),
            ("doors", &self.doors),
            ("locks", &self.locks),
            ("height", &self.height),
            ("water", &self.water),
        ];
        for (name, table) in tables {
            table.validate().map_err(|error| error.with_key_prefix(name))?;
        }
        let GridSettings { width, height, storeys, .. } = self.grid;
        let cell_count = u64::from(width) * u64::from(height) * u64::from(storeys);
        if cell_count > GridSettings::MAX_CELLS {
            let message = format!(
                "{storeys} storeys of {width}x{height} are {cell_count} cells, and the limit is {} in all: lower it, grid.width or grid.height",
                GridSettings::MAX_CELLS
            );
            return Err(Error::setting("grid.storeys", message));
        }
        self.stairwells.validate_pins().map_err(|error| error.with_key_prefix("stairwells"))?;
        self.post_edits.validate().map_err(|error| error.with_key_prefix("touchup"))?;
        for (key, count, max_count) in [
            ("step", self.steps.len(), Self::MAX_STEPS),
            ("marker", self.markers.len(), Self::MAX_MARKER_SETS),
            ("role", self.roles.len(), Self::MAX_ROLES),
            ("room", self.room_prefabs.len(), Self::MAX_ROOM_PREFABS),
        ] {
            if count > max_count {
                let message =
                    format!("there are {count} of these tables and the limit is {max_count}: remove some");
                return Err(Error::setting(key, message));
            }
        }
        for step in &self.steps {
            step.action.params().validate().map_err(|error| error.with_key_prefix(&step.id))?;
        }
        for set in &self.markers {
            set.validate().map_err(|error| error.with_key_prefix(&set.name))?;
        }
        for role in &self.roles {
            role.rule
                .validate()
                .map_err(|error| error.with_key_prefix(&role.name).with_key_prefix("role"))?;
        }
        for prefab in &self.room_prefabs {
            prefab
                .rule
                .validate()
                .map_err(|error| error.with_key_prefix(&prefab.name).with_key_prefix("room"))?;
        }
        params::validate_unique_names(&self.iter_names().collect::<Vec<_>>(), "step or marker set")?;
        params::validate_unique_names(&self.list_role_names(), "role")?;
        params::validate_unique_names(&self.list_prefab_names(), "room")?;
        self.check_ids()?;
        self.check_references()
    }

    /// Returns an error if the level has none of `storeys`. Used to explain why a rule has no candidates.
    pub(crate) fn check_any_storey_exists(&self, storeys: StoreySet) -> Result<(), Error> {
        if self.storey_indices().any(|storey| storeys.contains(storey)) {
            return Ok(());
        }
        let message = format!("the level has none of these storeys: it has {}", self.grid.storeys);
        Err(Error::setting("storeys", message))
    }

    /// Checks that every role and room prefab that a setting references exists.
    fn check_references(&self) -> Result<(), Error> {
        let marker_references = self.markers.iter().flat_map(|set| {
            [(set.name.as_str(), "role", &set.rule.role), (&set.name, "outside_role", &set.rule.outside_role)]
        });
        let other_references = [
            ("route", "start_role", &self.route.start_role),
            ("route", "goal_role", &self.route.goal_role),
            ("locks", "key_role", &self.locks.key_role),
        ];
        for (table, key, name) in marker_references.chain(other_references) {
            params::validate_reference(&name.0, self.list_role_names(), "role")
                .map_err(|message| Error::setting(key, message).with_key_prefix(table))?;
        }
        for role in self.roles.iter().filter(|role| role.rule.pick == RoomSelection::RoomPrefab) {
            params::validate_reference(&role.rule.room.0, self.list_prefab_names(), "room").map_err(
                |message| Error::setting("room", message).with_key_prefix(&role.name).with_key_prefix("role"),
            )?;
        }
        Ok(())
    }
}
