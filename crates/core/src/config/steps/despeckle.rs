crate::params! {
    /// Removes small, free-standing groups of wall cells (specks).
    pub struct Despeckle {
        /// The size of the largest speck to remove. A thin wall counts as one cell.
        max_size as "Largest speck": u32 = 3, in 1..=1000, unit "cells";
    }
}
