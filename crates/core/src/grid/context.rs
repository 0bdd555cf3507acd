use super::components::ConnectedComponents;
use super::index::TileIndex;
use super::observer::Observer;
use super::prefab_instance::PrefabInstance;
use super::tile_grid::Grid;
use crate::util::{Cancelled, Progress};

/// The mutable state of generation: the grid being carved, the progress handle and an optional observer.
pub(crate) struct GenerationContext<'a> {
    pub grid: Grid,
    pub placed_prefabs: Vec<PrefabInstance>,
    /// The index, among the enabled steps, of the last step that removed all floor or failed to carve any.
    /// `None` if no step did.
    pub emptying_step_index: Option<usize>,
    pub progress: &'a Progress,
    pub observer: Option<Observer<'a>>,
}

impl<'a> GenerationContext<'a> {
    pub fn new(grid: Grid, progress: &'a Progress, observer: Option<Observer<'a>>) -> Self {
        Self { grid, placed_prefabs: Vec::new(), emptying_step_index: None, progress, observer }
    }

    pub fn find_components(&self) -> Result<ConnectedComponents, Cancelled> {
        ConnectedComponents::from_grid(&self.grid, self.progress)
    }

    pub fn has_observer(&self) -> bool {
        self.observer.is_some()
    }

    /// Reports a visible change to the observer, and checks for cancellation. `heads` are the tiles being
    /// carved.
    #[inline]
    pub fn tick(&mut self, heads: impl IntoIterator<Item = TileIndex>) -> Result<(), Cancelled> {
        if let Some(observer) = &mut self.observer {
            observer.emit_with_heads(&self.grid, heads)?;
        }
        self.progress.check_cancelled()
    }

    /// Reports a change that is not in the grid yet, and checks for cancellation. `preview` applies the
    /// change to a copy of the grid, and runs only if there is an observer.
    pub fn tick_with_preview(&mut self, preview: impl FnOnce(&mut Grid)) -> Result<(), Cancelled> {
        if let Some(observer) = &mut self.observer {
            let mut grid = self.grid.clone();
            preview(&mut grid);
            observer.emit_with_heads(&grid, [])?;
        }
        self.progress.check_cancelled()
    }

    /// Pops the backtracking path that playback displays until it ends at `from`, then appends the two-tile
    /// move to `to`. Does nothing if there is no observer.
    #[inline]
    pub fn extend_trail(&mut self, from: TileIndex, to: TileIndex) -> Result<(), Cancelled> {
        self.observer.as_mut().map_or(Ok(()), |observer| observer.extend_trail(&self.grid, from, to))
    }

    /// Emits the final snapshot of the current stage, and advances to the next stage.
    pub fn end_stage(&mut self) -> Result<(), Cancelled> {
        if let Some(observer) = &mut self.observer {
            observer.trail.clear();
            observer.emit_with_heads(&self.grid, [])?;
            observer.stage_index += 1;
        }
        self.progress.advance()
    }
}
