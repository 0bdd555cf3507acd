//! The [`Grid`] type, with its index conversions and read-only queries.

use super::index::{CellIndex, TileIndex};
use super::tile::{TileFlags, TileKind};
use crate::geometry::{CellPos, Direction, GridMetrics, TilePos};

/// A rectangular array of tiles, including the outer wall.
///
/// The tile *adjacent* to a cell is the neighboring cell on a thick grid, and the wall between the two cells
/// on a thin grid. In both cases, a direction is open if that tile is floor, and can be carved if that tile
/// is not solid. On a thin grid, the walls around a solid cell are also solid, and an open wall has floor on
/// both sides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grid {
    /// The bits of each tile's [`TileFlags`], in row-major order.
    pub(super) tiles: Vec<u8>,
    pub(super) doorways: Vec<TileIndex>,
    /// For each tile, a bit mask of the directions that a ledge blocks. Empty if the level is flat.
    pub(super) ledges: Vec<u8>,
    /// In a [stacked grid](Self::from_storeys), the pair of cells that each stairwell connects, in both orders and
    /// sorted.
    pub(super) stair_links: Vec<[CellIndex; 2]>,
    /// The number of tile rows per storey. In a stacked grid it is less than `row_count`.
    pub(super) storey_row_count: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The distance between adjacent cells, in tiles.
    pub(super) pitch: usize,
    pub(super) column_count: usize,
    pub(super) row_count: usize,
    /// The index offset to the adjacent tile, indexed by [`Direction`].
    pub(super) adjacent_index_offsets: [i32; 4],
}

impl Grid {
    /// Creates a grid of uncarved rock, surrounded by the outer wall.
    pub(crate) fn new(metrics: &GridMetrics) -> Self {
        let GridMetrics { tile_counts: [column_count, row_count], pitch, .. } = *metrics;
        let [width, height] = metrics.cell_counts().map(|cell_count| cell_count as usize);
        let outer_wall = (TileFlags::OUTSIDE | TileFlags::SOLID).bits();
        let mut tiles = vec![0; column_count * row_count];
        for (y, row) in tiles.chunks_exact_mut(column_count).enumerate() {
            if y == 0 || y == row_count - 1 {
                row.fill(outer_wall);
            }
            (row[0], row[column_count - 1]) = (outer_wall, outer_wall);
        }
        let offsets = [1, column_count as i32, -1, -(column_count as i32)];
        Self {
            tiles,
            doorways: Vec::new(),
            ledges: Vec::new(),
            stair_links: Vec::new(),
            storey_row_count: row_count,
            width,
            height,
            pitch,
            column_count,
            row_count,
            adjacent_index_offsets: offsets,
        }
    }

    /// Returns the number of tile columns.
    #[inline]
    pub fn column_count(&self) -> usize {
        self.column_count
    }

    /// Returns the number of tile rows.
    #[inline]
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Returns the tile in column `x` of row `y`. Out-of-bounds tiles are void.
    #[inline]
    pub fn get_tile(&self, x: i32, y: i32) -> TileKind {
        let (x, y) = (x as usize, y as usize);
        if x < self.column_count && y < self.row_count {
            TileKind::from_bits(self.tiles[y * self.column_count + x])
        } else {
            TileKind::Void
        }
    }

    /// Iterates over the tiles of row `y`, from left to right.
    #[inline]
    pub fn iter_row(&self, y: usize) -> impl ExactSizeIterator<Item = TileKind> {
        self.iter_row_from(0, y)
    }

    /// Iterates over the tiles of row `y`, starting at column `x`.
    #[inline]
    pub fn iter_row_from(&self, x: usize, y: usize) -> impl ExactSizeIterator<Item = TileKind> {
        self.get_row_bits(y)[x..].iter().map(|&flags| TileKind::from_bits(flags))
    }

    /// Iterates over the tile of each doorway in the outer wall.
    pub fn doorways(&self) -> impl Iterator<Item = TilePos> {
        self.doorways.iter().map(|&tile| self.get_position(tile))
    }

