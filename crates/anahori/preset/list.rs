//! The arrays of tables of a preset, such as `[[step]]`. Each of their tables has a name.

use anahori_core::params::{is_same_name, names};
use anahori_core::{Layout, MarkerSet, Role, RoomPrefab};
use anahori_mesh::{Materials, PropConfig, PropSet, RoleMaterial};

use super::document::Preset;
use super::table::Table;

/// One of a preset's arrays of tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableArray {
    /// The `[[step]]` tables.
    Steps,
    /// The `[[room]]` tables.
    RoomPrefabs,
    /// The `[[role]]` tables.
    Roles,
    /// The `[[marker]]` tables.
    Markers,
    /// The `[[prop]]` tables.
    Props,
    /// The `[[material]]` tables.
    RoleMaterials,
}

impl TableArray {
    /// Every array of tables, in file order.
    pub const ALL: [Self; 6] =
        [Self::Steps, Self::RoomPrefabs, Self::Roles, Self::Markers, Self::Props, Self::RoleMaterials];

    /// The arrays whose tables have an id as well as a name.
    pub(crate) const WITH_IDS: [Self; 3] = [Self::RoomPrefabs, Self::Roles, Self::Markers];

    /// Returns the header of its tables in a preset file, without brackets.
    pub fn header(self) -> &'static str {
        match self {
            Self::Steps => "step",
            Self::RoomPrefabs => "room",
            Self::Roles => "role",
            Self::Markers => "marker",
            Self::Props => "prop",
            Self::RoleMaterials => "material",
        }
    }

    pub(crate) fn from_header(header: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|list| list.header() == header)
    }

    /// Returns the maximum number of tables in the array.
    pub fn max_table_count(self) -> usize {
        match self {
            Self::Steps => Layout::MAX_STEPS,
            Self::RoomPrefabs => Layout::MAX_ROOM_PREFABS,
            Self::Roles => Layout::MAX_ROLES,
            Self::Markers => Layout::MAX_MARKER_SETS,
            Self::Props => PropConfig::MAX_RULE_COUNT,
            Self::RoleMaterials => Materials::MAX_ROLE_MATERIALS,
        }
    }

    /// Returns the parameter groups that make up the element at `index`.
    pub fn list_tables(self, index: usize) -> Vec<Table> {
        match self {
            Self::Steps => vec![Table::StepOptions(index), Table::Step(index)],
            Self::RoomPrefabs => vec![Table::RoomPrefab(index)],
            Self::Roles => vec![Table::Role(index)],
            Self::Markers => vec![Table::Marker(index), Table::MarkerAppearance(index)],
            Self::Props => vec![Table::Prop(index), Table::PropAppearance(index)],
            Self::RoleMaterials => vec![Table::RoleMaterial(index), Table::RoleMaterialAppearance(index)],
        }
    }
}

impl Preset {
    /// Returns the name of each table of `list`. The name of a step is its id.
    #[doc(hidden)]
    pub fn list_names(&self, list: TableArray) -> Vec<&str> {
        let layout = &self.layout;
        match list {
            TableArray::Steps => layout.steps.iter().map(|step| step.id.as_str()).collect(),
            TableArray::RoomPrefabs => layout.list_prefab_names(),
            TableArray::Roles => layout.list_role_names(),
            TableArray::Markers => layout.markers.iter().map(|set| set.name.as_str()).collect(),
            TableArray::Props => self.prop_config.props.iter().map(|set| set.name.as_str()).collect(),
            TableArray::RoleMaterials => {
                self.materials.role_materials.iter().map(|material| material.name.as_str()).collect()
            }
        }
    }

    /// Returns the first of `stem`, `stem2`, `stem3` and so on that is available for a new table of `list`.
    #[doc(hidden)]
    pub fn find_unused_name(&self, list: TableArray, stem: &str) -> String {
        match list {
            TableArray::Steps | TableArray::Markers => self.layout.generate_unique_name(stem),
            _ => names::generate_unique_name(stem, &self.list_names(list)),
        }
    }

    pub(super) fn iter_list_tables(&self, list: TableArray) -> impl Iterator<Item = Table> + use<> {
        (0..self.list_names(list).len()).flat_map(move |index| list.list_tables(index))
    }

