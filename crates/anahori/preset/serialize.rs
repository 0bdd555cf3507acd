//! Serializes a [`Preset`] to TOML, preserving the comments of the file that it replaces.

use anahori_core::params::{Param, Value, is_same_name};
use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, Key, TableLike};

use super::document::{FORMAT_VERSION, Preset};
use super::list::TableArray;
use super::table::Table;
use super::toml_values::{convert_value, list_toml_tables, to_toml_value};

/// The file that is being overwritten, and the preset parsed from it.
pub(super) struct PreviousFile {
    pub document: DocumentMut,
    pub preset: Preset,
}

impl PreviousFile {
    /// Returns the table under `header`, and the comments around its header. `id` selects a table of an array.
    fn find_table(&self, header: &str, id: &str) -> Option<(&dyn TableLike, Decor)> {
        let (key, item) = find_entry(self.document.as_table(), header)?;
        let index = match TableArray::from_header(header) {
            Some(list) => self.preset.list_ids(list).iter().position(|&table_id| table_id == id)?,
            None => 0,
        };
        let decor = match item {
            Item::ArrayOfTables(tables) => tables.get(index)?.decor().clone(),
            Item::Table(table) => table.decor().clone(),
            _ if index > 0 => Decor::default(),
            _ => Decor::new(
                get_raw_text(key.leaf_decor().prefix()),
                get_raw_text(item.as_value()?.decor().suffix()),
            ),
        };
        Some((*list_toml_tables(item)?.get(index)?, decor))
    }
}

/// Returns `preset` as a TOML document, with the comments of `previous_file`.
pub(super) fn serialize_preset(preset: &Preset, previous_file: Option<&PreviousFile>) -> DocumentMut {
    let preset = &mut preset.clone();
    preset.convert_references_to_ids();
    let previous_root = previous_file.map(|file| file.document.as_table() as &dyn TableLike);
    let mut document = DocumentMut::new();
    insert_entry(&mut document, "format", &Value::Integer(FORMAT_VERSION), previous_root);
    insert_entry(&mut document, "seed", &preset.layout.seed.to_value(), previous_root);

    for table in Table::iter_singletons() {
        // Arrays of tables are interleaved so that the file follows the order of the pipeline.
        let preceding_lists: &[_] = match table {
            Table::Stairwells => &[TableArray::Steps, TableArray::RoomPrefabs],
            Table::Doors => &[TableArray::Roles],
            Table::Kit => &[TableArray::Markers, TableArray::Props],
            Table::Constraints => &[TableArray::RoleMaterials],
            _ => &[],
        };
        for &list in preceding_lists {
            document.insert(list.header(), serialize_table_array(preset, list, previous_file).into());
        }
        document.insert(table.header(), serialize_section(preset, "", &[], &[table], previous_file).into());
    }
    if let Some(file) = previous_file {
        document.set_trailing(file.document.trailing().clone());
    }
    document
}

fn serialize_table_array(
    preset: &Preset,
    list: TableArray,
    previous_file: Option<&PreviousFile>,
) -> ArrayOfTables {
    let mut sections = ArrayOfTables::new();
    for (index, (name, id)) in preset.list_names(list).into_iter().zip(preset.list_ids(list)).enumerate() {
        let identity_entries = match list {
            TableArray::Steps => {
                let step = &preset.layout.steps[index];
                let mut entries = vec![("kind", step.action.kind()), ("id", id)];
                if !step.options.stream.is_empty() {
                    entries.push(("stream", &step.options.stream));
                }
                entries
            }
            _ if TableArray::WITH_IDS.contains(&list) => vec![("name", name), ("id", id)],
            _ => vec![("name", name)],
        };
        sections.push(serialize_section(
            preset,
            id,
            &identity_entries,
            &list.list_tables(index),
            previous_file,
        ));
    }
    sections
}

/// Returns one TOML table that contains `identity_entries` (such as `name` and `id`), followed by the
/// parameters of `tables`. Comments are copied from the table in `previous_file` that has the same header and
/// `id`.
fn serialize_section(
    preset: &Preset,
    id: &str,
    identity_entries: &[(&str, &str)],
    tables: &[Table],
    previous_file: Option<&PreviousFile>,
) -> toml_edit::Table {
    let (previous_table, decor) =
        previous_file.and_then(|file| file.find_table(tables[0].header(), id)).unzip();
    let mut section = toml_edit::Table::new();
    *section.decor_mut() = decor.unwrap_or_default();
    for &(key, text) in identity_entries {
        insert_entry(&mut section, key, &text.into(), previous_table);
    }
    for param in preset.iter_params(tables.iter().copied()) {
        insert_entry(&mut section, preset.get_spec(param).name, &preset.get_value(param), previous_table);
    }
    section
}

fn get_raw_text(raw: Option<&toml_edit::RawString>) -> &str {
    raw.and_then(toml_edit::RawString::as_str).unwrap_or_default()
}

/// Returns the entry of `table` whose key matches `name` under [`is_same_name`].
fn find_entry<'a>(table: &'a dyn TableLike, name: &str) -> Option<(&'a Key, &'a Item)> {
    table.get_key_value(table.iter().find(|(key, _)| is_same_name(key, name))?.0)
}

/// Inserts `name = value` into `table`, with the comments that the entry has in `previous_table`.
fn insert_entry(
    table: &mut toml_edit::Table,
    name: &str,
    value: &Value,
    previous_table: Option<&dyn TableLike>,
) {
    let previous_entry = previous_table.and_then(|table| find_entry(table, name));
    // A value that was written as a subtable with its own header keeps that form.
    if let (Value::Table(entries), Some((_, Item::Table(previous_subtable)))) = (value, previous_entry) {
        let mut subtable = toml_edit::Table::new();
        *subtable.decor_mut() = previous_subtable.decor().clone();
        entries
            .iter()
            .for_each(|(name, value)| insert_entry(&mut subtable, name, value, Some(previous_subtable)));
        table.insert(name, subtable.into());
        return;
    }
    let (mut key, mut toml_value) = (Key::new(name), to_toml_value(value));
    if let Some((previous_key, Item::Value(previous_value))) = previous_entry {
        *key.leaf_decor_mut() = previous_key.leaf_decor().clone();
        *toml_value.decor_mut() = previous_value.decor().clone();
        // An unchanged array keeps the comments between its items.
        if convert_value(previous_value).as_ref() == Some(value) {
            toml_value = previous_value.clone();
        }
    }
    table.insert_formatted(&key, toml_value.into());
}
