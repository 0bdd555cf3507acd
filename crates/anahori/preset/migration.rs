//! Upgrades a preset of format 1 or 2 so that it gives the same level in the current format.

use std::collections::{HashMap, HashSet};

use anahori_core::params::{fold_name, names, normalize_ascii};

use super::document::Preset;
use super::list::TableArray;

impl Preset {
    /// Disables `locks.avoid_doors` if the layout has locks and an entry of `post_edits` identifies a
    /// generated marker or door by position. That setting relocates keys, which can change the position of
    /// any marker or door.
    pub(super) fn preserve_post_edit_sources(&mut self) {
        let post_edits = &self.layout.post_edits;
        let has_source = post_edits.markers.iter().any(|edit| edit.from.is_some())
            || post_edits.doors.iter().any(|edit| edit.get_source().is_some());
        self.layout.locks.avoid_doors = !(has_source && self.layout.has_locks());
    }

    /// Adds a numeric suffix to each name that differs from an earlier name only by non-ASCII case or Unicode
    /// normalization. Preset formats 1 and 2 treated such names as distinct. Ids and RNG streams are
    /// unchanged.
    pub(super) fn disambiguate_names(&mut self) {
        // Steps and marker sets share one namespace.
        let namespaces: [&[TableArray]; 5] = [
            &[TableArray::Steps, TableArray::Markers],
            &[TableArray::RoomPrefabs],
            &[TableArray::Roles],
            &[TableArray::Props],
            &[TableArray::RoleMaterials],
        ];
        for lists in namespaces {
            let mut all_names = Vec::new();
            for &list in lists {
                all_names.extend(self.clone_names(list));
                all_names.extend(self.list_references(list).into_iter().map(|name| name.clone()));
            }
            if lists.contains(&TableArray::Markers) {
                self.map_prefab_marker_names(|name| {
                    all_names.push(name.to_owned());
                    None
                });
            }
            let replacements = find_name_replacements(all_names);
            for &list in lists {
                self.apply_name_replacements(list, &replacements);
            }
        }
    }

    fn apply_name_replacements(&mut self, list: TableArray, replacements: &HashMap<String, String>) {
        let find_replacement = |name: &str| replacements.get(&fold_format_2_name(name)).cloned();
        for (index, name) in self.clone_names(list).into_iter().enumerate() {
            let Some(replacement) = find_replacement(&name) else { continue };
            self.set_name(list, index, replacement);
            if list == TableArray::Steps {
                self.layout.steps[index].options.stream = name;
            }
        }
        for reference in self.list_references(list) {
            if let Some(replacement) = find_replacement(reference) {
                *reference = replacement;
            }
        }
        if list == TableArray::Markers {
            self.map_prefab_marker_names(find_replacement);
        }
    }
}

/// Returns `name` normalized as preset formats 1 and 2 did for name comparison.
fn fold_format_2_name(name: &str) -> String {
    normalize_ascii(name).collect()
}

/// Returns a replacement for each of `all_names` that collides with an earlier name under [`fold_name`].
/// The keys are folded with [`fold_format_2_name`].
fn find_name_replacements(mut all_names: Vec<String>) -> HashMap<String, String> {
    let mut seen_names = HashSet::new();
    all_names.retain(|name| seen_names.insert(fold_format_2_name(name)));
    let folded_names: Vec<_> = all_names.iter().map(|name| fold_name(name)).collect();
    let mut used_names: HashSet<_> = folded_names.iter().cloned().collect();

    let (mut last_suffixes, mut replacements) = (HashMap::new(), HashMap::new());
    for (name, folded_name) in all_names.iter().zip(&folded_names) {
        let Some(suffix) = last_suffixes.get_mut(folded_name) else {
            last_suffixes.insert(folded_name, 1);
            continue;
        };
        let replacement = loop {
            *suffix += 1;
            let candidate = names::append_number(name, *suffix);
            if used_names.insert(fold_name(&candidate)) {
                break candidate;
            }
        };
        replacements.insert(fold_format_2_name(name), replacement);
    }
    replacements
}
