crate::params! {
    /// Fills the grid with random wall and smooths it with a cellular automaton, which makes round chambers.
    pub struct Cellular {
        /// The fraction of cells that begin as wall.
        fill as "Rock share": f64 = 0.47, in 0.0..=1.0;
        /// The number of smoothing iterations. Higher values give smoother walls.
        rounds as "Smoothing": u32 = 5, in 0..=50;
        /// Wall becomes floor if at least this many of its eight neighbours are floor.
        open_at as "Rock crumbles at": u32 = 5, in 0..=8, shown Folded;
        /// Floor stays floor if at least this many of its eight neighbours are floor.
        stay_at as "Floor holds at": u32 = 4, in 0..=8, shown Folded;
    }
}
