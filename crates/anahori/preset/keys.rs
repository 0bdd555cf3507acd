//! Addresses and sets parameters by dotted key, as `--set` does.

use anahori_core::params::{Kind, Param, Value, find_most_similar, is_same_name};
use anahori_core::steps::Action;

use super::asset_context::AssetContext;
use super::document::Preset;
use super::list::TableArray;
use super::table::{ParamId, Table};
use super::toml_values::parse_cli_value;
use crate::error::Error;

impl Preset {
    /// Sets the parameter `key` from `text` as `--set` does, for example `set("walk.floor", "0.3")`.
    ///
    /// If `text` is the path of an asset, it is loaded from disk, relative to the current directory.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Error> {
        let to_error = |message| Error::invalid_setting(key.trim(), message);
        let value = parse_cli_value(text);
        if is_same_name(key, "seed") {
            self.layout.seed = u32::from_value(&value).map_err(to_error)?;
            return Ok(());
        }
        let param @ ParamId { table, index } = self.find_param(key).map_err(to_error)?;
        let kind = self.get_spec(param).kind;
        let value = match kind {
            // On the command line, a list needs no brackets and its strings need no quotes.
            Kind::Color
            | Kind::OptionalCell
            | Kind::OptionalLocation
            | Kind::Cells
            | Kind::Storeys
            | Kind::StairPins
            | Kind::Offset
            | Kind::Models
                if value.as_text().is_some_and(|text| text.contains(',')) =>
            {
                match parse_cli_value(&format!("[{text}]")) {
                    list @ Value::List(_) => list,
                    _ => Value::List(text.split(',').map(parse_cli_value).collect()),
                }
            }
            Kind::Role | Kind::RoomPrefab | Kind::Marker if value.as_text().is_none() => text.into(),
            _ => value,
        };
        if kind != Kind::Models {
            return self.set_by_index(table, index, &value);
        }
        // Clearing first makes each name load as a path, even if the parameter already has a model of that name.
        let mut updated = self.clone();
        updated.set_by_index(table, index, &"none".into())?;
        updated.set_by_index(table, index, &value)?;
        *self = updated;
        Ok(())
    }

    /// Sets the parameter at `index` in `table` to `value`.
    ///
    /// An asset that `value` references is loaded from disk, except a model that the parameter already has.
    pub fn set_by_index(&mut self, table: Table, index: usize, value: &Value) -> Result<(), Error> {
        let result = self.assign_param(ParamId { table, index }, value, AssetContext::Assignment);
        self.remove_unused_assets();
        result
    }

    /// Returns whether `table` exists, that is, whether its index is in range.
    #[doc(hidden)]
    pub fn has_table(&self, table: Table) -> bool {
        self.list_tables().contains(&table)
    }

    /// Returns the dotted key of the parameter `param_name` in `table`. The key of a role, room prefab, prop
    /// rule or role material starts with its header (`role.Boss.pick`), because names are unique only within
    /// one array.
    #[doc(hidden)]
    pub fn format_key(&self, table: Table, param_name: &str) -> String {
        match table {
            Table::Role(_)
            | Table::RoomPrefab(_)
            | Table::Prop(_)
            | Table::PropAppearance(_)
            | Table::RoleMaterial(_)
            | Table::RoleMaterialAppearance(_) => {
                format!("{}.{}.{param_name}", table.header(), self.get_table_name(table))
            }
            _ => format!("{}.{param_name}", self.get_table_name(table)),
        }
    }

    /// Returns every table of the preset, in key lookup order.
    ///
    /// Tables added after preset format 1 are listed after the steps and marker sets. They therefore never
    /// shadow the keys of a step or a marker set with the same name.
    pub fn list_tables(&self) -> Vec<Table> {
        let (newer_tables, mut tables): (Vec<_>, Vec<_>) = Table::iter_singletons().partition(|table| {
            matches!(
                table,
                Table::Stairwells
                    | Table::Regions
                    | Table::Doors
                    | Table::Locks
                    | Table::Height
                    | Table::Water
                    | Table::Kit
                    | Table::LockedAreas
                    | Table::PostEdits
            )
        });
        tables.extend(
            [TableArray::Steps, TableArray::Markers].into_iter().flat_map(|list| self.iter_list_tables(list)),
        );
        tables.extend(newer_tables);
        let prefixed_lists =
            [TableArray::Roles, TableArray::RoomPrefabs, TableArray::Props, TableArray::RoleMaterials];
        tables.extend(prefixed_lists.into_iter().flat_map(|list| self.iter_list_tables(list)));
        tables
    }

    /// Returns the parameter with the dotted `key`, or an error message that suggests the most similar key.
    fn find_param(&self, key: &str) -> Result<ParamId, String> {
        let tables = self.list_tables();
        let params: Vec<_> = self
            .iter_params(tables.iter().copied())
            .map(|param| (self.format_key(param.table, self.get_spec(param).name), param))
            .collect();
        for prefix in ["", "role.", "room.", "prop.", "material."] {
            let prefixed_key = format!("{prefix}{}", key.trim());
            if let Some(&(_, param)) =
                params.iter().find(|(valid_key, _)| is_same_name(valid_key, &prefixed_key))
            {
                return Ok(param);
            }
        }
        let (table_name, param_name) = key.rsplit_once('.').unwrap_or(("", key));
        if Action::from_name(table_name).is_some()
            && !tables.iter().any(|&table| is_same_name(self.get_table_name(table), table_name))
        {
            let step_ids = self.list_names(TableArray::Steps).join(", ");
            return Err(format!("this preset has no step called {table_name:?}; its steps are [{step_ids}]"));
        }
        let valid_keys = params.iter().map(|(valid_key, _)| valid_key.as_str());
        let suggestion = valid_keys
            .clone()
            .find(|valid_key| {
                valid_key.rsplit_once('.').is_some_and(|(_, name)| is_same_name(name, param_name))
            })
            .or_else(|| find_most_similar(key, valid_keys));
        Err(format!("unknown key; the nearest is {}", suggestion.unwrap_or_default()))
    }
}
