//! The ids of marker sets, roles and room prefabs. An id seeds its table's RNG streams, so renaming a table
//! does not change the level. An empty stored id means that the id equals the name.

use super::layout::Layout;
use super::markers::{MarkerRule, MarkerSet};
use super::roles::{Role, RoleRule};
use super::room_prefabs::{RoomPrefab, RoomPrefabRule};
use crate::params;
use crate::util::{Error, is_same_name};

macro_rules! impl_id {
    ($($table:ty),+) => {$(
        impl $table {
            /// Returns `rule.id`, or `name` if that is empty.
            pub fn id(&self) -> &str {
                if self.rule.id.is_empty() { &self.name } else { &self.rule.id }
            }

            /// Sets the id. An `id` that equals `name` is stored empty, so equivalent tables compare equal.
            pub fn set_id(&mut self, id: String) {
                self.rule.id = if id == self.name { String::new() } else { id };
            }

            /// Sets the name and keeps the id. References to the old name are not updated.
            pub fn set_name(&mut self, name: String) {
                let id = self.id().to_owned();
                self.name = name;
                self.set_id(id);
            }
        }
    )+};
}

impl_id!(MarkerSet, Role, RoomPrefab);

impl Layout {
    /// Returns the id of each marker set.
    pub fn list_marker_set_ids(&self) -> Vec<&str> {
        self.markers.iter().map(MarkerSet::id).collect()
    }

    /// Returns the id of each role.
    pub fn list_role_ids(&self) -> Vec<&str> {
        self.roles.iter().map(Role::id).collect()
    }

    /// Returns the id of each room prefab.
    pub fn list_prefab_ids(&self) -> Vec<&str> {
        self.room_prefabs.iter().map(RoomPrefab::id).collect()
    }

    /// Appends a marker set with an unused name based on `stem` and an unused id. Returns the name.
    pub fn add_marker_set(&mut self, stem: &str, rule: MarkerRule) -> String {
        let mut set = MarkerSet { name: self.generate_unique_name(stem), rule };
        set.set_id(params::generate_unique_name(&set.name, &self.list_marker_set_ids()));
        self.markers.push_mut(set).name.clone()
    }

    /// Appends a role with an unused name based on `stem` and an unused id. Returns the name.
    pub fn add_role(&mut self, stem: &str, rule: RoleRule) -> String {
        let mut role = Role { name: params::generate_unique_name(stem, &self.list_role_names()), rule };
        role.set_id(params::generate_unique_name(&role.name, &self.list_role_ids()));
        self.roles.push_mut(role).name.clone()
    }

    /// Appends a room prefab with an unused name based on `stem` and an unused id. Returns the name.
    pub fn add_room_prefab(&mut self, stem: &str, rule: RoomPrefabRule) -> String {
        let mut prefab =
            RoomPrefab { name: params::generate_unique_name(stem, &self.list_prefab_names()), rule };
        prefab.set_id(params::generate_unique_name(&prefab.name, &self.list_prefab_ids()));
        self.room_prefabs.push_mut(prefab).name.clone()
    }

    /// Returns the index of the marker set whose name or id is `reference`, or `None` if there is none. Tries
    /// an exact name match first, then compares ids and finally names with `is_same_name`.
    pub(crate) fn find_marker_set(&self, reference: &str) -> Option<usize> {
        (self.markers.iter().position(|set| set.name == reference))
            .or_else(|| self.markers.iter().position(|set| is_same_name(set.id(), reference)))
            .or_else(|| self.markers.iter().position(|set| is_same_name(&set.name, reference)))
    }

    /// Checks that every id is valid and unique within its list.
    pub(crate) fn check_ids(&self) -> Result<(), Error> {
        let set_names = self.markers.iter().map(|set| set.name.as_str()).collect();
        for (key_prefix, names, ids) in [
            ("", set_names, self.list_marker_set_ids()),
            ("role.", self.list_role_names(), self.list_role_ids()),
            ("room.", self.list_prefab_names(), self.list_prefab_ids()),
        ] {
            for (index, id) in ids.iter().enumerate() {
                let to_error = |message| Error::setting(format!("{key_prefix}{}.id", names[index]), message);
                params::validate_name(id).map_err(to_error)?;
                if let Some(other) = ids[..index].iter().position(|other| other == id) {
                    return Err(to_error(format!(
                        "{:?} already has the id {id:?}: change the id of the newer table, or delete its id line",
                        names[other]
                    )));
                }
            }
        }
        Ok(())
    }
}
