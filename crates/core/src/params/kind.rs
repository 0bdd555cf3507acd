//! Parameter types, and their descriptions in error messages.

use std::fmt;

use super::limits::{MAX_OFFSET, MAX_PAINTED_HEIGHT};
use super::value::{AUTO, Value};
use crate::geometry::MAX_STOREYS;

/// One option of an enumerated parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    /// The name that presets use.
    pub name: &'static str,
    /// The label that the editor shows.
    pub label: &'static str,
    /// The help text.
    pub help: &'static str,
}

/// The type and range of a parameter, which also select its editor widget.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// A boolean.
    Toggle,
    /// An integer in a range.
    Integer {
        /// The inclusive minimum.
        min: f64,
        /// The inclusive maximum.
        max: f64,
    },
    /// A real number in a range.
    Number {
        /// The inclusive minimum.
        min: f64,
        /// The inclusive maximum.
        max: f64,
    },
    /// Exactly one of the listed options.
    Choice(&'static [Choice]),
    /// One or more of the listed options.
    Choices(&'static [Choice]),
    /// An sRGB color.
    Color,
    /// The name of one of the preset's roles, or an empty string.
    Role,
    /// The name of one of the preset's room prefabs, or an empty string.
    RoomPrefab,
    /// The name of a marker set.
    Marker,
    /// A room template as lines of ASCII text.
    AsciiTemplate,
    /// A table of user-defined keys and values.
    Properties,
    /// A map from template letters to marker names.
    Legend,
    /// A seed, or `"auto"`.
    OptionalSeed,
    /// A cell position without a storey, or `"auto"`.
    OptionalCell,
    /// A cell position with an optional storey, or `"auto"`.
    OptionalLocation,
    /// A list of tables. The string is an example entry.
    Entries(&'static str),
    /// A list of cell positions, each with an optional storey.
    Cells,
    /// A storey number, or `"auto"`.
    Storey,
    /// A list of storey numbers, or `"all"`.
    Storeys,
    /// A list of fixed stairwell positions.
    StairPins,
    /// One of the listed built-in textures, or an image file.
    Texture(&'static [&'static str]),
    /// Built-in models and model files, each with a weight.
    Models,
    /// A 3D offset in meters.
    Offset,
    /// The path of a file of prop rules, or an empty string.
    Kit,
    /// A 1-bit image.
    Bitmap,
    /// A sparse grid of booleans.
    Layer,
    /// A sparse grid of heights.
    HeightLayer,
}

impl Kind {
    /// The `Integer` kind that spans the full range of `u32`.
    pub(super) const U32: Self = Self::Integer { min: 0.0, max: u32::MAX as f64 };

    /// Returns this numeric kind restricted to `min..=max`.
    pub const fn with_range(self, min: f64, max: f64) -> Self {
        match self {
            Self::Integer { .. } => Self::Integer { min, max },
            _ => Self::Number { min, max },
        }
    }

    /// Returns the error message for a `value` that this kind does not accept.
    pub fn format_error(self, value: &Value) -> String {
        let truncated_value: String = value.to_string().chars().take(60).collect();
        let has_decimal_comma =
            matches!(self, Self::Number { .. }) && value.as_text().is_some_and(|text| text.contains(','));
        let hint = if has_decimal_comma { " (write decimals with a point)" } else { "" };
        format!("expected {self}, found {truncated_value}{hint}")
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Toggle => write!(f, "true or false"),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Choice(choices) => {
                write!(
                    f,
                    "one of {}",
                    choices.iter().map(|choice| choice.name).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Choices(choices) => write!(f, "a list, each {}", Self::Choice(choices)),
            Self::Role => write!(f, "the name of a [[role]], or \"\""),
            Self::RoomPrefab => write!(f, "the name of a [[room]]"),
            Self::AsciiTemplate => write!(f, "lines of `.` floor, `#` wall, `+` door place and letters"),
            Self::Properties => write!(f, "a table such as {{ gold = 10, rare = true }}"),
            Self::Legend => write!(f, "a table such as {{ C = \"Chest\" }}"),
            Self::Color => write!(f, "sRGB [red, green, blue] from 0 to 1, or \"#rrggbb\""),
            Self::OptionalSeed => write!(f, "\"{AUTO}\" or {}", Self::U32),
            Self::OptionalCell => write!(f, "\"{AUTO}\" or a cell [x, y]"),
            Self::OptionalLocation => write!(f, "\"{AUTO}\", or a cell [x, y] or [x, y, storey]"),
            Self::Entries(example) => write!(f, "a list, each like {example}"),
            Self::Cells => write!(f, "a list of cells, each [x, y] or [x, y, storey]"),
            Self::Storey => write!(f, "\"{AUTO}\" or a storey from 1 to {MAX_STOREYS}"),
            Self::Storeys => {
                write!(f, "\"all\", or a list of storeys from 1 to {MAX_STOREYS}")
            }
            Self::StairPins => {
                write!(
                    f,
                    "a list, each [x, y], [x, y, storey], [x, y, storey, \"north\"], or that with a length: [x, y, storey, \"north\", 4] or [x, y, storey, \"north\", 3, 2, \"left\"]"
                )
            }
            Self::Texture(names) => write!(f, "{}, or a PNG or JPEG file", names.join(", ")),
            Self::Models => write!(
                f,
                "\"none\", a built-in model or a .glb or .gltf file; a list of them; or weights such as {{ barrel = 3, crate = 1 }}"
            ),
            Self::Offset => write!(f, "[x, y, z] in metres, each from -{MAX_OFFSET} to {MAX_OFFSET}"),
            Self::Kit => write!(f, "a .toml file, or \"\""),
            Self::Marker => write!(f, "the name of a [[marker]]"),
            Self::Bitmap => write!(f, "a PNG or JPEG file, or its stored form"),
            Self::Layer => write!(f, "lines of the form `x,y ..##--#` or `x,y,storey ..##--#`"),
            Self::HeightLayer => write!(
                f,
                "lines of the form `x,y 1.5 1.5 - 2` or `x,y,storey 1.5`, in metres from -{MAX_PAINTED_HEIGHT} to {MAX_PAINTED_HEIGHT}"
            ),
        }
    }
}
