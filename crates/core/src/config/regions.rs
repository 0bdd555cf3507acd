crate::params! {
    /// Detection of rooms in floor that was not dug or drawn as a room.
    pub struct RegionSettings {
        /// Treats the wide areas of caves and painted floor as rooms.
        chambers as "Caves have rooms": bool = true;
        /// The side length of the smallest square of floor that a chamber must contain.
        chamber_size as "Least width": u32 = 4, in 3..=64, unit "cells", if |regions| regions.chambers;
    }
}
