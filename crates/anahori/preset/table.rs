//! The parameter tables of a preset, and reflective access to their values.

use anahori_core::params::{ParamSpec, Params, Value};
use anahori_mesh::Surface;

use super::document::Preset;

/// One group of a preset's parameters. A `usize` is the index within the array of tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// The `[grid]` table.
    Grid,
    /// The `[shape]` table.
    Shape,
    /// The parameters of a `[[step]]` that all kinds of step share.
    StepOptions(usize),
    /// The parameters of a `[[step]]` that are specific to its kind.
    Step(usize),
    /// A `[[room]]` table, which defines a room prefab.
    RoomPrefab(usize),
    /// The `[stairwells]` table.
    Stairwells,
    /// The `[route]` table.
    Route,
    /// The `[regions]` table.
    Regions,
    /// A `[[role]]` table.
    Role(usize),
    /// The `[doors]` table.
    Doors,
    /// The `[locks]` table.
    Locks,
    /// The `[height]` table.
    Height,
    /// The `[water]` table.
    Water,
    /// The placement parameters of a `[[marker]]`.
    Marker(usize),
    /// The model and light parameters of a `[[marker]]`.
    MarkerAppearance(usize),
    /// The `[kit]` table.
    Kit,
    /// The placement parameters of a `[[prop]]`.
    Prop(usize),
    /// The model and light parameters of a `[[prop]]`.
    PropAppearance(usize),
    /// The `[mesh]` table.
    Mesh,
    /// The material table of a surface, such as `[floor]`.
    Material(Surface),
    /// The parameters of a `[[material]]` that select its role and its surface.
    RoleMaterial(usize),
    /// The color and texture parameters of a `[[material]]`.
    RoleMaterialAppearance(usize),
    /// The `[paint]` table, which contains the constraints applied before generation.
    Constraints,
    /// The `[kept]` table, which contains the areas that are preserved when the seed changes.
    LockedAreas,
    /// The `[touchup]` table, which contains the manual edits applied after generation.
    PostEdits,
}

/// Identifies one parameter of a preset.
#[derive(Clone, Copy)]
pub(super) struct ParamId {
    pub table: Table,
    /// The index into the table's `specs`.
    pub index: usize,
}

impl Table {
    /// Iterates over the tables that occur exactly once in every preset, in file order.
    pub(crate) fn iter_singletons() -> impl Iterator<Item = Self> + Clone {
        [Self::Grid, Self::Shape, Self::Stairwells, Self::Route, Self::Regions, Self::Doors, Self::Locks]
            .into_iter()
            .chain([Self::Height, Self::Water, Self::Kit, Self::Mesh])
            .chain(Surface::ALL.map(Self::Material))
            .chain([Self::Constraints, Self::LockedAreas, Self::PostEdits])
    }

    /// Returns the table's header in a preset file, without brackets.
    pub fn header(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Shape => "shape",
            Self::StepOptions(_) | Self::Step(_) => "step",
            Self::RoomPrefab(_) => "room",
            Self::Stairwells => "stairwells",
            Self::Route => "route",
            Self::Regions => "regions",
            Self::Role(_) => "role",
            Self::Doors => "doors",
            Self::Locks => "locks",
            Self::Height => "height",
            Self::Water => "water",
            Self::Marker(_) | Self::MarkerAppearance(_) => "marker",
            Self::Kit => "kit",
            Self::Prop(_) | Self::PropAppearance(_) => "prop",
            Self::RoleMaterial(_) | Self::RoleMaterialAppearance(_) => "material",
            Self::Mesh => "mesh",
            Self::Material(surface) => surface.table_name(),
            Self::Constraints => "paint",
            Self::LockedAreas => "kept",
            Self::PostEdits => "touchup",
        }
    }
}

