use super::kind::Kind;
use super::param::Param;
use super::value::Value;

/// An sRGB color as red, green and blue, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Color(pub [f64; 3]);

impl Param for Color {
    const KIND: Kind = Kind::Color;

    fn to_value(&self) -> Value {
        Value::List(self.0.map(Value::Number).into())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let parse_hex = || {
            let digits = value.as_text()?.strip_prefix('#')?;
            // `from_str_radix` would also accept a leading `+`.
            if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                return None;
            }
            let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            Some(rgb.map(|byte| (f64::from(byte) / 0.255).round() / 1000.0))
        };
        parse_hex()
            .or_else(|| value.as_vector(0.0..=1.0))
            .map(Self)
            .ok_or_else(|| Self::KIND.format_error(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_color_requires_six_digits() {
        assert_eq!(Color::from_value(&"#fF0000".into()), Ok(Color([1.0, 0.0, 0.0])));
        for text in ["#+f0000", "#f0000", "#ff00000", "#gg0000", "ff0000"] {
            assert!(Color::from_value(&text.into()).is_err(), "{text}");
        }
    }
}
