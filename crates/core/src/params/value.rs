//! Dynamically typed parameter values.

use std::fmt;
use std::ops::RangeInclusive;

/// The serialized form of an optional parameter that is not set.
pub const AUTO: &str = "auto";

/// A dynamically typed parameter value, as parsed from a file or the command line.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A boolean.
    Bool(bool),
    /// An integer.
    Integer(i64),
    /// A floating-point number.
    Number(f64),
    /// A string.
    Text(String),
    /// An array of values.
    List(Vec<Value>),
    /// Key-value pairs in declaration order.
    Table(Vec<(String, Value)>),
}

impl Value {
    /// Returns an `Integer` or `Number` as `f64`, and `None` for other variants.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Returns the string of a `Text`, and `None` for other variants.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Creates the value for the choice `name`. The names `true` and `false` become booleans.
    pub fn from_choice(name: &str) -> Self {
        name.parse().map_or_else(|_| name.into(), Self::Bool)
    }

    /// Returns the choice name that this value encodes, or `None` if it is neither a string nor a boolean.
    pub fn as_choice(&self) -> Option<&str> {
        match self {
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            other => other.as_text(),
        }
    }

    pub(crate) fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// Returns a `List` of three numbers as an array, or `None` if one of them is outside `range`.
    pub(super) fn as_vector(&self, range: RangeInclusive<f64>) -> Option<[f64; 3]> {
        let parse_component = |item: &Self| item.as_number().filter(|number| range.contains(number));
        self.as_list()?.iter().map(parse_component).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// Returns the items of a `List`, or any other value as a one-element slice.
    pub(crate) fn as_slice(&self) -> &[Value] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(boolean) => write!(f, "{boolean}"),
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Table(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(key, value)| format!("{key:?} = {value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}
