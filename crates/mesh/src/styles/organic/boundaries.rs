//! Traces the boundaries between wall, floor and void (contour following).
//!
//! Each boundary is stored as a chain: a polyline of tile corners with the less solid tile kind on its right,
//! as seen from above. Wall tiles are 8-connected. A chain is a closed loop unless it ends at a doorway's
//! jamb, where all three tile kinds meet.

use std::ops::Range;

use anahori_core::{Cancelled, Direction, Grid, Progress, TileKind};

use super::cap_kind::CapKind;

/// The pair of tile kinds that an outline separates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Boundary {
    /// Between wall and floor.
    Inner,
    /// Between wall and void.
    Outer,
    /// Between floor and void.
    Sill,
    /// Between the roof or the underside and a stairwell's hole in it. It is constructed, not traced.
    Hole(CapKind),
}

impl Boundary {
    /// Returns the tile kinds on the right (open) side and on the left (solid) side.
    pub fn get_side_tiles(self) -> [TileKind; 2] {
        match self {
            Self::Inner => [TileKind::Floor, TileKind::Wall],
            Self::Outer => [TileKind::Void, TileKind::Wall],
            Self::Sill => [TileKind::Void, TileKind::Floor],
            Self::Hole(_) => [TileKind::Wall, TileKind::Void],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    /// A left turn around a corner of the solid side.
    Convex,
    /// A right turn in a corner of the open side.
    Concave,
    /// A right turn where two solid tiles share only a corner.
    Diagonal,
    /// The first or last corner of a chain that is not a loop.
    End,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ChainCorner {
    /// The column and row of the tile whose top left corner this is.
    pub position: [u16; 2],
    /// The direction in which the chain enters the corner or, at the start of an open chain, leaves it.
    pub direction: Direction,
    pub turn: Turn,
}

impl ChainCorner {
    /// Returns the direction in which the chain leaves the corner.
    #[inline]
    pub fn get_exit_direction(self) -> Direction {
        self.direction.rotate_clockwise([3, 1, 1, 0][self.turn as usize])
    }
}

/// One boundary, as a range of `BoundaryChains::corners`. A loop repeats its first corner at the end.
pub(super) struct BoundaryChain {
    pub boundary: Boundary,
    pub corners: Range<usize>,
}

#[derive(Default)]
pub(super) struct BoundaryChains {
    pub chains: Vec<BoundaryChain>,
    pub corners: Vec<ChainCorner>,
}

/// The two-bit tile codes, in increasing order of solidity.
const VOID_CODE: u8 = 0;
const FLOOR_CODE: u8 = 1;
const WALL_CODE: u8 = 2;

struct BoundaryTracer {
    /// For each corner, the codes of its four tiles: northeast in the lowest bits, then clockwise.
    corner_codes: Vec<u8>,
    /// For each tile corner, 1 if an untraced boundary starts eastward from it, or else 0. Every closed
    /// boundary has such a corner.
    start_flags: Vec<u8>,
    stride: usize,
    output: BoundaryChains,
}

impl BoundaryChains {
    /// Traces every boundary of `grid`.
    pub fn trace(grid: &Grid, progress: &Progress) -> Result<Self, Cancelled> {
        let mut tracer = BoundaryTracer::new(grid);
        for doorway in grid.doorways() {
            tracer.trace_from_jambs(doorway.to_array());
        }
        // Only loops remain. Start flags are sparse, so they are scanned eight at a time.
        for block_start in (0..tracer.start_flags.len()).step_by(8) {
            while let Some(&flags) = tracer.start_flags[block_start..].first_chunk::<8>()
                && flags != [0; 8]
            {
                let corner = block_start + u64::from_le_bytes(flags).trailing_zeros() as usize / 8;
                tracer.trace_chain(corner, Direction::East, false);
                progress.check_cancelled()?;
            }
        }
        Ok(tracer.output)
    }
}

/// Returns the codes of the left and right tiles ahead of a corner with `code`, facing `direction`.
#[inline]
fn get_tiles_ahead(code: u8, direction: Direction) -> [u8; 2] {
    let rotated = code.rotate_right(2 * direction as u32);
    [rotated & 3, rotated >> 2 & 3]
}

impl BoundaryTracer {
    fn new(grid: &Grid) -> Self {
        let stride = grid.column_count() + 1;
        let length = (stride * (grid.row_count() + 1)).next_multiple_of(8);
        let (mut codes, mut start_flags) = (vec![0; length], vec![0; length]);
        let (mut upper_row, mut lower_row) = (vec![VOID_CODE; stride + 1], vec![VOID_CODE; stride + 1]);
        for y in 0..=grid.row_count() {
            std::mem::swap(&mut upper_row, &mut lower_row);
            lower_row.fill(VOID_CODE);
            if y < grid.row_count() {
                for (tile_code, tile) in lower_row[1..].iter_mut().zip(grid.iter_row(y)) {
                    *tile_code =
                        u8::from(tile == TileKind::Wall) * WALL_CODE + u8::from(tile == TileKind::Floor);
                }
            }
            let (codes, start_flags) =
                (&mut codes[y * stride..][..stride], &mut start_flags[y * stride..][..stride]);
            let [nw, ne, sw, se] = [
                &upper_row[..stride],
                &upper_row[1..][..stride],
                &lower_row[..stride],
                &lower_row[1..][..stride],
            ];
            for x in 0..stride {
                codes[x] = ne[x] | se[x] << 2 | sw[x] << 4 | nw[x] << 6;
                start_flags[x] = u8::from((ne[x] > se[x]) & ((ne[x] != nw[x]) | (se[x] != sw[x])));
            }
        }
        Self { corner_codes: codes, start_flags, stride, output: BoundaryChains::default() }
    }

    /// Traces the boundaries that start at the doorway tile `[x, y]`, from each of its corners that is
    /// adjacent to a void tile.
    fn trace_from_jambs(&mut self, [x, y]: [usize; 2]) {
        for offset in [0, 1, self.stride, self.stride + 1] {
            let corner = y * self.stride + x + offset;
            let code = self.corner_codes[corner];
            if Direction::ALL.into_iter().all(|direction| get_tiles_ahead(code, direction)[0] != VOID_CODE) {
                continue;
            }
            for direction in Direction::ALL {
                let [left, right] = get_tiles_ahead(code, direction);
                if left > right {
                    self.trace_chain(corner, direction, true);
                }
            }
        }
    }

    /// Traces the chain that leaves `first_corner` in `first_direction`. It is a loop unless `starts_at_jamb`
    /// is set.
    fn trace_chain(&mut self, first_corner: usize, first_direction: Direction, starts_at_jamb: bool) {
        let Self { corner_codes: codes, start_flags, stride, output: BoundaryChains { chains, corners } } =
            self;
        let [solid_code, open_code] = get_tiles_ahead(codes[first_corner], first_direction);
        let to_position = |corner: usize| {
            [(corner as u32 % *stride as u32) as u16, (corner as u32 / *stride as u32) as u16]
        };
        let neighbor_index_offsets = [1, *stride as isize, -1, -(*stride as isize)];
        let straight_east_code = solid_code | open_code << 2 | open_code << 4 | solid_code << 6;

        let first_index = corners.len();
        corners.push(ChainCorner {
            position: to_position(first_corner),
            direction: first_direction,
            turn: Turn::End,
        });
        let (mut corner_index, mut direction) = (first_corner, first_direction);
        loop {
            start_flags[corner_index] &= u8::from(direction != Direction::East);
            let (offset, straight_code) = (
                neighbor_index_offsets[direction as usize],
                straight_east_code.rotate_left(2 * direction as u32),
            );
            corner_index = corner_index.wrapping_add_signed(offset);
            while codes[corner_index] == straight_code {
                corner_index = corner_index.wrapping_add_signed(offset);
            }
            let [left, right] = get_tiles_ahead(codes[corner_index], direction);
            let is_third_kind = |tile: u8| (tile != solid_code) & (tile != open_code);
            // A table index replaces a branch, which would be mispredicted on a maze.
            let turn_index = if is_third_kind(left) | is_third_kind(right) {
                3
            } else {
                usize::from(right == solid_code) * (1 + usize::from(left == open_code))
            };
            let corner = ChainCorner {
                position: to_position(corner_index),
                direction,
                turn: [Turn::Convex, Turn::Concave, Turn::Diagonal, Turn::End][turn_index],
            };
            corners.push(corner);
            direction = corner.get_exit_direction();
            if corner.turn == Turn::End || (corner_index == first_corner) & (direction == first_direction) {
                if !starts_at_jamb {
                    corners[first_index] = corner;
                }
                break;
            }
        }
        let boundary = match (solid_code, open_code) {
            (WALL_CODE, FLOOR_CODE) => Boundary::Inner,
            (WALL_CODE, _) => Boundary::Outer,
            _ => Boundary::Sill,
        };
        chains.push(BoundaryChain { boundary, corners: first_index..corners.len() });
    }
}
