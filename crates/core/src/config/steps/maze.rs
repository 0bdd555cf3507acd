crate::choice! {
    /// The algorithm that carves a maze.
    pub enum Algorithm {
        /// Long winding passages with few dead ends.
        Backtracker = "backtracker",
        /// Short dead ends that radiate from one point.
        Prim = "prim",
        /// Many short dead ends, evenly spread.
        Kruskal = "kruskal",
        /// Every possible maze is equally likely.
        Wilson = "wilson",
        /// The same distribution of mazes as Wilson's algorithm, but slower.
        AldousBroder = "aldous-broder",
        /// Carved row by row, with evenly distributed passages.
        Eller = "eller",
        /// Long passages, with the fewest dead ends.
        HuntAndKill = "hunt-and-kill",
        /// A blend of the backtracker and Prim's.
        GrowingTree = "growing-tree",
        /// One open corridor along the top, which is easy to reach from anywhere.
        Sidewinder = "sidewinder",
        /// Open corridors along the top and left, with a strong diagonal bias.
        BinaryTree = "binary-tree",
        /// Long straight walls and nested rectangles.
        Division = "division",
    }
}

crate::params! {
    /// Carves a maze with exactly one path between any two cells. It avoids the floor of earlier steps, and
    /// then connects to it.
    pub struct Maze {
        /// The algorithm that carves the maze.
        algorithm as "Kind of maze": Algorithm = Algorithm::Backtracker;
        /// Positive values favour horizontal passages, and negative values vertical ones.
        bias as "Sideways bias": f64 = 0.0, in -0.9..=0.9, if |maze| !matches!(maze.algorithm, Algorithm::Wilson | Algorithm::AldousBroder);
        /// The probability that a growing tree extends its newest cell instead of a random one.
        winding: f64 = 0.75, in 0.0..=1.0, if |maze| maze.algorithm == Algorithm::GrowingTree;
    }
}
