//! Converts an area of a level into a room prefab.

use std::collections::HashMap;

use crate::config::{AsciiTemplate, DOOR_SOCKET, FLOOR, RoomPrefabRule, WALL};
use crate::geometry::{CellPos, Direction, Rect};
use crate::grid::{CellIndex, ConnectedComponents};
use crate::level::Level;
use crate::params::Legend;
use crate::util::{Error, Progress};

impl RoomPrefabRule {
    /// Creates a prefab from the largest floor component between `corners` on `storey`, with its markers.
    /// Each opening from that floor out of the rectangle becomes a door socket.
    #[doc(hidden)]
    pub fn from_area(level: &Level, storey: u8, corners: [CellPos; 2]) -> Result<Self, Error> {
        let (grid, create_error) =
            (&level.storey(storey).grid, |message: String| Error::setting("room.plan", message));
        let area = Rect::from_corners(corners);
        let is_in_area = |cell| area.contains(Rect::from_index(grid, cell));
        let components = ConnectedComponents::from_keys(
            grid,
            |cell| (is_in_area(cell) && !grid.is_stairs(cell)).then_some(()),
            &Progress::default(),
        )?;
        let floor_cells = components.find_largest();
        if floor_cells.is_empty() {
            return Err(create_error("the area has no floor".into()));
        }

        let get_position = |cell: CellIndex| grid.get_cell_pos(cell);
        let mut symbols: HashMap<_, _> =
            floor_cells.iter().map(|&cell| (get_position(cell), FLOOR)).collect();
        let mut legend = Legend::default();
        // Key markers are skipped, because a key in a prefab instance would have no lock to open.
        let markers = level.markers.iter().filter(|marker| !marker.is_key());
        for marker in markers.filter(|marker| marker.storey == storey) {
            if let Some(symbol) = symbols.get_mut(&marker.cell) {
                *symbol = assign_letter(&marker.kind, &mut legend).unwrap_or(FLOOR);
            }
        }
        for (&cell, direction) in
            floor_cells.iter().flat_map(|cell| Direction::ALL.map(|direction| (cell, direction)))
        {
            if grid.is_open(cell, direction) && !is_in_area(grid.get_neighbor(cell, direction)) {
                symbols.insert(get_position(cell).to_adjacent(direction), DOOR_SOCKET);
            }
        }

        let Rect { min, max } = Rect::from_cells(grid, floor_cells).expand([1, 1]);
        let get_symbol =
            |x: i32, y: i32| symbols.get(&CellPos::new(x as u32, y as u32)).copied().unwrap_or(WALL);
        let format_row =
            |y: i32| (min[0]..=max[0]).map(|x| get_symbol(x, y)).chain(['\n']).collect::<String>();
        let template = AsciiTemplate::parse(&(min[1]..=max[1]).map(format_row).collect::<String>())
            .map_err(create_error)?;
        Ok(Self { plan: template, markers: legend, ..Self::default() })
    }
}

/// Returns the template character for the marker `name`, adding it to `legend` if necessary. A new entry uses
/// the first unused alphanumeric character of `name`, or else any unused letter. Returns `None` if all are in
/// use.
fn assign_letter(name: &str, legend: &mut Legend) -> Option<char> {
    if let Some(&(letter, _)) = legend.0.iter().find(|(_, listed_name)| listed_name == name) {
        return Some(letter);
    }
    let mut letters = name.chars().filter(char::is_ascii_alphanumeric).chain('A'..='Z').chain('a'..='z');
    let letter = letters.find(|letter| legend.0.iter().all(|(listed_letter, _)| listed_letter != letter))?;
    legend.0.push((letter, name.to_owned()));
    Some(letter)
}
