use super::ascii_template::AsciiTemplate;
use crate::params::{Legend, StoreySet};

crate::params! {
    /// An own room, drawn as text. It is placed just before the first `rooms` step or, if there is none,
    /// after all the steps.
    pub struct RoomPrefabRule {
        /// The room's drawing, with one character per cell. If it contains `+` characters, corridors enter
        /// only at those cells.
        plan as "Drawing": AsciiTemplate = AsciiTemplate::default();
        /// The marker name for each letter in the drawing. An unlisted letter is itself used as the marker
        /// name.
        markers as "Letters": Legend = Legend::default();
        /// The number of copies to place on each of the room's storeys.
        count as "Copies": u32 = 1, in 0..=1000;
        /// The storeys on which the room is placed.
        storeys: StoreySet = StoreySet::ALL;
        /// Places as many copies as fit, instead of reporting an error when there is too little space.
        or_fewer as "Allow fewer": bool = false, shown Folded;
        /// Rotates each copy by a random number of quarter turns.
        turn as "Turn at random": bool = true, shown Folded;
        /// Mirrors each copy with a probability of one half.
        mirror as "Mirror at random": bool = true, shown Folded;
    }
    with {
        /// The id that seeds the prefab's RNG streams. It is unaffected by renaming, and is empty if it
        /// equals the name.
        id: String;
    }
}

/// A named room prefab: one `[[room]]` table of a preset.
#[derive(Debug, Clone, PartialEq)]
pub struct RoomPrefab {
    /// The name by which settings and messages refer to the prefab.
    pub name: String,
    /// The template and its placement settings.
    pub rule: RoomPrefabRule,
}
