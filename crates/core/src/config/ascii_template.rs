//! Parses and validates the text that defines a room prefab.

use std::collections::HashSet;

use crate::geometry::{Direction, Rect};
use crate::params::{Kind, Param, Value};
use crate::util::run_bfs;

pub(crate) const FLOOR: char = '.';
pub(crate) const WALL: char = '#';
pub(crate) const DOOR_SOCKET: char = '+';

type TemplatePos = [i32; 2];

/// A room drawn as text: `.` is floor, `#` is wall, `+` is a door socket where a corridor may enter, and a
/// letter is a marker.
///
/// The floor is always connected, and every door socket is on its boundary.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AsciiTemplate {
    /// The characters, in rows of equal length.
    rows: Vec<Vec<char>>,
}

impl Default for AsciiTemplate {
    fn default() -> Self {
        Self { rows: ["##+##", "#...#", "+...+", "#...#", "##+##"].map(|row| row.chars().collect()).into() }
    }
}

fn offset_position([x, y]: TemplatePos, direction: Direction) -> TemplatePos {
    [x + direction.to_offset()[0], y + direction.to_offset()[1]]
}

impl AsciiTemplate {
    /// The maximum width and height, in characters.
    pub const MAX_SIDE: usize = 128;

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let lines: Vec<_> = text
            .trim_end()
            .lines()
            .map(str::trim_end)
            .skip_while(|line| line.is_empty())
            .take(Self::MAX_SIDE + 1)
            .collect();
        let measure_indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let indent = lines.iter().filter(|line| !line.is_empty()).map(measure_indent).min().unwrap_or(0);
        let parse_row = |line: &&str| line.chars().skip(indent).take(Self::MAX_SIDE + 1).collect();
        let mut rows: Vec<Vec<char>> = lines.iter().map(parse_row).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width.max(rows.len()) > Self::MAX_SIDE {
            return Err(format!("a room is at most {} characters on a side", Self::MAX_SIDE));
        }
        rows.iter_mut().for_each(|row| row.resize(width, ' '));
        let template = Self { rows };
        template.validate()?;
        Ok(template)
    }

    fn validate(&self) -> Result<(), String> {
        let create_error =
            |[x, y]: TemplatePos, message: &str| Err(format!("row {}, column {}: {message}", y + 1, x + 1));
        for position in self.iter_positions() {
            match self.get_symbol(position) {
                DOOR_SOCKET if self.get_door_socket(position).is_none() => {
                    return create_error(
                        position,
                        "a door place needs floor on one side and the outside on the other",
                    );
                }
                FLOOR | WALL | DOOR_SOCKET | ' ' => {}
                letter if letter.is_alphanumeric() => {}
                other => {
                    return create_error(position, &format!("expected . # + or a letter, found {other:?}"));
                }
            }
        }
        let floor_positions: Vec<_> = self.iter_floor_positions().collect();
        let first_floor_position =
            *floor_positions.first().ok_or("the room has no floor: draw it with `.`")?;
        let mut visited = HashSet::from([first_floor_position]);
        let list_neighbors = |position| Direction::ALL.map(|direction| offset_position(position, direction));
        run_bfs(&mut vec![first_floor_position], list_neighbors, |_, neighbor| {
            self.is_floor(neighbor) && visited.insert(neighbor)
        });
        match floor_positions.into_iter().find(|position| !visited.contains(position)) {
            Some(position) => create_error(position, "this floor has no way to the rest of the room"),
            None => Ok(()),
        }
    }

    /// Returns the marker letters in reading order, with repeats.
    pub fn iter_letters(&self) -> impl Iterator<Item = char> {
        self.rows.iter().flatten().copied().filter(|character| character.is_alphanumeric())
    }

    pub(crate) fn iter_positions(&self) -> impl Iterator<Item = TemplatePos> {
        self.rows.iter().zip(0..).flat_map(|(row, y)| (0..row.len() as i32).map(move |x| [x, y]))
    }

    /// Returns the character in column `x` and row `y`, or a space if that position is out of bounds.
    pub(crate) fn get_symbol(&self, [x, y]: TemplatePos) -> char {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(' ')
    }

    fn is_plain_floor(&self, position: TemplatePos) -> bool {
        self.get_symbol(position) == FLOOR || self.get_symbol(position).is_alphanumeric()
    }

    /// Returns whether `position` is floor. A door socket (`+`) counts as floor if it is part of the
    /// outermost row or column of floor, as in a template without walls.
    pub(crate) fn is_floor(&self, position: TemplatePos) -> bool {
        self.is_plain_floor(position)
            || self.get_door_socket(position).is_some_and(|(inner, _)| inner == position)
    }

    pub(crate) fn iter_floor_positions(&self) -> impl Iterator<Item = TemplatePos> {
        self.iter_positions().filter(|&position| self.is_floor(position))
    }

    /// Returns the bounding rectangle of the floor.
    pub(crate) fn compute_bounds(&self) -> Rect {
        self.iter_floor_positions()
            .map(|position| Rect::from_min_size(position, [1, 1]))
            .reduce(Rect::union)
            .unwrap_or(Rect::from_min_size([0, 0], [1, 1]))
    }

    /// Returns the floor position and the outward direction of the door socket at `position`, or `None` if
    /// there is no valid socket.
    pub(crate) fn get_door_socket(&self, position: TemplatePos) -> Option<(TemplatePos, Direction)> {
        if self.get_symbol(position) != DOOR_SOCKET {
            return None;
        }
        let has_floor = |direction: Direction| self.is_plain_floor(offset_position(position, direction));
        let outward = Direction::ALL.into_iter().find(|&direction| {
            has_floor(direction.opposite()) && self.get_symbol(offset_position(position, direction)) == ' '
        })?;
        let is_in_floor = outward.to_perpendiculars().into_iter().any(|side| {
            let mut ray =
                std::iter::successors(Some(position), |&position| Some(offset_position(position, side)));
            ray.find(|&position| self.get_symbol(position) != DOOR_SOCKET)
                .is_some_and(|end| self.is_plain_floor(end))
        });
        Some((if is_in_floor { position } else { offset_position(position, outward.opposite()) }, outward))
    }

    /// Returns a copy that is rotated a quarter turn clockwise.
    pub(crate) fn to_rotated(&self) -> Self {
        let read_column = |x: usize| self.rows.iter().rev().map(|row| row[x]).collect();
        Self { rows: (0..self.rows[0].len()).map(read_column).collect() }
    }

    pub(crate) fn to_mirrored(&self) -> Self {
        Self { rows: self.rows.iter().map(|row| row.iter().rev().copied().collect()).collect() }
    }
}

impl Param for AsciiTemplate {
    const KIND: Kind = Kind::AsciiTemplate;

    fn to_value(&self) -> Value {
        Value::Text(self.rows.iter().map(|row| format!("{}\n", String::from_iter(row).trim_end())).collect())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        Self::parse(value.as_text().ok_or_else(|| Self::KIND.format_error(value))?)
    }
}
