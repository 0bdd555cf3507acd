//! Conversions between TOML items and parameter values.

use anahori_core::params::Value;
use toml_edit::{Item, TableLike, Value as TomlValue};

/// Parses `text` as a TOML value, as `--set` does. Text that is not valid TOML becomes a string, so strings
/// need no quotes.
pub fn parse_cli_value(text: &str) -> Value {
    let text = text.trim();
    let parsed = text.parse().ok().and_then(|value| convert_value(&value));
    parsed.or_else(|| text.parse().ok().map(Value::Number)).unwrap_or_else(|| text.into())
}

/// Converts `value` to a parameter value. Returns `None` if it contains a date or a time.
pub(super) fn convert_value(value: &TomlValue) -> Option<Value> {
    Some(match value {
        TomlValue::Boolean(boolean) => Value::Bool(*boolean.value()),
        TomlValue::Integer(integer) => Value::Integer(*integer.value()),
        TomlValue::Float(number) => Value::Number(*number.value()),
        TomlValue::String(text) => Value::Text(text.value().clone()),
        TomlValue::Array(items) => Value::List(items.iter().map(convert_value).collect::<Option<_>>()?),
        TomlValue::InlineTable(table) => convert_table(table)?,
        TomlValue::Datetime(_) => return None,
    })
}

/// Converts `item` to a parameter value. Returns `None` if it contains a date or a time.
pub(super) fn convert_item(item: &Item) -> Option<Value> {
    match item {
        Item::Table(table) => convert_table(table),
        Item::ArrayOfTables(tables) => {
            tables.iter().map(|table| convert_table(table)).collect::<Option<_>>().map(Value::List)
        }
        _ => convert_value(item.as_value()?),
    }
}

fn convert_table(table: &dyn TableLike) -> Option<Value> {
    table
        .iter()
        .map(|(key, item)| Some((key.to_owned(), convert_item(item)?)))
        .collect::<Option<_>>()
        .map(Value::Table)
}

/// Returns the tables of `item`, which can be an array of tables, an inline array or a single table.
pub(super) fn list_toml_tables(item: &Item) -> Option<Vec<&dyn TableLike>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().map(|table| table as _).collect()),
        Item::Value(TomlValue::Array(items)) => {
            items.iter().map(|item| Some(item.as_inline_table()? as _)).collect()
        }
        _ => Some(vec![item.as_table_like()?]),
    }
}

pub(super) fn to_toml_value(value: &Value) -> TomlValue {
    match value {
        Value::Bool(boolean) => (*boolean).into(),
        Value::Integer(integer) => (*integer).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.into(),
        // An array of inline tables is formatted with one table per line.
        Value::List(items) if matches!(items[..], [Value::Table(_), ..]) => {
            let mut array: toml_edit::Array =
                items.iter().map(|item| to_toml_value(item).decorated("\n    ", "")).collect();
            array.set_trailing("\n");
            array.set_trailing_comma(true);
            array.into()
        }
        Value::List(items) => items.iter().map(to_toml_value).collect(),
        Value::Table(entries) => entries.iter().map(|(key, value)| (key, to_toml_value(value))).collect(),
    }
}
