use super::automaton::{Automaton, AutomatonRule};
use crate::config::Smooth;
use crate::grid::{GenerationContext, TileFlags};
use crate::util::{Error, Rng};

impl Smooth {
    pub(super) fn run(&self, context: &mut GenerationContext, _: &mut Rng) -> Result<(), Error> {
        Automaton::new(&context.grid, TileFlags::PAINTED_FLOOR).run(
            context,
            AutomatonRule { birth_threshold: 5, survival_threshold: 4 },
            self.rounds,
        )
    }
}
