use std::fmt::Write;

use super::sparse_grid::{SparseGrid, format_line_prefix, parse_line_prefix, parse_lines};
use crate::geometry::{CellPos, GridPos, Location};
use crate::params::{Kind, Param, Value};

const TRUE_SYMBOL: char = '.';
const FALSE_SYMBOL: char = '#';
const UNSET_SYMBOL: char = '-';

/// Each serialized line starts at a column that is a multiple of this value, so that adjacent rows align in
/// the text.
const BLOCK_WIDTH: usize = 16;

/// A sparse grid of optional booleans, indexed by cell or, if `P` is [`TilePos`](crate::TilePos), by tile.
///
/// Cloning is cheap. Each serialized line is `x,y` followed by consecutive values in that row: `.` for true,
/// `#` for false and `-` for unset. Above the first storey, lines start with `x,y,storey`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MaskLayer<P = CellPos>(SparseGrid<P, bool>);

impl<P: GridPos> MaskLayer<P> {
    /// Returns whether no value is set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the value at `location`, or `None` if it is unset.
    #[inline]
    pub fn get(&self, location: impl Into<Location<P>>) -> Option<bool> {
        self.0.get(location.into())
    }

    /// Sets the value at `location`. `None` clears it.
    pub fn set(&mut self, location: impl Into<Location<P>>, value: Option<bool>) {
        self.0.set(location.into(), value);
    }

    /// Iterates over the locations that have a value, by storey and then in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = (Location<P>, bool)> {
        self.0.iter()
    }

    /// Copies each value of `other` whose location is unset in `self`.
    pub(crate) fn fill_unset_from(&mut self, other: &Self) {
        for (location, value) in other.iter() {
            self.0.set(location, self.0.get(location).or(Some(value)));
        }
    }

    pub(crate) fn extract_storey(&self, storey: u8) -> Self {
        Self(self.0.extract_storey(storey))
    }

    fn parse_line(&mut self, line: &str) -> Option<()> {
        let (location_text, symbols) = line.rsplit_once(char::is_whitespace)?;
        let Location { storey, position } = parse_line_prefix::<P>(location_text, symbols.len())?;
        let [first_x, y] = position.to_coordinates();
        for (symbol, x) in symbols.chars().zip(first_x..) {
            match symbol {
                TRUE_SYMBOL | FALSE_SYMBOL => {
                    self.set(Location::new(storey, P::from_coordinates([x, y])), Some(symbol == TRUE_SYMBOL))
                }
                UNSET_SYMBOL => {}
                _ => return None,
            }
        }
        Some(())
    }
}

impl<P: GridPos + Default> Param for MaskLayer<P> {
    const KIND: Kind = Kind::Layer;

    fn to_value(&self) -> Value {
        let mut text = String::new();
        for (storey, y, row) in self.0.iter_rows() {
            let block_has_values: Vec<_> =
                row.chunks(BLOCK_WIDTH).map(|block| block.iter().any(Option::is_some)).collect();
            let mut x = 0;
            for block_group in block_has_values.chunk_by(|a, b| a == b) {
                let end_x = row.len().min(x + block_group.len() * BLOCK_WIDTH);
                if block_group[0] {
                    let to_symbol = |entry: &Option<bool>| {
                        entry.map_or(UNSET_SYMBOL, |value| if value { TRUE_SYMBOL } else { FALSE_SYMBOL })
                    };
                    let symbols: String = row[x..end_x].iter().map(to_symbol).collect();
                    let _ = writeln!(
                        text,
                        "{} {}",
                        format_line_prefix(storey, x, y),
                        symbols.trim_end_matches(UNSET_SYMBOL)
                    );
                }
                x = end_x;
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
