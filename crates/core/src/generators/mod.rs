//! The algorithms that carve one storey: one module per step, plus room prefabs.
//!
//! Steps may run in any order, and each has its own RNG stream. They preserve painted floor and wall. After
//! each visible change they call `GenerationContext::tick`, which notifies the observer and checks for
//! cancellation.

mod automaton;
mod braid;
mod cellular;
mod despeckle;
mod initial_grid;
mod maze;
mod mirror;
mod prefabs;
mod prune;
mod rooms;
mod smooth;
mod walk;
mod widen;

use crate::config::{Action, Layout, Step, StepOptions};
use crate::grid::{GenerationContext, Observer, TileFlags};
use crate::util::{Error, Progress, RngStream};
use initial_grid::create_initial_grid;
pub(crate) use prefabs::place_prefabs;
pub(crate) use rooms::CorridorCarver;

/// Creates the initial grid and runs the enabled steps on it. `layout` must describe a single storey.
pub(crate) fn run_steps<'a>(
    layout: &Layout,
    progress: &'a Progress,
    observer: Option<Observer<'a>>,
) -> Result<GenerationContext<'a>, Error> {
    let mut context = GenerationContext::new(create_initial_grid(layout, progress)?, progress, observer);
    for (index, step) in layout.iter_enabled_steps().enumerate() {
        if layout.find_first_rooms_step() == Some(index) {
            place_prefabs(layout, &mut context)?;
        }
        let had_floor = context.grid.count_cells(TileFlags::FLOOR) > 0;
        run_step(step, &mut context, layout.seed).map_err(|error| error.with_key_prefix(&step.id))?;
        if (had_floor || step.action.creates_floor()) && context.grid.iter_floor_cells().next().is_none() {
            context.emptying_step_index = Some(index);
        }
        context.grid.update_pillars();
        context.end_stage()?;
    }
    Ok(context)
}

fn run_step(step: &Step, context: &mut GenerationContext, level_seed: u32) -> Result<(), Error> {
    let StepOptions { seed, stream, .. } = &step.options;
    let label = if stream.is_empty() { &step.id } else { stream };
    let rng = &mut RngStream::Step(label).create_rng(seed.unwrap_or(level_seed));
    match &step.action {
        Action::Walk(walk) => walk.run(context, rng),
        Action::Cellular(cellular) => cellular.run(context, rng),
        Action::Maze(maze) => maze.run(context, rng),
        Action::Rooms(rooms) => rooms.run(context, rng),
        Action::Braid(braid) => braid.run(context, rng),
        Action::Prune(prune) => prune.run(context, rng),
        Action::Smooth(smooth) => smooth.run(context, rng),
        Action::Widen(widen) => widen.run(context, rng),
        Action::Despeckle(despeckle) => despeckle.run(context, rng),
        Action::Mirror(mirror) => mirror.run(context, rng),
    }
}
