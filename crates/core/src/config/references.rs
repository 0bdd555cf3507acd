//! Lists the names in a [`Layout`], and updates references when a named table is removed.

use super::layout::Layout;
use super::roles::RoleId;
use crate::params;
use crate::params::RoleName;
use crate::util::is_same_name;

impl Layout {
    /// Returns the first of `stem`, `stem2`, `stem3` and so on that no step or marker set uses.
    ///
    /// The result is valid for any `stem`: control characters become spaces, and it is truncated to the
    /// length limit.
    pub fn generate_unique_name(&self, stem: &str) -> String {
        params::generate_unique_name(stem, &self.iter_names().collect::<Vec<_>>())
    }

    /// Returns the name of each role.
    pub fn list_role_names(&self) -> Vec<&str> {
        self.roles.iter().map(|role| role.name.as_str()).collect()
    }

    /// Returns the name of each room prefab.
    pub fn list_prefab_names(&self) -> Vec<&str> {
        self.room_prefabs.iter().map(|prefab| prefab.name.as_str()).collect()
    }

    /// Removes the role at `index` and clears the optional references to it. A marker set's `role` field is
    /// left dangling and fails validation, because an empty `role` would allow its markers anywhere in the
    /// level.
    pub fn remove_role(&mut self, index: usize) {
        let removed_name = self.roles.remove(index).name;
        for name in self.iter_optional_role_references().filter(|name| is_same_name(&name.0, &removed_name)) {
            name.0.clear();
        }
    }

    /// Iterates over the role references that may be cleared when their role is removed.
    fn iter_optional_role_references(&mut self) -> impl Iterator<Item = &mut RoleName> {
        let marker_references = self.markers.iter_mut().map(|set| &mut set.rule.outside_role);
        marker_references.chain([
            &mut self.route.start_role,
            &mut self.route.goal_role,
            &mut self.locks.key_role,
        ])
    }

    /// Removes the room prefab at `index` and clears the roles' references to it.
    pub fn remove_room_prefab(&mut self, index: usize) {
        let removed_name = self.room_prefabs.remove(index).name;
        for role in self.roles.iter_mut().filter(|role| is_same_name(&role.rule.room.0, &removed_name)) {
            role.rule.room.0.clear();
        }
    }

    /// Iterates over the step ids, then the marker set names, which share one namespace.
    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.id.as_str()).chain(self.markers.iter().map(|set| set.name.as_str()))
    }

    /// Returns the ids of `route.start_role` and `route.goal_role`. An element is `None` if its name matches
    /// no role.
    pub(crate) fn find_endpoint_roles(&self) -> [Option<RoleId>; 2] {
        [&self.route.start_role, &self.route.goal_role].map(|name| self.find_role(name))
    }

    pub(crate) fn find_role(&self, name: &RoleName) -> Option<RoleId> {
        RoleId::from_name(name, self.roles.iter().map(|role| &role.name))
    }
}
