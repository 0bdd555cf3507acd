use super::automaton::{Automaton, AutomatonRule};
use crate::config::Cellular;
use crate::grid::{GenerationContext, TileFlags};
use crate::util::{Error, Rng};

impl Cellular {
    pub(super) fn run(&self, context: &mut GenerationContext, rng: &mut Rng) -> Result<(), Error> {
        let threshold = (self.fill * 65536.0) as u32;
        let mut automaton = Automaton::new(&context.grid, TileFlags::FLOOR);
        automaton.initialize_rows(|row| {
            for chunk in row.chunks_mut(4) {
                let bits = rng.next_u64();
                let samples =
                    [0, 16, 32, 48].map(|shift| u8::from(u32::from((bits >> shift) as u16) >= threshold));
                chunk.iter_mut().zip(samples).for_each(|(floor, sample)| *floor = sample);
            }
        });
        automaton.run(
            context,
            AutomatonRule { birth_threshold: self.open_at as u8, survival_threshold: self.stay_at as u8 },
            self.rounds,
        )
    }
}
