//! Parses TOML text into a [`Preset`], with line numbers in errors.

use std::ops::Range;
use std::path::Path;

use anahori_core::params::{Kind, Param, Value, find_most_similar, is_same_name, names};
use anahori_core::steps::{Action, StepOptions};
use anahori_core::{RoomSelection, Step};
use anahori_mesh::Socket;
use toml_edit::{Document, Item, TableLike};

use super::asset_context::AssetContext;
use super::document::{FORMAT_VERSION, Preset};
use super::list::TableArray;
use super::table::Table;
use super::toml_values::{convert_item, list_toml_tables};
use crate::error::Error;

/// The TOML parser allocates up to several hundred bytes per token, so a small file could require gigabytes.
/// This limit is high enough for the largest valid marker sets.
const MAX_TOKEN_COUNT: usize = 5_000_000;

/// The number of keys per table that are checked for duplicates. No valid table has more, so any further
/// keys cause an unknown-key error.
const MAX_DUPLICATE_CHECK_COUNT: usize = 64;

/// A byte range in the text. `None` if the parser recorded none.
type Span = Option<Range<usize>>;

/// One `key = value` pair of the file.
struct Entry<'a> {
    key: &'a str,
    item: &'a Item,
    span: Span,
}

struct PresetParser<'a> {
    text: &'a str,
    path: &'a Path,
    asset_context: AssetContext<'a>,
    /// The file's `format`, or 1 if it has none.
    format_version: i64,
    preset: Preset,
}

/// Parses and validates `text`, loading its assets through `asset_context`. `path` is for error messages.
pub(super) fn parse_preset(text: &str, path: &Path, asset_context: AssetContext) -> Result<Preset, Error> {
    if text.len() > MAX_TOKEN_COUNT && toml_parser::Source::new(text).lex().nth(MAX_TOKEN_COUNT).is_some() {
        return Err(Error::invalid_file(
            path,
            "the preset is over the limit of 5 million TOML tokens, including whitespace and newlines: remove some",
        ));
    }
    let mut parser = PresetParser { text, path, asset_context, format_version: 1, preset: Preset::default() };
    let document = Document::parse(text).map_err(|error| parser.create_syntax_error(&error))?;
    let entries = parser.list_entries(document.as_table())?;
    if entries.is_empty() {
        return Err(Error::invalid_file(path, "the preset is empty"));
    }
    // The version is checked first, so that a newer file does not fail with an unknown-key error.
    for entry in entries.iter().filter(|entry| is_same_name(entry.key, "format")) {
        parser.format_version = parser.parse_format_version(entry)?;
    }
    entries.iter().try_for_each(|entry| parser.parse_root_entry(entry))?;

    let PresetParser { mut preset, format_version, .. } = parser;
    if format_version < 3 {
        preset.disambiguate_names();
        if !has_key(&entries, "locks", "avoid_doors") {
            preset.preserve_post_edit_sources();
        }
    }
    preset.convert_references_to_names();
    preset.remove_unused_assets();
    preset.validate().map_err(|error| Error::invalid_file(path, error))?;
    Ok(preset)
}

/// Returns whether the table `header` among the top-level `entries` sets `key`.
fn has_key(entries: &[Entry], header: &str, key: &str) -> bool {
    let entry = entries.iter().find(|entry| is_same_name(entry.key, header));
    let table = entry.and_then(|entry| entry.item.as_table_like());
    table.is_some_and(|table| table.iter().any(|(name, _)| is_same_name(name, key)))
}