impl Preset {
    /// Returns the parameters of `table`.
    ///
    /// # Panics
    /// If the index in `table` is out of range.
    pub fn get_params(&self, table: Table) -> &dyn Params {
        match table {
            Table::Grid => &self.layout.grid,
            Table::Shape => &self.layout.shape,
            Table::StepOptions(index) => &self.layout.steps[index].options,
            Table::Step(index) => self.layout.steps[index].action.params(),
            Table::RoomPrefab(index) => &self.layout.room_prefabs[index].rule,
            Table::Stairwells => &self.layout.stairwells,
            Table::Route => &self.layout.route,
            Table::Regions => &self.layout.regions,
            Table::Role(index) => &self.layout.roles[index].rule,
            Table::Doors => &self.layout.doors,
            Table::Locks => &self.layout.locks,
            Table::Height => &self.layout.height,
            Table::Water => &self.layout.water,
            Table::Marker(index) => &self.layout.markers[index].rule,
            Table::MarkerAppearance(index) => &self.layout.markers[index].rule.appearance,
            Table::Kit => &self.kit.settings,
            Table::Prop(index) => &self.prop_config.props[index].rule,
            Table::PropAppearance(index) => &self.prop_config.props[index].rule.appearance,
            Table::RoleMaterial(index) => &self.materials.role_materials[index].rule,
            Table::RoleMaterialAppearance(index) => &self.materials.role_materials[index].rule.material,
            Table::Mesh => &self.mesh,
            Table::Material(surface) => &self.materials.surfaces[surface as usize],
            Table::Constraints => &self.layout.constraints,
            Table::LockedAreas => &self.layout.locked_areas,
            Table::PostEdits => &self.layout.post_edits,
        }
    }

    fn get_params_mut(&mut self, table: Table) -> &mut dyn Params {
        match table {
            Table::Grid => &mut self.layout.grid,
            Table::Shape => &mut self.layout.shape,
            Table::StepOptions(index) => &mut self.layout.steps[index].options,
            Table::Step(index) => self.layout.steps[index].action.params_mut(),
            Table::RoomPrefab(index) => &mut self.layout.room_prefabs[index].rule,
            Table::Stairwells => &mut self.layout.stairwells,
            Table::Route => &mut self.layout.route,
            Table::Regions => &mut self.layout.regions,
            Table::Role(index) => &mut self.layout.roles[index].rule,
            Table::Doors => &mut self.layout.doors,
            Table::Locks => &mut self.layout.locks,
            Table::Height => &mut self.layout.height,
            Table::Water => &mut self.layout.water,
            Table::Marker(index) => &mut self.layout.markers[index].rule,
            Table::MarkerAppearance(index) => &mut self.layout.markers[index].rule.appearance,
            Table::Kit => &mut self.kit.settings,
            Table::Prop(index) => &mut self.prop_config.props[index].rule,
            Table::PropAppearance(index) => &mut self.prop_config.props[index].rule.appearance,
            Table::RoleMaterial(index) => &mut self.materials.role_materials[index].rule,
            Table::RoleMaterialAppearance(index) => &mut self.materials.role_materials[index].rule.material,
            Table::Mesh => &mut self.mesh,
            Table::Material(surface) => &mut self.materials.surfaces[surface as usize],
            Table::Constraints => &mut self.layout.constraints,
            Table::LockedAreas => &mut self.layout.locked_areas,
            Table::PostEdits => &mut self.layout.post_edits,
        }
    }

    /// Returns the name of `table` if it belongs to an array of tables, and otherwise its header.
    pub fn get_table_name(&self, table: Table) -> &str {
        match table {
            Table::StepOptions(index) | Table::Step(index) => &self.layout.steps[index].id,
            Table::Marker(index) | Table::MarkerAppearance(index) => &self.layout.markers[index].name,
            Table::Prop(index) | Table::PropAppearance(index) => &self.prop_config.props[index].name,
            Table::RoleMaterial(index) | Table::RoleMaterialAppearance(index) => {
                &self.materials.role_materials[index].name
            }
            Table::Role(index) => &self.layout.roles[index].name,
            Table::RoomPrefab(index) => &self.layout.room_prefabs[index].name,
            _ => table.header(),
        }
    }

    /// Iterates over every parameter of `tables`.
    pub(super) fn iter_params(
        &self,
        tables: impl IntoIterator<Item = Table>,
    ) -> impl Iterator<Item = ParamId> {
        tables.into_iter().flat_map(|table| {
            (0..self.get_params(table).specs().len()).map(move |index| ParamId { table, index })
        })
    }

    pub(super) fn get_spec(&self, param: ParamId) -> &'static ParamSpec {
        &self.get_params(param.table).specs()[param.index]
    }

    pub(super) fn get_value(&self, param: ParamId) -> Value {
        self.get_params(param.table).get(param.index)
    }

    /// Sets `param` to `value` without loading any asset.
    pub(super) fn set_value(&mut self, param: ParamId, value: &Value) -> Result<(), String> {
        self.get_params_mut(param.table).set(param.index, value)
    }
}
