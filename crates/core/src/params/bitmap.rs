use std::fmt::Write;
use std::sync::Arc;

use super::kind::Kind;
use super::param::Param;
use super::value::Value;

const DARK_BACKGROUND_HEADER: &str = "dark ground";

/// A 1-bit image that is small enough to embed in a preset.
///
/// It is serialized with run-length encoding: each line is one row, and lists the lengths of alternating
/// sequences of light and dark pixels. The header line `dark ground` means that the foreground is the light
/// pixels.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bitmap {
    width: usize,
    /// Row-major pixels; `true` is dark.
    pixels: Arc<[bool]>,
    has_dark_background: bool,
}

impl Bitmap {
    /// The maximum width and height, in pixels.
    pub const MAX_SIDE: usize = 1024;

    /// Creates a bitmap with a light background by calling `is_dark(x, y)` for each pixel.
    pub fn from_fn(width: usize, height: usize, is_dark: impl Fn(usize, usize) -> bool) -> Self {
        let pixels = (0..width * height).map(|index| is_dark(index % width, index / width)).collect();
        Self { width, pixels, has_dark_background: false }
    }

    /// Classifies the background as dark if all four corners and more than half of the border are dark.
    ///
    /// The border test alone is insufficient: a tightly cropped dark foreground also covers much of the
    /// border.
    pub fn with_detected_background(self) -> Self {
        let [width, height] = self.size();
        let (Some(right), Some(bottom)) = (width.checked_sub(1), height.checked_sub(1)) else { return self };
        let top_and_bottom = (0..width).flat_map(|x| [[x, 0], [x, bottom]]);
        let sides = (0..height).flat_map(|y| [[0, y], [right, y]]);
        let is_dark = |&[x, y]: &[usize; 2]| self.is_dark(x, y);
        let has_dark_background = [[0, 0], [right, 0], [0, bottom], [right, bottom]].iter().all(is_dark)
            && top_and_bottom.chain(sides).filter(is_dark).count() > width + height;
        Self { has_dark_background, ..self }
    }

    pub(crate) fn has_dark_background(&self) -> bool {
        self.has_dark_background
    }

    /// Returns `[width, height]` in pixels.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len().checked_div(self.width).unwrap_or(0)]
    }

    pub(crate) fn is_dark(&self, x: usize, y: usize) -> bool {
        self.pixels[y * self.width + x]
    }

    fn parse(text: &str) -> Option<Self> {
        let after_header = text.trim_start().strip_prefix(DARK_BACKGROUND_HEADER);
        let (mut width, mut pixels) = (0, Vec::new());
        let lines = after_header.unwrap_or(text).lines().filter(|line| !line.trim().is_empty());
        for (y, line) in lines.enumerate() {
            let mut length = 0;
            for (index, run_length) in line.split_whitespace().enumerate() {
                length += usize::from(run_length.parse::<u16>().ok()?);
                if length > Self::MAX_SIDE {
                    return None;
                }
                pixels.resize(y * width + length, index % 2 == 1);
            }
            if y >= Self::MAX_SIDE || (y > 0 && length != width) {
                return None;
            }
            width = length;
        }
        Some(Self { width, pixels: pixels.into(), has_dark_background: after_header.is_some() })
    }
}

impl Param for Bitmap {
    const KIND: Kind = Kind::Bitmap;

    fn to_value(&self) -> Value {
        let mut text =
            if self.has_dark_background { format!("{DARK_BACKGROUND_HEADER}\n") } else { String::new() };
        for row in self.pixels.chunks(self.width.max(1)) {
            let empty_light_run = row[0].then_some(0);
            let run_lengths =
                empty_light_run.into_iter().chain(row.chunk_by(|a, b| a == b).map(<[bool]>::len));
            let _ = writeln!(
                text,
                "{}",
                run_lengths.map(|run_length| run_length.to_string()).collect::<Vec<_>>().join(" ")
            );
        }
        Value::Text(text)
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        value.as_text().and_then(Self::parse).ok_or_else(|| Self::KIND.format_error(value))
    }
}