    /// Appends a table called `name` with default values to `list`, and returns its index. Panics if `list`
    /// is `TableArray::Steps`, because a step requires a `kind`.
    pub(super) fn push_table(&mut self, list: TableArray, name: String) -> usize {
        match list {
            TableArray::Steps => unreachable!("push_table cannot create a step, which needs a kind"),
            TableArray::RoomPrefabs => {
                self.layout.room_prefabs.push(RoomPrefab { name, rule: Default::default() })
            }
            TableArray::Roles => self.layout.roles.push(Role { name, rule: Default::default() }),
            TableArray::Markers => self.layout.markers.push(MarkerSet { name, rule: Default::default() }),
            TableArray::Props => self.prop_config.props.push(PropSet { name, rule: Default::default() }),
            TableArray::RoleMaterials => {
                self.materials.role_materials.push(RoleMaterial { name, rule: Default::default() })
            }
        }
        self.list_names(list).len() - 1
    }

    /// Returns the id of each table of `list`. For steps, prop rules and materials, the id is the name.
    pub(super) fn list_ids(&self, list: TableArray) -> Vec<&str> {
        match list {
            TableArray::RoomPrefabs => self.layout.list_prefab_ids(),
            TableArray::Roles => self.layout.list_role_ids(),
            TableArray::Markers => self.layout.list_marker_set_ids(),
            TableArray::Steps | TableArray::Props | TableArray::RoleMaterials => self.list_names(list),
        }
    }

    /// Sets the id of a marker set, a role or a room prefab. Other tables have no separate id.
    pub(super) fn set_id(&mut self, list: TableArray, index: usize, id: String) {
        match list {
            TableArray::RoomPrefabs => self.layout.room_prefabs[index].set_id(id),
            TableArray::Roles => self.layout.roles[index].set_id(id),
            TableArray::Markers => self.layout.markers[index].set_id(id),
            TableArray::Steps | TableArray::Props | TableArray::RoleMaterials => {}
        }
    }

    /// Renames the table at `index` in `list`, and updates every reference to it. A `name` that is in use gets
    /// a numeric suffix.
    ///
    /// A marker set, a role or a room prefab keeps its id, so the level does not change.
    pub fn rename(&mut self, list: TableArray, index: usize, name: &str) {
        let old_names = self.clone_names(list);
        let mut used_names = match list {
            TableArray::Steps | TableArray::Markers => self.layout.iter_names().collect(),
            _ => self.list_names(list),
        };
        used_names.retain(|&other| other != old_names[index]);
        self.set_name(list, index, names::generate_unique_name(name, &used_names));
        self.replace_references(list, &old_names, &self.clone_names(list));
    }

    /// Sets the name of the table at `index` in `list`, without updating references. A marker set, a role or
    /// a room prefab keeps its id.
    pub(super) fn set_name(&mut self, list: TableArray, index: usize, name: String) {
        match list {
            TableArray::Steps => self.layout.steps[index].id = name,
            TableArray::RoomPrefabs => self.layout.room_prefabs[index].set_name(name),
            TableArray::Roles => self.layout.roles[index].set_name(name),
            TableArray::Markers => self.layout.markers[index].set_name(name),
            TableArray::Props => self.prop_config.props[index].name = name,
            TableArray::RoleMaterials => self.materials.role_materials[index].name = name,
        }
    }

    /// Removes the table at `index` in `list`, and the assets that only this table referenced.
    pub fn remove(&mut self, list: TableArray, index: usize) {
        match list {
            TableArray::Steps => drop(self.layout.steps.remove(index)),
            TableArray::RoomPrefabs => self.layout.remove_room_prefab(index),
            TableArray::Roles => self.layout.remove_role(index),
            TableArray::Markers => {
                let set = self.layout.markers.remove(index);
                self.layout.post_edits.markers.retain(|edit| !is_same_name(&edit.name, &set.name));
            }
            TableArray::Props => drop(self.prop_config.props.remove(index)),
            TableArray::RoleMaterials => drop(self.materials.role_materials.remove(index)),
        }
        self.remove_unused_assets();
    }
}
