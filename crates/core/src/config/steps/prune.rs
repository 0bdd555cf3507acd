crate::params! {
    /// Shortens dead ends by filling them with wall.
    pub struct Prune {
        /// The fraction of dead ends to shorten.
        share as "Ends shortened": f64 = 1.0, in 0.0..=1.0;
        /// The length to remove from each dead end. A large value leaves only loops and rooms.
        length as "Shorten by": u32 = 4, in 1..=100000, unit "cells";
    }
}
