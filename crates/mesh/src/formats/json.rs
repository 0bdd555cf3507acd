use anahori_core::params::Value;
use serde_json::json;

/// Converts a preset's `value` to the JSON value of the same type.
pub fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(boolean) => json!(boolean),
        Value::Integer(integer) => json!(integer),
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Table(entries) => entries.iter().map(|(key, value)| (key.as_str(), to_json(value))).collect(),
    }
}