    /// Returns the distance between adjacent cells, in tiles.
    pub(crate) fn pitch(&self) -> usize {
        self.pitch
    }

    /// Returns whether `cell` is in bounds and is floor.
    pub fn is_floor_cell(&self, cell: CellPos) -> bool {
        self.find_cell_index(cell).is_some_and(|cell| self.is_floor(cell))
    }

    /// Returns whether `cell` is in bounds and inside the level's shape.
    pub fn is_inside(&self, cell: CellPos) -> bool {
        self.find_cell_index(cell).is_some_and(|cell| !self.has_flags(cell, TileFlags::OUTSIDE))
    }

    /// Returns whether `cell` is floor and a player can walk from it to its neighbor in `direction`.
    pub fn can_walk(&self, cell: CellPos, direction: Direction) -> bool {
        self.find_cell_index(cell).is_some_and(|cell| self.is_floor(cell) && self.is_open(cell, direction))
    }

    /// Returns the number of cell columns.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// Returns the number of cell rows.
    #[inline]
    pub(crate) fn height(&self) -> usize {
        self.height
    }

    /// Returns whether walls are separate tiles between the cells.
    #[inline]
    pub(crate) fn is_thin(&self) -> bool {
        self.pitch == 2
    }
}

/// Index conversion and iteration.
impl Grid {
    /// Returns the index of the cell in column `x` and row `y`, without a bounds check.
    #[inline]
    pub(crate) fn get_cell_index(&self, x: usize, y: usize) -> CellIndex {
        CellIndex(((y * self.pitch + 1) * self.column_count + x * self.pitch + 1) as u32)
    }

    /// Returns the index of `cell`, without a bounds check.
    #[inline]
    pub(crate) fn cell_to_index(&self, cell: CellPos) -> CellIndex {
        self.get_cell_index(cell.x as usize, cell.y as usize)
    }

    /// Returns the index of `cell`, or `None` if it is out of bounds.
    #[inline]
    pub(crate) fn find_cell_index(&self, cell: CellPos) -> Option<CellIndex> {
        let (x, y) = (cell.x as usize, cell.y as usize);
        (x < self.width && y < self.height).then(|| self.get_cell_index(x, y))
    }

    /// Returns the index of a tile, without a bounds check.
    #[inline]
    pub(crate) fn get_tile_index(&self, TilePos { x, y }: TilePos) -> TileIndex {
        TileIndex((y * self.column_count + x) as u32)
    }

    /// Returns the index of `tile`, or `None` if it is out of bounds.
    #[inline]
    pub(crate) fn find_tile_index(&self, tile: TilePos) -> Option<TileIndex> {
        (tile.x < self.column_count && tile.y < self.row_count).then(|| self.get_tile_index(tile))
    }

    /// Returns the tile of the maze node with index `node`. Nodes are the tiles in odd columns of odd rows,
    /// indexed in row-major order with this grid's row length and a border of one node.
    #[inline]
    pub(crate) fn node_to_tile(&self, node: usize) -> TileIndex {
        TileIndex((2 * node - self.column_count - 1) as u32)
    }

    /// Returns the column and row of `tile`.
    #[inline]
    pub(crate) fn get_position(&self, tile: impl Into<TileIndex>) -> TilePos {
        let (TileIndex(tile), column_count) = (tile.into(), self.column_count as u32);
        TilePos::new((tile % column_count) as usize, (tile / column_count) as usize)
    }

    /// Returns the cell at `tile`, which must be inside the outer wall. For a thin wall, returns the cell to
    /// its west or north.
    #[inline]
    pub(crate) fn get_cell_pos(&self, tile: impl Into<TileIndex>) -> CellPos {
        let [x, y] = self.get_position(tile).to_array().map(|tile| ((tile - 1) >> (self.pitch - 1)) as u32);
        CellPos { x, y }
    }

