//! The conversion between a field's type and a [`Value`], and its implementations for primitive types.

use super::kind::Kind;
use super::value::{AUTO, Value};
use crate::util::is_same_name;

/// A type that can be a field of [`params!`](crate::params!).
pub trait Param: Sized {
    /// The type's `Kind`, before an `in min..=max` clause of `params!` restricts its range.
    const KIND: Kind;

    /// Serializes `self`.
    fn to_value(&self) -> Value;

    /// Parses `value`, or returns a message that describes the valid values.
    fn from_value(value: &Value) -> Result<Self, String>;
}

impl Param for bool {
    const KIND: Kind = Kind::Toggle;

    fn to_value(&self) -> Value {
        Value::Bool(*self)
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        match value {
            Value::Bool(boolean) => Ok(*boolean),
            Value::Text(text) => text.to_lowercase().parse().map_err(|_| Self::KIND.format_error(value)),
            _ => Err(Self::KIND.format_error(value)),
        }
    }
}

impl Param for u32 {
    const KIND: Kind = Kind::U32;

    fn to_value(&self) -> Value {
        Value::Integer((*self).into())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        Self::KIND.check_range(value)?;
        Ok(f64::from_value(value)? as u32)
    }
}

impl Param for f64 {
    const KIND: Kind = Kind::Number { min: f64::MIN, max: f64::MAX };

    fn to_value(&self) -> Value {
        Value::Number(*self)
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        value.as_number().ok_or_else(|| Self::KIND.format_error(value))
    }
}

impl Param for Option<u32> {
    const KIND: Kind = Kind::OptionalSeed;

    fn to_value(&self) -> Value {
        self.map_or(AUTO.into(), |seed| seed.to_value())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        parse_optional(Self::KIND, value, |value| u32::from_value(value).ok())
    }
}

/// Returns `None` if `value` is `"auto"`, and otherwise parses it with `parse`. `kind` supplies the error
/// message.
pub(super) fn parse_optional<T>(
    kind: Kind,
    value: &Value,
    parse: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>, String> {
    if value.as_text().is_some_and(|text| is_same_name(text, AUTO)) {
        return Ok(None);
    }
    parse(value).map(Some).ok_or_else(|| kind.format_error(value))
}
