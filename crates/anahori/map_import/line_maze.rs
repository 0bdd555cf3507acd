//! Parses an ASCII maze with corner posts (`+` or `o`) and wall lines (`-` and `|`) into a `Layout` with thin
//! walls.
//!
//! ```text
//! +---+---+      o---o---o
//! | S     |      | S     |
//! +---+   +      o---o   o
//! ```

use std::collections::BTreeSet;

use anahori_core::{CellPos, Layout, TilePos, WallMode};

use super::error::MapError;
use super::symbols::apply_symbols;
use super::tile_map::MAX_MAP_SIDE;

const POST_CHARACTERS: [char; 2] = ['+', 'o'];
const HORIZONTAL_WALL_CHARACTERS: [char; 2] = ['-', '='];

pub(super) fn is_line_maze(lines: &[&str]) -> bool {
    let has_horizontal_wall = lines
        .iter()
        .any(|line| line.starts_with(POST_CHARACTERS) && line.contains(HORIZONTAL_WALL_CHARACTERS));
    has_horizontal_wall && !lines.iter().any(|line| line.contains('#'))
}

pub(super) fn parse_layout(lines: &[&str]) -> Result<Layout, MapError> {
    let has_posts = |line: &str| {
        line.starts_with(POST_CHARACTERS) || line.contains('+') || line.contains(HORIZONTAL_WALL_CHARACTERS)
    };
    let post_rows: BTreeSet<_> = (0..lines.len()).filter(|&y| has_posts(lines[y])).collect();
    let find_post_columns = |&y: &usize| {
        lines[y].chars().enumerate().filter(|(_, c)| POST_CHARACTERS.contains(c)).map(|(x, _)| x)
    };
    let has_word = |line: &str| {
        line.split(|c: char| !c.is_alphabetic() || c == 'o').any(|word| word.chars().count() > 1)
    };
    for (y, line) in lines.iter().enumerate() {
        if has_word(line) {
            return Err(MapError::with_position(
                [0, y],
                "this line has a word: remove any title or note, and write each marker as one letter, such as S and G",
            ));
        }
        if (y == 0 || y + 1 == lines.len()) && !post_rows.contains(&y) {
            return Err(MapError::with_position(
                [0, y],
                "a maze in lines begins and ends with a row of posts",
            ));
        }
    }
    let columns = PostAxis::new(post_rows.iter().flat_map(find_post_columns).collect(), "columns")?;
    let rows = PostAxis::new(post_rows, "rows")?;

    let mut layout = Layout::default();
    (layout.grid.width, layout.grid.height, layout.grid.walls) =
        (columns.cell_count, rows.cell_count, WallMode::Thin);
    let (mut wall_mask, mut symbols) = (vec![false; columns.tile_count() * rows.tile_count()], Vec::new());
    for (y, line) in lines.iter().enumerate() {
        for (x, character) in line.chars().enumerate().filter(|(_, c)| !" .".contains(*c)) {
            let Some((column, row)) = columns.find_tile(x).zip(rows.find_tile(y)) else {
                return Err(MapError::with_position([x, y], format!("{character:?} lies outside the maze")));
            };
            let (is_post_column, is_post_row) = (column % 2 == 0, row % 2 == 0);
            match character {
                '+' | 'o' | '-' | '=' | '|' if is_post_column && is_post_row => {}
                '-' | '=' if is_post_row => wall_mask[row * columns.tile_count() + column] = true,
                '|' if is_post_column => wall_mask[row * columns.tile_count() + column] = true,
                '|' => {
                    return Err(MapError::with_position([x, y], "this wall is not in line with the posts"));
                }
                // Punctuation is a symbol only inside a cell, because at a wall position it could denote a wall.
                _ if character.is_alphanumeric()
                    || character.is_ascii_punctuation() && !is_post_column && !is_post_row =>
                {
                    symbols.push((
                        character,
                        CellPos::new(columns.find_nearest_cell(column), rows.find_nearest_cell(row)).into(),
                    ));
                }
                _ => {
                    return Err(MapError::with_position(
                        [x, y],
                        format!("expected + - | a letter or a space, found {character:?}"),
                    ));
                }
            }
        }
    }
    add_maze_constraints(&mut layout, &wall_mask, columns.tile_count(), rows.tile_count());
    apply_symbols(&mut layout, symbols)?;
    Ok(layout)
}

/// Adds the maze to `layout.constraints`: every cell as floor, each inner tile set in `wall_mask` as wall,
/// and each gap in the outer wall as a doorway.
fn add_maze_constraints(layout: &mut Layout, wall_mask: &[bool], column_count: usize, row_count: usize) {
    let constraints = &mut layout.constraints;
    for (index, &is_wall) in wall_mask.iter().enumerate() {
        let (x, y) = (index % column_count, index / column_count);
        let (tile, is_outer) =
            (TilePos::new(x, y), x == 0 || y == 0 || x + 1 == column_count || y + 1 == row_count);
        match (x % 2 + y % 2, is_outer, is_wall) {
            (2, ..) => constraints.cells.set(CellPos::new(x as u32 / 2, y as u32 / 2), Some(true)),
            (1, false, true) => constraints.walls.set(tile, Some(false)),
            (1, true, false) => constraints.doorways.push(tile.into()),
            _ => {}
        }
    }
}

/// The evenly spaced positions of the wall corner characters (`+` or `o`) along one axis. The first position
/// is 0.
struct PostAxis {
    /// The distance between adjacent corner characters, in text columns or lines.
    spacing: usize,
    cell_count: u32,
}

impl PostAxis {
    fn new(positions: BTreeSet<usize>, axis_name: &str) -> Result<Self, MapError> {
        let spacing = positions.iter().nth(1).copied().unwrap_or(0);
        if spacing < 2 || !positions.iter().copied().eq((0..positions.len()).map(|index| index * spacing)) {
            return Err(MapError::new(format!(
                "the {axis_name} of posts must be evenly spaced, with cells between them"
            )));
        }
        if positions.len() > MAX_MAP_SIDE - 1 {
            return Err(MapError::too_large());
        }
        Ok(Self { spacing, cell_count: positions.len() as u32 - 1 })
    }

    fn tile_count(&self) -> usize {
        2 * self.cell_count as usize + 1
    }

    /// Returns the tile coordinate of the text column or line `position`, or `None` if it is outside the
    /// maze.
    fn find_tile(&self, position: usize) -> Option<usize> {
        let tile = 2 * (position / self.spacing) + usize::from(!position.is_multiple_of(self.spacing));
        (tile < self.tile_count()).then_some(tile)
    }

    /// Returns the cell coordinate of `tile`, or that of an adjacent cell if `tile` is a wall.
    fn find_nearest_cell(&self, tile: usize) -> u32 {
        (tile as u32 / 2).min(self.cell_count - 1)
    }
}