    /// Returns `tile` as a cell index, or `None` if it is on the grid's border, or is a thin wall or a
    /// pillar.
    pub(crate) fn tile_to_cell(&self, tile: TileIndex) -> Option<CellIndex> {
        let TilePos { x, y } = self.get_position(tile);
        let is_cell = |coordinate: usize, tile_count: usize| {
            (1..tile_count - 1).contains(&coordinate) && (coordinate - 1).is_multiple_of(self.pitch)
        };
        (is_cell(x, self.column_count) && is_cell(y, self.row_count)).then_some(CellIndex(tile.0))
    }

    /// Iterates over all cells in row-major order. The iterator does not borrow the grid, so the loop may
    /// modify it.
    pub(crate) fn iter_cells(&self) -> impl DoubleEndedIterator<Item = CellIndex> + use<> {
        let Self { width, height, pitch, column_count, .. } = *self;
        let first_index = self.get_cell_index(0, 0).0;
        (0..height).flat_map(move |y| {
            (0..width).map(move |x| CellIndex(first_index + ((y * column_count + x) * pitch) as u32))
        })
    }

    pub(crate) fn iter_floor_cells(&self) -> impl Iterator<Item = CellIndex> {
        self.iter_cells().filter(|&cell| self.is_floor(cell))
    }

    /// Iterates over all tiles in row-major order, without borrowing the grid.
    pub(crate) fn iter_tiles(&self) -> impl DoubleEndedIterator<Item = TileIndex> + use<> {
        (0..self.tiles.len() as u32).map(TileIndex)
    }

    /// Iterates over the tiles of the rectangle with opposite corners `a` and `b`, without borrowing the
    /// grid.
    pub(crate) fn iter_tiles_between(
        &self,
        a: CellIndex,
        b: CellIndex,
    ) -> impl Iterator<Item = TileIndex> + use<> {
        let (a, b, column_count) = (self.get_position(a), self.get_position(b), self.column_count);
        let iter_row = move |y: usize| {
            (a.x.min(b.x)..=a.x.max(b.x)).map(move |x| TileIndex((y * column_count + x) as u32))
        };
        (a.y.min(b.y)..=a.y.max(b.y)).flat_map(iter_row)
    }

    /// Returns the tile adjacent to `tile` in `direction`.
    #[inline]
    pub(crate) fn get_adjacent_tile(&self, tile: impl Into<TileIndex>, direction: Direction) -> TileIndex {
        TileIndex(tile.into().0.wrapping_add_signed(self.adjacent_index_offsets[direction as usize]))
    }

    /// Returns the two tiles that `wall` separates, or `None` if it is not a thin wall. `wall` must not be on the
    /// grid's border.
    pub(crate) fn get_wall_sides(&self, wall: TileIndex) -> Option<[TileIndex; 2]> {
        let TilePos { x, y } = self.get_position(wall);
        let normal = if x % 2 == 0 { Direction::East } else { Direction::South };
        (self.is_thin() && x % 2 != y % 2)
            .then(|| [normal, normal.opposite()].map(|direction| self.get_adjacent_tile(wall, direction)))
    }

    /// Iterates over the tiles that share an edge with `tile` on its storey.
    pub(crate) fn iter_adjacent_tiles(&self, tile: TileIndex) -> impl Iterator<Item = TileIndex> {
        let TilePos { x, y } = self.get_storey_position(tile);
        let is_in_bounds = [x + 1 < self.column_count, y + 1 < self.storey_row_count, x > 0, y > 0];
        let directions =
            Direction::ALL.into_iter().filter(move |&direction| is_in_bounds[direction as usize]);
        directions.map(move |direction| self.get_adjacent_tile(tile, direction))
    }

    /// Iterates from `first` in `direction`. The iterator is infinite, so the caller must stop at a wall.
    pub(crate) fn iter_ray(&self, first: TileIndex, direction: Direction) -> impl Iterator<Item = TileIndex> {
        std::iter::successors(Some(first), move |&tile| Some(self.get_adjacent_tile(tile, direction)))
    }

