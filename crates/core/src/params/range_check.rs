//! Checks a value against the range of its [`Kind`].

use super::color::Color;
use super::kind::Kind;
use super::models::{Offset, WeightedModels};
use super::param::Param;
use super::value::Value;

impl Kind {
    /// Checks `value` against the kind's range. A kind without a range accepts any value.
    pub fn check_range(self, value: &Value) -> Result<(), String> {
        let is_valid = match self {
            Self::Integer { min, max } => {
                value.as_number().is_some_and(|number| number.fract() == 0.0 && (min..=max).contains(&number))
            }
            Self::Number { min, max } => {
                value.as_number().is_some_and(|number| (min..=max).contains(&number))
            }
            Self::Color => Color::from_value(value).is_ok(),
            Self::Models => return WeightedModels::from_value(value).map(drop),
            Self::Offset => Offset::from_value(value).is_ok(),
            _ => true,
        };
        if is_valid { Ok(()) } else { Err(self.format_error(value)) }
    }
}
