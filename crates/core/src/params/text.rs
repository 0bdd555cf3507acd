//! Parameter types for user-defined names and properties.

use std::sync::Arc;

use super::kind::Kind;
use super::param::Param;
use super::value::Value;

macro_rules! define_name_type {
    ($(#[doc = $about:literal])+ $type:ident, $kind:expr) => {
        $(#[doc = $about])+
        #[derive(Debug, Clone, Default, PartialEq, Eq)]
        pub struct $type(pub String);

        impl $type {
            /// Returns whether the name is non-empty.
            pub fn is_set(&self) -> bool {
                !self.0.is_empty()
            }
        }

        impl Param for $type {
            const KIND: Kind = $kind;

            fn to_value(&self) -> Value {
                self.0.as_str().into()
            }

            fn from_value(value: &Value) -> Result<Self, String> {
                value.as_text().map(|name| Self(name.trim().to_owned())).ok_or_else(|| Self::KIND.format_error(value))
            }
        }
    };
}

define_name_type! {
    /// The name of a role, or an empty string for no role.
    RoleName, Kind::Role
}

define_name_type! {
    /// The name of a room prefab, or an empty string for no prefab.
    RoomPrefabName, Kind::RoomPrefab
}

define_name_type! {
    /// The name of a marker set.
    MarkerName, Kind::Marker
}

define_name_type! {
    /// The path of a kit (a file of prop placement rules), or an empty string for no kit.
    KitFile, Kind::Kit
}

/// User-defined keys and values, which are exported to the engine unchanged.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Properties(Arc<[(String, Value)]>);

impl Properties {
    /// The keys that the exporter writes to every marker's `extras`.
    const RESERVED_KEYS: [&str; 2] = ["kind", "distance_m"];
    /// The maximum serialized size, in bytes. It is limited because the exporter copies the properties to
    /// every marker of a marker set.
    const MAX_BYTES: usize = 4096;

    /// Iterates over the keys and values in declaration order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// Returns whether there are no properties.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Param for Properties {
    const KIND: Kind = Kind::Properties;

    fn to_value(&self) -> Value {
        Value::Table(self.0.to_vec())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let Value::Table(entries) = value else { return Err(Self::KIND.format_error(value)) };
        if let Some((key, _)) = entries.iter().find(|(key, _)| Self::RESERVED_KEYS.contains(&key.as_str())) {
            return Err(format!("the key {key:?} is reserved, because every marker has it: use another key"));
        }
        if !is_finite(value) {
            return Err("a model file cannot hold nan or inf: put it in quotes".into());
        }
        if value.to_string().len() > Self::MAX_BYTES {
            return Err(format!("the properties exceed the limit of {} bytes", Self::MAX_BYTES));
        }
        Ok(Self(entries.as_slice().into()))
    }
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_finite(),
        Value::List(items) => items.iter().all(is_finite),
        Value::Table(entries) => entries.iter().all(|(_, value)| is_finite(value)),
        _ => true,
    }
}

/// A map from the letters of a room template to marker names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Legend(pub Vec<(char, String)>);

impl Legend {
    /// Returns the name for `letter`, or the letter itself if it has no entry.
    pub fn get_name(&self, letter: char) -> String {
        self.0.iter().find(|(key, _)| *key == letter).map_or_else(|| letter.into(), |(_, name)| name.clone())
    }
}

impl Param for Legend {
    const KIND: Kind = Kind::Legend;

    fn to_value(&self) -> Value {
        Value::Table(self.0.iter().map(|(letter, name)| (letter.to_string(), name.as_str().into())).collect())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let Value::Table(entries) = value else { return Err(Self::KIND.format_error(value)) };
        let parse_entry = |(key, name): &(String, Value)| {
            let (letter, name) =
                key.parse().ok().zip(name.as_text()).ok_or_else(|| Self::KIND.format_error(value))?;
            crate::params::names::validate_name(name)?;
            Ok((letter, name.trim().to_owned()))
        };
        entries.iter().map(parse_entry).collect::<Result<_, String>>().map(Self)
    }
}
