//! The settings that refer to a marker set, a role or a room prefab.
//!
//! A reference is stored as the table's name in memory and as its id in a file. Editing `name` in a saved
//! file therefore breaks no reference.

use anahori_core::params::is_same_name;

use super::document::Preset;
use super::list::TableArray;

impl Preset {
    /// Returns every setting that refers to a table of `list`. The letter-to-marker mappings of room prefabs
    /// are excluded.
    pub(super) fn list_references(&mut self, list: TableArray) -> Vec<&mut String> {
        let Self { layout, prop_config, materials, .. } = self;
        let prop_rules = prop_config.props.iter_mut().map(|set| &mut set.rule);
        match list {
            TableArray::RoomPrefabs => layout.roles.iter_mut().map(|role| &mut role.rule.room.0).collect(),
            TableArray::Markers => {
                let post_edit_names = layout.post_edits.markers.iter_mut().map(|edit| &mut edit.name);
                post_edit_names.chain(prop_rules.map(|rule| &mut rule.marker.0)).collect()
            }
            TableArray::Roles => {
                let marker_sets = layout.markers.iter_mut();
                marker_sets
                    .flat_map(|set| [&mut set.rule.role, &mut set.rule.outside_role])
                    .chain([
                        &mut layout.route.start_role,
                        &mut layout.route.goal_role,
                        &mut layout.locks.key_role,
                    ])
                    .chain(prop_rules.map(|rule| &mut rule.role))
                    .chain(materials.role_materials.iter_mut().map(|material| &mut material.rule.role))
                    .map(|role| &mut role.0)
                    .collect()
            }
            TableArray::Steps | TableArray::Props | TableArray::RoleMaterials => Vec::new(),
        }
    }

    /// Calls `map_name` with the marker name of each letter in each room prefab's template. Replaces the name
    /// if the result is `Some`.
    pub(super) fn map_prefab_marker_names(&mut self, mut map_name: impl FnMut(&str) -> Option<String>) {
        for rule in self.layout.room_prefabs.iter_mut().map(|room| &mut room.rule) {
            let mut unlisted_letters: Vec<_> = rule.plan.iter_letters().collect();
            unlisted_letters.sort_unstable();
            unlisted_letters.dedup();
            for (letter, name) in &mut rule.markers.0 {
                unlisted_letters.retain(|other| other != letter);
                if let Some(new_name) = map_name(name) {
                    *name = new_name;
                }
            }
            // A letter that is absent from `rule.markers` uses the letter itself as its marker name.
            let new_entries = unlisted_letters
                .into_iter()
                .filter_map(|letter| Some((letter, map_name(&letter.to_string())?)));
            rule.markers.0.extend(new_entries);
        }
    }

    /// Replaces each reference to `list` that matches `old_names[i]` with `new_names[i]`. An exact match has priority.
    pub(super) fn replace_references(
        &mut self,
        list: TableArray,
        old_names: &[String],
        new_names: &[String],
    ) {
        if old_names == new_names {
            return;
        }
        let find_renamed_index = |reference: &str| {
            let exact_index = old_names.iter().position(|name| name == reference);
            let index =
                exact_index.or_else(|| old_names.iter().position(|name| is_same_name(name, reference)))?;
            (old_names[index] != new_names[index]).then_some(index)
        };
        for reference in self.list_references(list) {
            if let Some(index) = find_renamed_index(reference) {
                reference.clone_from(&new_names[index]);
            }
        }
        if list == TableArray::Markers {
            let ids = self.clone_ids(list);
            // The markers of a room prefab are sorted by name, so a different spelling of an id is left
            // unchanged. It still matches that id.
            self.map_prefab_marker_names(|name| {
                let index = find_renamed_index(name)?;
                (name == old_names[index] || !ids.iter().any(|id| is_same_name(id, name)))
                    .then(|| new_names[index].clone())
            });
        }
    }

    /// Converts the references of a preset that has just been read from ids to names.
    pub(super) fn convert_references_to_names(&mut self) {
        for list in TableArray::WITH_IDS {
            self.replace_references(list, &self.clone_ids(list), &self.clone_names(list));
        }
    }

    /// Converts the references of a preset that is about to be written from names to ids.
    pub(super) fn convert_references_to_ids(&mut self) {
        for list in TableArray::WITH_IDS {
            self.replace_references(list, &self.clone_names(list), &self.clone_ids(list));
        }
    }

    pub(super) fn clone_names(&self, list: TableArray) -> Vec<String> {
        self.list_names(list).into_iter().map(str::to_owned).collect()
    }

    fn clone_ids(&self, list: TableArray) -> Vec<String> {
        self.list_ids(list).into_iter().map(str::to_owned).collect()
    }
}
