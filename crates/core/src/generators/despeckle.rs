use crate::config::Despeckle;
use crate::geometry::Direction;
use crate::grid::{GenerationContext, Grid, TileFlags, TileIndex, TileMap};
use crate::util::{Error, Rng, run_cancellable_bfs};

impl Despeckle {
    pub(super) fn run(&self, context: &mut GenerationContext, _: &mut Rng) -> Result<(), Error> {
        let mut visited = TileMap::new(&context.grid, false);
        let mut component = Vec::new();
        for seed_tile in context.grid.iter_tiles() {
            let grid = &mut context.grid;
            if visited[seed_tile] || !grid.is_rock(seed_tile) {
                continue;
            }
            visited[seed_tile] = true;
            component.clear();
            component.push(seed_tile);
            let mut is_adjacent_to_solid = false;
            let visit_tile = |_, neighbor| {
                is_adjacent_to_solid |= grid.has_flags(neighbor, TileFlags::SOLID);
                grid.is_rock(neighbor) && !std::mem::replace(&mut visited[neighbor], true)
            };
            run_cancellable_bfs(
                &mut component,
                |tile| grid.get_neighborhood(tile),
                visit_tile,
                context.progress,
            )?;
            if !is_adjacent_to_solid && measure_component_size(grid, &component) <= self.max_size as usize {
                component.iter().for_each(|&tile| grid.carve(tile));
                context.tick([seed_tile])?;
            }
        }
        Ok(())
    }
}

/// Returns the number of cells in `component`, plus the number of its thin wall tiles that have floor on both
/// sides.
fn measure_component_size(grid: &Grid, component: &[TileIndex]) -> usize {
    let is_counted = |&&tile: &&TileIndex| {
        let is_between_floor =
            |direction: Direction| grid.is_open(tile, direction) && grid.is_open(tile, direction.opposite());
        match grid.get_position(tile).to_array().map(|coordinate| !grid.is_thin() || coordinate % 2 == 1) {
            [true, true] => true,
            [false, true] => is_between_floor(Direction::East),
            [true, false] => is_between_floor(Direction::South),
            [false, false] => false,
        }
    };
    component.iter().filter(is_counted).count()
}