    /// Returns the neighbor of `cell` in `direction`. The result is valid unless the adjacent tile is
    /// `OUTSIDE`.
    #[inline]
    pub(crate) fn get_neighbor(&self, cell: CellIndex, direction: Direction) -> CellIndex {
        CellIndex(
            cell.0.wrapping_add_signed(self.adjacent_index_offsets[direction as usize] * self.pitch as i32),
        )
    }

    /// Returns the 3x3 tiles centered on `tile`, in row-major order. `tile` must not be on the grid's border.
    #[inline]
    pub(crate) fn get_neighborhood(&self, tile: impl Into<TileIndex>) -> [TileIndex; 9] {
        let (TileIndex(center), column_count) = (tile.into(), self.column_count as u32);
        let (above, below) = (center - column_count, center + column_count);
        [above - 1, above, above + 1, center - 1, center, center + 1, below - 1, below, below + 1]
            .map(TileIndex)
    }
}

/// Tile queries.
impl Grid {
    #[inline]
    pub(crate) fn get_flags(&self, tile: impl Into<TileIndex>) -> TileFlags {
        TileFlags::from_bits_retain(self.tiles[tile.into().0 as usize])
    }

    /// Returns the flag bits of tile row `y`, for loops that the compiler can vectorise.
    #[inline]
    pub(crate) fn get_row_bits(&self, y: usize) -> &[u8] {
        &self.tiles[y * self.column_count..][..self.column_count]
    }

    /// Returns the flag bits of the tiles in cell row `y`, starting at its first cell.
    fn get_cell_row(&self, y: usize) -> &[u8] {
        &self.tiles[self.get_cell_index(0, y).0 as usize..][..self.width * self.pitch]
    }

    /// Copies the flag bits of the cells in row `y` to `output`.
    pub(crate) fn read_cell_bits(&self, y: usize, output: &mut [u8]) {
        let row = self.get_cell_row(y);
        match self.pitch {
            1 => output.copy_from_slice(row),
            _ => output.iter_mut().zip(row.as_chunks::<2>().0).for_each(|(flags, pair)| *flags = pair[0]),
        }
    }

    /// Returns the number of cells that have any of `flags`.
    pub(crate) fn count_cells(&self, flags: TileFlags) -> usize {
        let count_in_row = |y: usize| {
            let row = self.get_cell_row(y);
            let match_flags = |tile: u8| u16::from(tile & flags.bits() != 0);
            // Fixed strides let both loops vectorise.
            match self.pitch {
                1 => row.iter().map(|&tile| match_flags(tile)).sum::<u16>(),
                _ => row
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .map(|pair| match_flags(u16::from_le_bytes(*pair) as u8))
                    .sum(),
            }
        };
        (0..self.height).map(|y| usize::from(count_in_row(y))).sum()
    }

    /// Returns the tiles that are floor in exactly one of `self` and `other`, in row-major order. The grids
    /// must have the same size.
    pub(crate) fn diff_floor(&self, other: &Self) -> Vec<TileIndex> {
        const BLOCK_SIZE: usize = 256;
        let blocks = self.tiles.chunks(BLOCK_SIZE).zip(other.tiles.chunks(BLOCK_SIZE)).enumerate();
        let changed_blocks = blocks.filter(|(_, (block_flags, other_flags))| block_flags != other_flags);
        let tiles = changed_blocks.flat_map(|(block_index, (block_flags, _))| {
            BLOCK_SIZE * block_index..BLOCK_SIZE * block_index + block_flags.len()
        });
        tiles
            .map(|tile| TileIndex(tile as u32))
            .filter(|&tile| self.is_floor(tile) != other.is_floor(tile))
            .collect()
    }

    /// Returns whether `tile` has any of `flags`.
    #[inline]
    pub(crate) fn has_flags(&self, tile: impl Into<TileIndex>, flags: TileFlags) -> bool {
        self.get_flags(tile).intersects(flags)
    }

