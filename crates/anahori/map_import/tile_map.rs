//! The parsed tiles of a map with one character or pixel per tile, before conversion to a `Layout`.

use anahori_core::GridSettings;

use super::error::MapError;

/// The maximum width and height of a map in tiles: the largest grid plus its outer wall.
pub(super) const MAX_MAP_SIDE: usize = GridSettings::MAX_SIDE as usize + 2;

const WALL_CHARACTERS: [char; 2] = ['#', '█'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MapTile {
    Wall,
    Floor,
    /// A space, or a white or transparent pixel. It becomes floor unless it is outside the walls.
    Blank,
    /// Floor with a character that denotes Start, Goal, a marker or stairs.
    Symbol(char),
}

pub(super) struct TileMap {
    pub width: usize,
    pub height: usize,
    /// The tiles in row-major order.
    pub tiles: Vec<MapTile>,
}

impl TileMap {
    pub fn from_text(lines: &[&str]) -> Result<Self, MapError> {
        let tile_width = get_tile_width(lines);
        let width = lines.iter().map(|line| line.chars().step_by(tile_width).count()).max().unwrap_or(0);
        if width.max(lines.len()) > MAX_MAP_SIDE {
            return Err(MapError::too_large());
        }
        let has_walls = lines.iter().any(|line| line.contains(WALL_CHARACTERS));
        // Text editors trim trailing spaces, so in a map that uses spaces, short lines are padded with blanks.
        let has_spaces = lines.iter().any(|line| line.chars().step_by(tile_width).any(|c| c == ' '));
        let padding = if has_spaces { MapTile::Blank } else { MapTile::Wall };

        let mut tiles = Vec::with_capacity(width * lines.len());
        for (y, line) in lines.iter().enumerate() {
            if has_spaces && line.is_empty() {
                return Err(MapError::with_position(
                    [0, y],
                    "this line is empty: a file holds one plan, with no gap",
                ));
            }
            let is_first_or_last = y == 0 || y + 1 == lines.len();
            if has_walls
                && is_first_or_last
                && !line.contains(WALL_CHARACTERS)
                && line.contains(|c| !".SGsg ".contains(c))
            {
                return Err(MapError::with_position(
                    [0, y],
                    "this line has no wall, so it looks like a title or a note: remove it",
                ));
            }
            for (x, character) in line.chars().enumerate().step_by(tile_width) {
                tiles.push(
                    parse_tile(character, has_walls)
                        .map_err(|message| MapError::with_position([x, y], message))?,
                );
            }
            tiles.resize((y + 1) * width, padding);
        }
        Ok(Self { width, height: lines.len(), tiles })
    }

    /// Returns the column and row of the tile at `index`.
    pub fn get_position(&self, index: usize) -> [usize; 2] {
        [index % self.width, index / self.width]
    }

    pub fn get_tile(&self, [x, y]: [usize; 2]) -> MapTile {
        self.tiles[y * self.width + x]
    }

    pub fn is_on_border(&self, [x, y]: [usize; 2]) -> bool {
        x == 0 || y == 0 || x + 1 == self.width || y + 1 == self.height
    }

    /// Returns whether all four corner tiles are wall. The importer then treats the level as rectangular.
    pub fn has_wall_corners(&self) -> bool {
        let (right, bottom) = (self.width - 1, self.height - 1);
        [[0, 0], [right, 0], [0, bottom], [right, bottom]]
            .into_iter()
            .all(|corner| self.get_tile(corner) == MapTile::Wall)
    }

    /// Returns, for each tile, whether it is 4-connected to one of the indices in `sources` through tiles
    /// that satisfy `is_passable`.
    pub fn flood_fill(
        &self,
        sources: impl Iterator<Item = usize>,
        is_passable: impl Fn(MapTile) -> bool,
    ) -> Vec<bool> {
        let mut is_visited = vec![false; self.tiles.len()];
        let mut stack = Vec::new();
        for source in sources {
            stack.push(source);
            while let Some(index) = stack.pop() {
                if is_passable(self.tiles[index]) && !std::mem::replace(&mut is_visited[index], true) {
                    stack.extend(self.iter_neighbors(index));
                }
            }
        }
        is_visited
    }

    /// Iterates over the indices of the up to four tiles that share an edge with the tile at `index`.
    pub fn iter_neighbors(&self, index: usize) -> impl Iterator<Item = usize> {
        let [x, y] = self.get_position(index);
        let positions = [[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]];
        positions
            .into_iter()
            .filter(|&[x, y]| x < self.width && y < self.height)
            .map(|[x, y]| y * self.width + x)
    }
}

/// Returns the number of characters per tile: 2 if `lines` has several rows whose tiles are all separated by
/// spaces, and otherwise 1.
pub(super) fn get_tile_width(lines: &[&str]) -> usize {
    let is_space_separated =
        lines.len() > 1 && lines.iter().all(|line| line.chars().skip(1).step_by(2).all(|c| c == ' '));
    if is_space_separated { 2 } else { 1 }
}

/// Converts `character` to a tile. Symbols other than `S` and `G` (in either case) are accepted only if
/// `has_walls` is true.
fn parse_tile(character: char, has_walls: bool) -> Result<MapTile, String> {
    match character {
        _ if WALL_CHARACTERS.contains(&character) => Ok(MapTile::Wall),
        '.' => Ok(MapTile::Floor),
        ' ' => Ok(MapTile::Blank),
        'S' | 'G' | 's' | 'g' => Ok(MapTile::Symbol(character)),
        _ if character.is_whitespace() || character.is_control() => {
            Err(format!("{character:?} has no clear width: use plain spaces"))
        }
        _ if has_walls
            && (character.is_alphanumeric() || character.is_ascii_punctuation())
            && !"|-_".contains(character) =>
        {
            Ok(MapTile::Symbol(character))
        }
        _ => Err(format!(
            "{character:?} could be wall or floor: draw walls with #, or draw the maze in lines with + - and |"
        )),
    }
}
