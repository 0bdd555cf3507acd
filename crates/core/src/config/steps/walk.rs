crate::choice! {
    /// The position at which walkers start.
    pub enum Spawn {
        /// At random cells, away from the edges.
        Scattered = "scattered",
        /// At the centre of the grid.
        Center = "center",
        /// On floor that is already dug, or scattered if there is none.
        Floor = "floor",
    }
}

crate::params! {
    /// Digs along the paths of randomly moving walkers, which makes winding caves.
    pub struct Walk {
        /// The number of walkers, which move in turn.
        walkers as "Diggers": u32 = 5, in 1..=1000;
        /// Digging stops when this fraction of the cells is floor, including the floor of earlier steps.
        floor as "Floor share": f64 = 0.5, in 0.001..=1.0;
        /// The strength of the walkers' bias toward the centre.
        center_bias as "Pull to centre": f64 = 0.0, in 0.0..=1.0;
        /// The position at which walkers start.
        start as "Begin": Spawn = Spawn::Scattered, shown Folded;
        /// The probability of repeating the last move. High values make long corridors.
        momentum as "Straightness": f64 = 0.0, in 0.0..=0.99;
        /// The width of the square that a walker digs.
        brush as "Tunnel width": u32 = 1, in 1..=8, unit "cells";
        /// The number of moves after which a walker restarts. At 0, walkers never restart.
        lifetime as "Restart after": u32 = 0, in 0..=100000, unit "moves", shown Folded;
    }
}
