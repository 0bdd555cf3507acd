use std::marker::PhantomData;
use std::sync::Arc;

use crate::config::grid::GridSettings;
use crate::geometry::{GridPos, Location};
use crate::params::{Kind, Value, numbers_to_location};

/// The maximum width and height, which is the tile count per side of the largest thin grid.
pub(super) const MAX_SIDE: usize = 2 * GridSettings::MAX_SIDE as usize + 1;

type Row<T> = Arc<Vec<Option<T>>>;

/// A 2D array of optional values per storey, indexed by the position type `P`.
///
/// Rows are copy-on-write, so the clones in the undo history share their unchanged rows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct SparseGrid<P, T> {
    /// The rows of each storey. Trailing unset values, empty rows and empty storeys are trimmed, so equal
    /// contents compare equal.
    storeys: Vec<Vec<Row<T>>>,
    position_type: PhantomData<P>,
}

impl<P: GridPos, T: Copy + PartialEq> SparseGrid<P, T> {
    pub fn is_empty(&self) -> bool {
        self.storeys.is_empty()
    }

    pub fn has_values_on_storey(&self, storey: u8) -> bool {
        self.storeys.get(usize::from(storey)).is_some_and(|rows| !rows.is_empty())
    }

    #[inline]
    pub fn get(&self, location: Location<P>) -> Option<T> {
        let [x, y] = location.position.to_coordinates();
        *self.storeys.get(usize::from(location.storey))?.get(y as usize)?.get(x as usize)?
    }

    pub fn set(&mut self, location: Location<P>, value: Option<T>) {
        let storey = usize::from(location.storey);
        let [x, y] = location.position.to_coordinates().map(|coordinate| coordinate as usize);
        if self.get(location) == value || x.max(y) >= MAX_SIDE || location.storey >= GridSettings::MAX_STOREYS
        {
            return;
        }
        self.storeys.resize(self.storeys.len().max(storey + 1), Vec::new());
        let rows = &mut self.storeys[storey];
        if rows.len() <= y {
            rows.resize(y + 1, Arc::default());
        }
        let row = Arc::make_mut(&mut rows[y]);
        row.resize(row.len().max(x + 1), None);
        row[x] = value;
        while row.pop_if(|entry| entry.is_none()).is_some() {}
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        while self.storeys.pop_if(|rows| rows.is_empty()).is_some() {}
    }

    /// Returns the values of `storey`, moved to storey 0.
    pub fn extract_storey(&self, storey: u8) -> Self {
        let rows = self.storeys.get(usize::from(storey)).filter(|rows| !rows.is_empty());
        Self { storeys: rows.cloned().into_iter().collect(), position_type: PhantomData }
    }

    /// Iterates over the rows as `(storey, y, values)`.
    pub fn iter_rows(&self) -> impl Iterator<Item = (u8, u32, &[Option<T>])> {
        (0..)
            .zip(&self.storeys)
            .flat_map(|(storey, rows)| (0..).zip(rows).map(move |(y, row)| (storey, y, row.as_slice())))
    }

    /// Iterates over the locations that have a value, by storey and then in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = (Location<P>, T)> {
        self.iter_rows().flat_map(|(storey, y, row)| {
            (0..).zip(row).filter_map(move |(x, &entry)| {
                Some((Location::new(storey, P::from_coordinates([x, y])), entry?))
            })
        })
    }
}

/// Calls `parse_line` on each non-blank line of `value`. Returns the error message of `kind` for the first
/// line that it rejects.
pub(super) fn parse_lines(
    value: &Value,
    kind: Kind,
    mut parse_line: impl FnMut(&str) -> Option<()>,
) -> Result<(), String> {
    let text = value.as_text().ok_or_else(|| kind.format_error(value))?;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        parse_line(line).ok_or_else(|| kind.format_error(&line.into()))?;
    }
    Ok(())
}

/// Parses `text` as `x,y` or `x,y,storey`. Returns `None` if it is malformed, or if `value_count` consecutive
/// columns from that location do not fit within `MAX_SIDE`.
pub(super) fn parse_line_prefix<P: GridPos>(text: &str, value_count: usize) -> Option<Location<P>> {
    let numbers: Vec<u32> =
        text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    numbers_to_location::<P>(&numbers).filter(|location| {
        let [x, y] = location.position.to_coordinates().map(|coordinate| coordinate as usize);
        x.saturating_add(value_count) <= MAX_SIDE && y < MAX_SIDE
    })
}

/// Formats the location prefix of a serialized line, padded so that the rows of a storey align.
pub(super) fn format_line_prefix(storey: u8, x: usize, y: u32) -> String {
    match storey {
        0 => format!("{:<9}", format!("{x},{y}")),
        _ => format!("{:<11}", format!("{x},{y},{}", storey + 1)),
    }
}
