crate::params! {
    /// Digs away the wall around all floor, widening passages and rooms.
    pub struct Widen {
        /// The distance to dig on every side.
        by as "Widen by": u32 = 1, in 1..=16, unit "cells";
    }
}
