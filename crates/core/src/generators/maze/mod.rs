//! Perfect mazes: spanning trees of a [`Lattice`].

mod aldous_broder;
mod backtracker;
mod binary_tree;
mod direction_sampler;
mod division;
mod eller;
mod growing_tree;
mod hunt_and_kill;
mod kruskal;
mod lattice;
mod prim;
mod sidewinder;
mod wilson;

use crate::config::{Algorithm, Maze};
use crate::connect::TunnelCarver;
use crate::grid::GenerationContext;
use crate::util::{Error, Rng};
use direction_sampler::DirectionSampler;
use lattice::Lattice;

impl Maze {
    pub(super) fn run(&self, context: &mut GenerationContext, rng: &mut Rng) -> Result<(), Error> {
        let sampler = DirectionSampler::new(self.bias);
        let lattice = &mut Lattice::new(context)?;
        let had_floor = lattice.has_existing_floor();
        match self.algorithm {
            Algorithm::Backtracker => backtracker::carve_maze(lattice, &sampler, rng),
            Algorithm::Prim => prim::carve_maze(lattice, &sampler, rng),
            Algorithm::Kruskal => kruskal::carve_maze(lattice, &sampler, rng),
            Algorithm::Wilson => wilson::carve_maze(lattice, rng),
            Algorithm::AldousBroder => aldous_broder::carve_maze(lattice, rng),
            Algorithm::Eller => eller::carve_maze(lattice, &sampler, rng),
            Algorithm::HuntAndKill => hunt_and_kill::carve_maze(lattice, &sampler, rng),
            Algorithm::GrowingTree => growing_tree::carve_maze(lattice, &sampler, self.winding, rng),
            Algorithm::Sidewinder => sidewinder::carve_maze(lattice, &sampler, rng),
            Algorithm::BinaryTree => binary_tree::carve_maze(lattice, &sampler, rng),
            Algorithm::Division => division::carve_maze(lattice, &sampler, rng),
        }?;
        if !lattice.is_complete {
            // With obstacles, some algorithms produce a forest. Kruskal's algorithm completes the spanning
            // tree.
            kruskal::carve_maze(lattice, &sampler, rng)?;
        }
        if had_floor {
            let components = context.find_components()?;
            TunnelCarver { rng: Some(rng), ..TunnelCarver::default() }
                .connect_components(context, components)?;
        }
        Ok(())
    }
}
