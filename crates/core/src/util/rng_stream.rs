//! The label of every RNG stream.
//!
//! A label is hashed together with the seed, so labels must never change: a different label alters every
//! stored level that uses its stream. A new feature must use a new stream.

use super::rng::Rng;

/// A cell that is part of a stream's label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StreamLocation {
    /// The zero-based storey index.
    pub storey: u8,
    /// The zero-based cell column and row.
    pub cell: [u32; 2],
}

impl StreamLocation {
    fn to_label(self) -> String {
        match self {
            Self { storey: 0, cell: [x, y] } => format!("[{x}, {y}]"),
            Self { storey, cell: [x, y] } => format!("[{x}, {y}, {}]", storey + 1),
        }
    }
}

/// An independent stream of random numbers. Every index is zero-based.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RngStream<'a> {
    /// The stream of one step. The string is the step's `stream` option if that is set, and otherwise its id.
    Step(&'a str),
    /// Derives the seeds of the storey with this index.
    Storey(u8),
    /// Places the room prefab with this id.
    RoomPrefab(&'a str),
    /// Shapes the tunnels that connect the floor.
    RouteTunnels,
    /// Places the stairwell that is pinned at this location.
    PinnedStairwell(StreamLocation),
    /// Places an unpinned stairwell.
    Stairwell {
        /// The index of the lower storey.
        storey: u8,
        /// The index among the stairwells of `storey`.
        index: usize,
    },
    /// Selects the rooms of the role with this id.
    Role(&'a str),
    /// Reconnects the floor after the extra entrances of rooms are closed.
    OneEntrance,
    /// Selects the room entrances that get a door.
    Doors,
    /// Selects the locks and the cells of their keys.
    LocksAndKeys,
    /// Relocates the key of the lock with this index.
    KeyRelocation(usize),
    /// Seeds the value noise of `height.rolling`.
    TerrainNoise,
    /// Samples the floor and ceiling height of the room whose center is at this location.
    RoomHeight(StreamLocation),
    /// Selects the cells of the marker set with this id.
    MarkerCells(&'a str),
    /// Samples the yaw angles of the markers in the marker set with this id.
    MarkerFacing(&'a str),
    /// Seeds the surface noise of the organic mesh style.
    OrganicNoise,
    /// Samples the random values of one prop.
    Prop {
        /// The preset name of the prop's socket kind (the type of position at which props are placed).
        socket_name: &'a str,
        /// The offset from the center of the level, in decimeters.
        offset: [i32; 3],
    },
}

impl RngStream<'_> {
    /// Creates the generator of this stream for `seed`.
    pub fn create_rng(self, seed: u32) -> Rng {
        Rng::new(seed, &self.to_label())
    }

    fn to_label(self) -> String {
        match self {
            Self::Step(id) => id.to_ascii_lowercase(),
            Self::Storey(storey) => format!("storey {}", storey + 1),
            Self::RoomPrefab(id) => format!("room {}", id.to_lowercase()),
            Self::RouteTunnels => "route tunnels".into(),
            Self::PinnedStairwell(location) => format!("stairwell at {}", location.to_label()),
            Self::Stairwell { storey, index } => format!("stairwell {} of storey {}", index + 1, storey + 1),
            Self::Role(id) => format!("role {}", id.to_lowercase()),
            Self::OneEntrance => "one entrance".into(),
            Self::Doors => "doors share".into(),
            Self::LocksAndKeys => "locks and keys".into(),
            Self::KeyRelocation(lock_index) => format!("key relocation {lock_index}"),
            Self::TerrainNoise => "rolling ground".into(),
            Self::RoomHeight(location) => format!("room height {}", location.to_label()),
            Self::MarkerCells(id) => format!("marker {id}"),
            Self::MarkerFacing(id) => format!("facing {id}"),
            Self::OrganicNoise => "organic noise".into(),
            Self::Prop { socket_name, offset: [x, y, z] } => format!("prop {socket_name} {x} {y} {z}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_output_of_each_stream_is_frozen() {
        let [lower, upper] = [0, 1].map(|storey| StreamLocation { storey, cell: [3, 4] });
        let cases = [
            (RngStream::Step("Walk"), 0x6ed8_3c15_4ab8_000d),
            (RngStream::Storey(1), 0xf0b6_bbdc_4955_ac86),
            (RngStream::RoomPrefab("Vault"), 0x0fac_78f9_d82c_c45f),
            (RngStream::RouteTunnels, 0xa236_cf77_4b9b_63a0),
            (RngStream::PinnedStairwell(lower), 0x0e28_ab5d_c7f6_ab55),
            (RngStream::PinnedStairwell(upper), 0x1d73_f375_643f_999b),
            (RngStream::Stairwell { storey: 1, index: 0 }, 0x2e4f_6aa6_c67a_0f55),
            (RngStream::Role("Boss"), 0x38e1_fa30_291d_351f),
            (RngStream::OneEntrance, 0xe50d_1cd4_2593_4173),
            (RngStream::Doors, 0xd5e4_5260_e294_f251),
            (RngStream::LocksAndKeys, 0xff22_d885_488b_6be7),
            (RngStream::KeyRelocation(0), 0xce49_29a5_8fa0_8ce2),
            (RngStream::TerrainNoise, 0xa069_c60a_0b7d_22fb),
            (RngStream::RoomHeight(lower), 0xa479_54f8_172b_6995),
            (RngStream::RoomHeight(upper), 0x8812_a791_53af_d8e3),
            (RngStream::MarkerCells("Chest"), 0x82cb_6239_3531_30b1),
            (RngStream::MarkerFacing("Chest"), 0xa6f2_ba08_c0e9_f060),
            (RngStream::OrganicNoise, 0x54f7_b5b5_68f8_81d4),
            (RngStream::Prop { socket_name: "floor", offset: [10, 0, -25] }, 0xb80b_e419_a4fb_0891),
        ];
        for (stream, expected) in cases {
            assert_eq!(stream.create_rng(7).next_u64(), expected, "{stream:?}");
        }
    }
}