impl PresetParser<'_> {
    /// Returns the 1-based number of the line on which `span` starts.
    fn get_line_number(&self, span: &Span) -> Option<usize> {
        span.as_ref().map(|span| self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1)
    }

    fn create_error(&self, span: &Span, message: impl ToString) -> Error {
        Error::File {
            path: self.path.to_owned(),
            line: self.get_line_number(span),
            message: message.to_string(),
        }
    }

    /// Converts the TOML syntax `error` to an `Error` that quotes the line. For a common mistake, such as a
    /// decimal comma, the message states the fix.
    fn create_syntax_error(&self, error: &toml_edit::TomlError) -> Error {
        let line = self
            .get_line_number(&error.span())
            .and_then(|line_number| self.text.lines().nth(line_number - 1))
            .unwrap_or_default()
            .trim();
        let has_decimal_comma = !line.contains('[')
            && line.as_bytes().windows(3).any(|window| matches!(window, [b'0'..=b'9', b',', b'0'..=b'9']));
        let message = match line {
            _ if has_decimal_comma => "write decimals with a point, and numbers with no separators",
            _ if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
            _ if line.contains(['\u{a0}', '\u{3000}']) => {
                "this line has a non-breaking or full-width space: replace it with an ASCII space"
            }
            _ if line.contains('\\') && line.contains('"') => "write a path with / or inside single quotes",
            _ => error.message(),
        };
        self.create_error(&error.span(), format!("{message}: `{line:.80}`"))
    }

    fn create_unknown_key_error<'k>(
        &self,
        entry: &Entry,
        valid_keys: impl IntoIterator<Item = &'k str>,
    ) -> Error {
        let suggestion = find_most_similar(entry.key, valid_keys).unwrap_or_default();
        self.create_error(&entry.span, format!("unknown key {:?}; the nearest is {suggestion:?}", entry.key))
    }

    fn create_expected_table_error(&self, entry: &Entry, header: &str) -> Error {
        self.create_error(&entry.span, format!("{}: expected a {header} table", entry.key))
    }

    /// Returns the entries of `table`, or an error if two keys match under [`is_same_name`].
    fn list_entries<'t>(&self, table: &'t dyn TableLike) -> Result<Vec<Entry<'t>>, Error> {
        let mut entries: Vec<Entry> = Vec::new();
        for (key, item) in table.iter() {
            let span = table.key(key).and_then(toml_edit::Key::span).or_else(|| item.span());
            if entries.iter().take(MAX_DUPLICATE_CHECK_COUNT).any(|earlier| is_same_name(earlier.key, key)) {
                return Err(self.create_error(&span, format!("{key:?} is given twice")));
            }
            entries.push(Entry { key, item, span });
        }
        Ok(entries)
    }

    fn parse_value(&self, entry: &Entry) -> Result<Value, Error> {
        convert_item(entry.item).ok_or_else(|| {
            self.create_error(&entry.span, format!("{}: a date or a time must be in quotes", entry.key))
        })
    }

    /// Removes `key` from `entries`, and returns its trimmed string value and its span. Returns `None` if
    /// `key` is absent.
    fn take_string(&self, entries: &mut Vec<Entry>, key: &str) -> Result<Option<(String, Span)>, Error> {
        let Some(index) = entries.iter().position(|entry| is_same_name(entry.key, key)) else {
            return Ok(None);
        };
        let entry = entries.remove(index);
        let text = entry
            .item
            .as_str()
            .ok_or_else(|| self.create_error(&entry.span, format!("{key}: expected text in quotes")))?;
        Ok(Some((text.trim().to_owned(), entry.span)))
    }

    fn parse_format_version(&self, entry: &Entry) -> Result<i64, Error> {
        let value = self.parse_value(entry)?;
        let message = match u32::from_value(&value).map(i64::from) {
            Ok(version @ 1..=FORMAT_VERSION) => return Ok(version),
            Ok(version) if version > FORMAT_VERSION => format!(
                "format {version} is newer than this Anahori, which reads up to format {FORMAT_VERSION}: update Anahori"
            ),
            _ => format!("format: expected 1 to {FORMAT_VERSION}, found {value}"),
        };
        Err(self.create_error(&entry.span, message))
    }

    fn parse_root_entry(&mut self, entry: &Entry) -> Result<(), Error> {
        let valid_keys = ["format", "seed"]
            .into_iter()
            .chain(TableArray::ALL.map(TableArray::header))
            .chain(Table::iter_singletons().map(Table::header));
        match valid_keys.clone().find(|key| is_same_name(key, entry.key)) {
            None => Err(self.create_unknown_key_error(entry, valid_keys)),
            Some("format") => Ok(()),
            Some("seed") => {
                let seed = u32::from_value(&self.parse_value(entry)?);
                self.preset.layout.seed =
                    seed.map_err(|message| self.create_error(&entry.span, format!("seed: {message}")))?;
                Ok(())
            }
            Some(header) if let Some(list) = TableArray::from_header(header) => {
                self.parse_table_array(list, entry)
            }
            Some(header) => {
                let toml_table = entry.item.as_table_like();
                let toml_table = toml_table
                    .ok_or_else(|| self.create_expected_table_error(entry, &format!("[{header}]")))?;
                let tables: Vec<_> =
                    Table::iter_singletons().filter(|table| table.header() == header).collect();
                self.assign_entries(&tables, self.list_entries(toml_table)?, &[])
            }
        }
    }

    fn parse_table_array(&mut self, list: TableArray, entry: &Entry) -> Result<(), Error> {
        let (header, max_count) = (format!("[[{}]]", list.header()), list.max_table_count());
        let tables =
            list_toml_tables(entry.item).ok_or_else(|| self.create_expected_table_error(entry, &header))?;
        if tables.len() > max_count {
            let message = format!(
                "there are {} {header} tables and the limit is {max_count}: remove some",
                tables.len()
            );
            return Err(self.create_error(&entry.span, message));
        }
        if list == TableArray::Steps {
            return self.parse_steps(&tables, &entry.span);
        }
        let ids = tables.into_iter().map(|table| self.parse_named_table(list, table, &entry.span));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;
        self.assign_ids(list, &ids);
        Ok(())
    }

    /// Sets the id of each table of `list` from `explicit_ids`. For a `None` entry, the id is the table's
    /// name, with a numeric suffix if another table has that name as its explicit id.
    fn assign_ids(&mut self, list: TableArray, explicit_ids: &[Option<String>]) {
        for (index, explicit_id) in explicit_ids.iter().enumerate() {
            let name = self.preset.list_names(list)[index];
            let id = match explicit_id {
                Some(id) => id.clone(),
                None if explicit_ids.iter().flatten().any(|id| id == name) => {
                    let mut used_ids = self.preset.list_ids(list);
                    used_ids.extend(explicit_ids.iter().flatten().map(String::as_str));
                    names::generate_unique_name(name, &used_ids)
                }
                None => continue,
            };
            self.preset.set_id(list, index, id);
        }
    }

    fn parse_steps(&mut self, tables: &[&dyn TableLike], list_span: &Span) -> Result<(), Error> {
        let format_kinds = || Action::all().iter().map(Action::kind).collect::<Vec<_>>().join(", ");
        let mut entries_by_step = Vec::new();
        for table in tables {
            let mut entries = self.list_entries(*table)?;
            let table_span = entries.first().map_or(list_span, |entry| &entry.span).clone();
            let (kind, kind_span) = self.take_string(&mut entries, "kind")?.ok_or_else(|| {
                self.create_error(&table_span, format!("a step needs a kind: one of {}", format_kinds()))
            })?;
            let mut action = Action::from_name(&kind).ok_or_else(|| {
                self.create_error(
                    &kind_span,
                    format!("kind: expected one of {}, found {kind:?}", format_kinds()),
                )
            })?;
            let id = self.take_string(&mut entries, "id")?.map(|(id, _)| id).unwrap_or_default();
            if let Action::Rooms(rooms) = &mut action {
                rooms.avoid_painted = self.format_version >= 3;
            }
            let stream =
                self.take_string(&mut entries, "stream")?.map(|(stream, _)| stream).unwrap_or_default();
            self.preset.layout.steps.push(Step {
                id,
                options: StepOptions { stream, ..StepOptions::default() },
                action,
            });
            entries_by_step.push(entries);
        }
        // Default ids are assigned in a second pass, so that they collide with no explicit id.
        for (index, entries) in entries_by_step.into_iter().enumerate() {
            let layout = &mut self.preset.layout;
            if layout.steps[index].id.is_empty() {
                layout.steps[index].id = layout.generate_unique_name(layout.steps[index].action.kind());
            }
            self.assign_entries(&TableArray::Steps.list_tables(index), entries, &["kind", "id"])?;
        }
        Ok(())
    }

    /// Parses `table` and appends it to `list`, which must not be `TableArray::Steps`. Returns the table's
    /// explicit `id`, if any.
    fn parse_named_table(
        &mut self,
        list: TableArray,
        table: &dyn TableLike,
        list_span: &Span,
    ) -> Result<Option<String>, Error> {
        let mut entries = self.list_entries(table)?;
        let table_span = entries.first().map_or(list_span, |entry| &entry.span).clone();
        let (name, _) = self.take_string(&mut entries, "name")?.ok_or_else(|| {
            let message = format!("a [[{}]] needs a name, such as name = \"Treasure\"", list.header());
            self.create_error(&table_span, message)
        })?;
        let has_id = TableArray::WITH_IDS.contains(&list);
        let id = if has_id { self.take_string(&mut entries, "id")? } else { None };
        let index = self.preset.push_table(list, name);
        // The keys `room`, `at` and `marker` imply a default for `pick` or `on`. An explicit value overrides it.
        let has_entry = |key: &str| entries.iter().any(|entry| is_same_name(entry.key, key));
        if list == TableArray::Roles {
            let implied_pick = [("room", RoomSelection::RoomPrefab), ("at", RoomSelection::At)]
                .into_iter()
                .find(|(key, _)| has_entry(key));
            self.preset.layout.roles[index].rule.pick =
                implied_pick.map_or(RoomSelection::Farthest, |(_, pick)| pick);
        } else if list == TableArray::Props && has_entry("marker") {
            self.preset.prop_config.props[index].rule.on = Socket::Markers;
        }
        self.assign_entries(
            &list.list_tables(index),
            entries,
            if has_id { &["name", "id"] } else { &["name"] },
        )?;
        Ok(id.map(|(id, _)| id).filter(|id| !id.is_empty()))
    }

    /// Assigns each of `entries` to the matching parameter of `tables`. `identity_keys` lists the
    /// non-parameter keys, such as `name` and `id`, that an unknown-key error can also suggest.
    fn assign_entries(
        &mut self,
        tables: &[Table],
        entries: Vec<Entry>,
        identity_keys: &[&'static str],
    ) -> Result<(), Error> {
        let params: Vec<_> = self
            .preset
            .iter_params(tables.iter().copied())
            .map(|param| (self.preset.get_spec(param).name, param))
            .collect();
        let mut assignments = Vec::new();
        for entry in &entries {
            let Some(&(_, param)) = params.iter().find(|(key, _)| is_same_name(key, entry.key)) else {
                let valid_keys = params.iter().map(|(key, _)| key).chain(identity_keys).copied();
                return Err(self.create_unknown_key_error(entry, valid_keys));
            };
            assignments.push((param, entry));
        }
        // Loading `shape.image` sets `shape.kind`, so it is assigned first and an explicit `kind` can
        // override it.
        assignments.sort_by_key(|&(param, _)| self.preset.get_spec(param).kind != Kind::Bitmap);
        for (param, entry) in assignments {
            let value = self.parse_value(entry)?;
            self.preset
                .assign_param(param, &value, self.asset_context)
                .map_err(|error| self.create_error(&entry.span, error))?;
        }
        Ok(())
    }
}
