use std::collections::{HashMap, HashSet};

use anahori_core::params::fold_name;

use crate::formats::gltf::names::{format_numbered_name, sanitize_material_name};

/// The names in use. Importers identify meshes and materials by name, so each must be unique.
#[derive(Default)]
pub(super) struct NameRegistry {
    names: HashSet<String>,
    /// The [`fold_name`] of each material name. Material names must be unique ignoring case, like the names
    /// of `[[material]]` tables.
    folded_material_names: HashSet<String>,
    /// The last numeric suffix used for each case-folded base name. It keeps numbering linear-time when many
    /// materials share a name.
    last_material_numbers: HashMap<String, usize>,
}

impl NameRegistry {
    /// Records that a material has `name`.
    pub fn insert_material_name(&mut self, name: &str) {
        self.names.insert(name.to_owned());
        self.folded_material_names.insert(fold_name(name));
    }

    /// Returns an unused mesh name that starts with `stem`.
    pub fn reserve_mesh_name(&mut self, stem: &str) -> String {
        let mut candidates = (1..).map(|number| format_numbered_name(stem, number));
        candidates.find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }

    /// Reserves and returns an unused material name based on `stem`. The name has no suffix that Godot
    /// interprets as an import hint.
    pub fn reserve_material_name(&mut self, stem: &str) -> String {
        let number = self.last_material_numbers.entry(fold_name(stem)).or_default();
        let name = loop {
            *number += 1;
            // Truncation can expose an importer's suffix, so each candidate is sanitized.
            let name = sanitize_material_name(&format_numbered_name(stem, *number));
            if !self.names.contains(&name) && !self.folded_material_names.contains(&fold_name(&name)) {
                break name;
            }
        };
        self.insert_material_name(&name);
        name
    }
}