    /// Returns whether `tile` is floor. Doorways in the outer wall are excluded, because they lead to no
    /// cell.
    #[inline]
    pub(crate) fn is_floor(&self, tile: impl Into<TileIndex>) -> bool {
        self.get_flags(tile).is_floor()
    }

    #[inline]
    pub(crate) fn is_stairs(&self, tile: impl Into<TileIndex>) -> bool {
        self.get_flags(tile).contains(TileFlags::STAIRS)
    }

    /// Returns whether `tile` is wall that can be carved.
    #[inline]
    pub(crate) fn is_rock(&self, tile: impl Into<TileIndex>) -> bool {
        !self.has_flags(tile, TileFlags::FLOOR | TileFlags::SOLID)
    }

    /// Returns whether `tile` is a room's wall or pillar, and is solid for no other reason.
    pub(crate) fn is_room_wall(&self, tile: impl Into<TileIndex>) -> bool {
        self.get_flags(tile)
            & (TileFlags::ROOM | TileFlags::SOLID | TileFlags::OUTSIDE | TileFlags::PAINTED_WALL)
            == TileFlags::ROOM | TileFlags::SOLID
    }

    /// Returns whether a player can walk from `from` in `direction`. Together with `follow_stair_link`, this
    /// defines adjacency for flood fills, the route, regions and locks.
    #[inline]
    pub(crate) fn is_open(&self, from: impl Into<TileIndex>, direction: Direction) -> bool {
        let from = from.into();
        self.is_floor(self.get_adjacent_tile(from, direction)) & !self.has_ledge(from, direction)
    }

    #[inline]
    pub(crate) fn can_carve(&self, cell: CellIndex, direction: Direction) -> bool {
        !self.has_flags(self.get_adjacent_tile(cell, direction), TileFlags::SOLID)
    }

    #[inline]
    pub(crate) fn iter_exits(&self, cell: CellIndex) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.is_open(cell, direction))
    }

    /// Returns the neighbor of `cell` in `direction`, or `None` if that direction is blocked.
    #[inline]
    pub(crate) fn get_open_neighbor(&self, cell: CellIndex, direction: Direction) -> Option<CellIndex> {
        self.is_open(cell, direction).then(|| self.get_neighbor(cell, direction))
    }

    /// Iterates over the cells that are reachable from `cell` in one move on its storey.
    #[inline]
    pub(crate) fn iter_open_neighbors(&self, cell: CellIndex) -> impl Iterator<Item = CellIndex> {
        self.iter_exits(cell).map(move |direction| self.get_neighbor(cell, direction))
    }

    /// Iterates over the neighbors of `cell` that a tunnel can enter, whether they are floor or rock.
    #[inline]
    pub(crate) fn iter_carvable_neighbors(&self, cell: CellIndex) -> impl Iterator<Item = CellIndex> {
        let directions = Direction::ALL.into_iter().filter(move |&direction| self.can_carve(cell, direction));
        directions.map(move |direction| self.get_neighbor(cell, direction))
    }

    /// Returns the direction from `from` to `to`, or `None` if `to` is not reachable in one move.
    pub(crate) fn find_direction(&self, from: CellIndex, to: CellIndex) -> Option<Direction> {
        self.iter_exits(from).find(|&direction| self.get_neighbor(from, direction) == to)
    }

    #[inline]
    pub(crate) fn is_dead_end(&self, cell: impl Into<TileIndex>) -> bool {
        let cell = cell.into();
        self.is_floor(cell)
            & (Direction::ALL.into_iter().filter(|&direction| self.is_open(cell, direction)).count() == 1)
    }

    pub(crate) fn is_doorway(&self, tile: TileIndex) -> bool {
        self.get_flags(tile).contains(TileFlags::FLOOR | TileFlags::OUTSIDE)
    }

    /// Returns whether a doorway in the outer wall opens into `cell`.
    pub(crate) fn is_at_doorway(&self, cell: CellIndex) -> bool {
        Direction::ALL.into_iter().any(|direction| self.is_doorway(self.get_adjacent_tile(cell, direction)))
    }
}
