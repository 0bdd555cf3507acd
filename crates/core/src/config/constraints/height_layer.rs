use std::fmt::Write;

use super::sparse_grid::{SparseGrid, format_line_prefix, parse_line_prefix, parse_lines};
use crate::geometry::{CellLocation, CellPos};
use crate::params::{Kind, MAX_PAINTED_HEIGHT, Param, Value};

/// A sparse grid of painted floor heights, with centimetre precision.
///
/// Cloning is cheap. Each serialized line is `x,y` followed by the heights of consecutive cells in that row,
/// in meters, with `-` for an unset cell. Above the first storey, lines start with `x,y,storey`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HeightLayer(SparseGrid<CellPos, i16>);

impl HeightLayer {
    /// The maximum absolute height, in meters.
    pub const MAX_HEIGHT: f64 = MAX_PAINTED_HEIGHT;

    /// Returns whether no cell is painted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_values_on_storey(&self, storey: u8) -> bool {
        self.0.has_values_on_storey(storey)
    }

    /// Returns the height at `location` in meters, or `None` if it is unset.
    #[inline]
    pub fn get(&self, location: impl Into<CellLocation>) -> Option<f64> {
        self.0.get(location.into()).map(to_meters)
    }

    /// Sets the height at `location` to `meters`, clamped and rounded to centimeters. `None` clears it.
    pub fn set(&mut self, location: impl Into<CellLocation>, meters: Option<f64>) {
        self.0.set(
            location.into(),
            meters.map(|meters| (meters.clamp(-Self::MAX_HEIGHT, Self::MAX_HEIGHT) * 100.0).round() as i16),
        );
    }

    pub(crate) fn extract_storey(&self, storey: u8) -> Self {
        Self(self.0.extract_storey(storey))
    }

    fn parse_line(&mut self, line: &str) -> Option<()> {
        let (before_last_comma, remainder) = line.rsplit_once(',')?;
        let mut tokens = remainder.split_whitespace();
        let location_text = format!("{before_last_comma},{}", tokens.next()?);
        let CellLocation { storey, position: first_cell } =
            parse_line_prefix(&location_text, tokens.clone().count())?;
        for (token, x) in tokens.zip(first_cell.x..).filter(|&(token, _)| token != "-") {
            let meters = token.parse().ok().filter(|meters: &f64| meters.abs() <= Self::MAX_HEIGHT)?;
            self.set(CellLocation::new(storey, CellPos::new(x, first_cell.y)), Some(meters));
        }
        Some(())
    }
}

fn to_meters(centimeters: i16) -> f64 {
    f64::from(centimeters) / 100.0
}

impl Param for HeightLayer {
    const KIND: Kind = Kind::HeightLayer;

    fn to_value(&self) -> Value {
        let mut text = String::new();
        for (storey, y, row) in self.0.iter_rows() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a.is_some() == b.is_some()) {
                let heights: Vec<_> =
                    run.iter().flatten().map(|&height| to_meters(height).to_string()).collect();
                if !heights.is_empty() {
                    let _ = writeln!(text, "{} {}", format_line_prefix(storey, x, y), heights.join(" "));
                }
                x += run.len();
            }
        }
        Value::Text(text)
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let mut layer = Self::default();
        parse_lines(value, Self::KIND, |line| layer.parse_line(line))?;
        Ok(layer)
    }
}
