//! Parameter types for weighted model lists and model offsets.

use super::kind::Kind;
use super::limits::MAX_OFFSET;
use super::param::Param;
use super::value::Value;
use crate::util::is_same_name;

/// The models that a rule samples from, as `(name, weight)` pairs. A rule with an empty list places no model.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WeightedModels(pub Vec<(String, f64)>);

impl WeightedModels {
    /// The maximum number of models in a list.
    pub const MAX_COUNT: usize = 32;
    /// The maximum weight of one model.
    pub const MAX_WEIGHT: f64 = 1000.0;

    /// Creates a list that contains only `name`, with weight 1.
    pub fn from_name(name: &str) -> Self {
        Self(vec![(name.to_owned(), 1.0)])
    }

    /// Returns whether the list has at least one model.
    pub fn is_set(&self) -> bool {
        !self.0.is_empty()
    }

    /// Iterates over the model names.
    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

/// Parses `value` into `(name, weight)` pairs, without merging duplicates. Returns `None` if it is malformed.
fn parse_weights(value: &Value) -> Option<Vec<(String, f64)>> {
    match value {
        Value::Text(text) if is_same_name(text, "none") || text.trim().is_empty() => Some(Vec::new()),
        Value::Table(entries) => {
            let mut weights = Vec::new();
            flatten_weights(entries, "", &mut weights)?;
            Some(weights)
        }
        names => names.as_slice().iter().map(|name| Some((name.as_text()?.to_owned(), 1.0))).collect(),
    }
}

/// Appends the entries of `table` to `weights`. TOML parses `{ wall.glb = 2 }` as nested tables, so nested
/// keys are joined with dots.
fn flatten_weights(table: &[(String, Value)], prefix: &str, weights: &mut Vec<(String, f64)>) -> Option<()> {
    for (key, value) in table {
        match value {
            Value::Table(inner) => flatten_weights(inner, &format!("{prefix}{key}."), weights)?,
            weight => weights.push((format!("{prefix}{key}"), weight.as_number()?)),
        }
    }
    Some(())
}

impl Param for WeightedModels {
    const KIND: Kind = Kind::Models;

    fn to_value(&self) -> Value {
        if self.0.iter().any(|&(_, weight)| weight != 1.0) {
            return Value::Table(
                self.0.iter().map(|(name, weight)| (name.clone(), weight.to_value())).collect(),
            );
        }
        match &self.0[..] {
            [] => "none".into(),
            [(name, _)] => name.as_str().into(),
            _ => Value::List(self.iter_names().map(Value::from).collect()),
        }
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let entries = parse_weights(value).ok_or_else(|| Self::KIND.format_error(value))?;
        if entries.len() > Self::MAX_COUNT {
            return Err(format!("there are {} models and the limit is {}", entries.len(), Self::MAX_COUNT));
        }

        // Duplicate names are merged by summing their weights.
        let mut models = Self::default();
        for (name, weight) in entries {
            match models.0.iter_mut().find(|(existing_name, _)| existing_name == name.trim()) {
                Some((_, total)) => *total += weight,
                None => models.0.push((name.trim().to_owned(), weight)),
            }
        }
        match models.0.iter().find(|(_, weight)| !(*weight > 0.0 && *weight <= Self::MAX_WEIGHT)) {
            Some((name, weight)) => {
                Err(format!("{name:?} has a weight of {weight}: use one above 0, up to {}", Self::MAX_WEIGHT))
            }
            None => Ok(models),
        }
    }
}

/// A translation along X, Y and Z, in meters.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Offset(pub [f64; 3]);

impl Offset {
    /// The maximum absolute value of a component, in meters.
    pub const MAX: f64 = MAX_OFFSET;
}

impl Param for Offset {
    const KIND: Kind = Kind::Offset;

    fn to_value(&self) -> Value {
        Value::List(self.0.map(Value::Number).into())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        value.as_vector(-Self::MAX..=Self::MAX).map(Self).ok_or_else(|| Self::KIND.format_error(value))
    }
}
