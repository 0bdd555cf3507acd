//! Reports the intermediate states of generation, for playback.

use super::index::TileIndex;
use super::tile_grid::Grid;
use crate::geometry::TilePos;
use crate::util::Cancelled;

/// A playback callback, and the state that its snapshots contain besides the grid.
pub(crate) struct Observer<'a> {
    callback: &'a mut dyn FnMut(Snapshot<'_>) -> Result<(), Cancelled>,
    tick_index: u64,
    pub(super) stage_index: usize,
    storey: u8,
    heads: Vec<TileIndex>,
    pub(super) trail: Vec<TileIndex>,
}

impl<'a> Observer<'a> {
    pub fn new(callback: &'a mut dyn FnMut(Snapshot<'_>) -> Result<(), Cancelled>) -> Self {
        Self { callback, tick_index: 0, stage_index: 0, storey: 0, heads: Vec::new(), trail: Vec::new() }
    }

    /// Emits a snapshot of the finished `grid` of `storey`.
    pub fn emit_storey(&mut self, storey: u8, grid: &Grid) -> Result<(), Cancelled> {
        self.storey = storey;
        self.emit_with_heads(grid, [])
    }

    /// Returns this observer with `storey` as the storey index of later snapshots.
    pub fn with_storey(self, storey: u8) -> Self {
        Self { storey, ..self }
    }

    #[cold]
    fn emit_snapshot(&mut self, grid: &Grid) -> Result<(), Cancelled> {
        let snapshot = Snapshot {
            tick: self.tick_index,
            stage_index: self.stage_index,
            storey: self.storey,
            grid,
            heads: &self.heads,
            trail: &self.trail,
        };
        self.tick_index += 1;
        (self.callback)(snapshot)
    }

    #[cold]
    pub(super) fn emit_with_heads(
        &mut self,
        grid: &Grid,
        heads: impl IntoIterator<Item = TileIndex>,
    ) -> Result<(), Cancelled> {
        self.heads.clear();
        self.heads.extend(heads);
        self.emit_snapshot(grid)
    }

    /// Pops `trail`, the backtracking path, until it ends at `from`, and emits one snapshot per popped node.
    /// Then pushes the move to `to`.
    #[cold]
    pub(super) fn extend_trail(
        &mut self,
        grid: &Grid,
        from: TileIndex,
        to: TileIndex,
    ) -> Result<(), Cancelled> {
        while let Some(&head) = self.trail.last().filter(|&&head| head != from) {
            self.emit_with_heads(grid, [head])?;
            self.trail.truncate(self.trail.len().saturating_sub(2));
        }
        if self.trail.is_empty() {
            self.trail.push(from);
        }
        self.trail.extend([from.midpoint(to), to]);
        Ok(())
    }
}

/// The state of generation after one tick. A tick is one visible change, such as one move of all walkers.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    /// The zero-based index of the tick, counted across all stages.
    pub tick: u64,
    /// The index of the [`Stage`](crate::Stage).
    pub stage_index: usize,
    /// The index of the storey being carved.
    pub storey: u8,
    grid: &'a Grid,
    heads: &'a [TileIndex],
    trail: &'a [TileIndex],
}

impl Snapshot<'_> {
    /// Returns a copy of the current grid, with its pillars updated.
    pub fn to_grid(&self) -> Grid {
        let mut grid = self.grid.clone();
        grid.update_pillars();
        grid
    }

    /// Iterates over the tiles being carved.
    pub fn heads(&self) -> impl Iterator<Item = TilePos> {
        self.heads.iter().map(|&tile| self.grid.get_position(tile))
    }

    /// Iterates over the tiles on the backtracker's stack.
    pub fn trail(&self) -> impl Iterator<Item = TilePos> {
        self.trail.iter().map(|&tile| self.grid.get_position(tile))
    }
}
