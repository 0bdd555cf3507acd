//! The colors that all 2D maps share.

use anahori_core::{Door, Liquid, Marker, MarkerSource, Region, RegionKind, Stairwell, TileKind};

/// The sRGB colors of roles, assigned cyclically by index.
const ROLE_COLORS: [[u8; 3]; 8] = [
    [240, 170, 160],
    [170, 212, 160],
    [244, 214, 120],
    [196, 178, 232],
    [150, 208, 226],
    [236, 176, 214],
    [136, 200, 186],
    [176, 186, 200],
];
/// The sRGB colors of locks, assigned cyclically by index.
const LOCK_COLORS: [[u8; 3]; 6] =
    [[190, 40, 200], [0, 176, 196], [120, 170, 0], [96, 70, 220], [240, 90, 150], [200, 80, 10]];

/// The semantic color of an element of a 2D map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MapColor {
    /// A tile outside the level. It is transparent.
    Void,
    /// A wall tile.
    Wall,
    /// A floor tile with no more specific color.
    Floor,
    /// The route from Start to Goal.
    Route,
    /// The Start marker.
    Start,
    /// The Goal marker.
    Goal,
    /// A marker that is not a key.
    Marker,
    /// A tile that a generation step is currently carving, during playback.
    Cursor,
    /// A tile on the backtracking stack of a maze algorithm, during playback.
    Trail,
    /// The floor of a region that was generated or drawn as a room.
    Room,
    /// The floor of a room that has a role. The value indexes the role colors.
    Role(u8),
    /// An unlocked door.
    Door,
    /// The doors and the key of one lock. The value indexes the lock colors.
    Lock(u8),
    /// Floor that is covered by water.
    Water,
    /// Floor that is covered by lava.
    Lava,
    /// The lines of ledges and stair treads.
    Ledge,
    /// The floor of a stairwell that leads up.
    StairsUp,
    /// The floor of a stairwell that leads down.
    StairsDown,
}

impl MapColor {
    /// Iterates over every distinct color, in the order of the GIF palette.
    #[cfg(feature = "gif")]
    pub(super) fn iter_all() -> impl Iterator<Item = Self> {
        use MapColor::{
            Cursor, Door, Floor, Goal, Lava, Ledge, Marker, Room, Route, StairsDown, StairsUp, Start, Trail,
            Void, Wall, Water,
        };
        let fixed_colors = [
            Void, Wall, Floor, Route, Start, Goal, Marker, Cursor, Trail, Room, Door, Water, Lava, Ledge,
            StairsUp, StairsDown,
        ];
        fixed_colors
            .into_iter()
            .chain((0..ROLE_COLORS.len()).map(Self::from_role_index))
            .chain((0..LOCK_COLORS.len()).map(Self::from_lock_index))
    }

    /// Returns the color of the role at `index`.
    pub fn from_role_index(index: usize) -> Self {
        Self::Role((index % ROLE_COLORS.len()) as u8)
    }

    /// Returns the color of the lock at `index`.
    pub fn from_lock_index(index: usize) -> Self {
        Self::Lock((index % LOCK_COLORS.len()) as u8)
    }

    /// Returns the floor color of `region`: its role's color if it has a role, `Room` if its kind is
    /// `RegionKind::Room`, and otherwise `Floor`.
    pub fn from_region(region: &Region) -> Self {
        match (region.role, region.kind) {
            (Some(role), _) => Self::from_role_index(role.0),
            (None, RegionKind::Room) => Self::Room,
            (None, _) => Self::Floor,
        }
    }

    /// Returns the color of `stairwell` on the map of `storey`, which is its lower or its upper storey.
    pub fn from_stairwell(stairwell: &Stairwell, storey: u8) -> Self {
        if stairwell.storey == storey { Self::StairsUp } else { Self::StairsDown }
    }

    /// Returns the color of the lock of `door`, or `Door` if it is unlocked.
    pub fn from_door(door: &Door) -> Self {
        door.lock.map_or(Self::Door, Self::from_lock_index)
    }

    /// Returns the color of `marker`. A key has the color of its lock.
    pub fn from_marker(marker: &Marker) -> Self {
        if let MarkerSource::Key(lock) = marker.source { Self::from_lock_index(lock) } else { Self::Marker }
    }

    /// Returns the sRGB and alpha channels.
    pub fn to_rgba(self) -> [u8; 4] {
        let [red, green, blue] = match self {
            Self::Void => return [0; 4],
            Self::Wall => [56, 60, 72],
            Self::Floor => [226, 216, 196],
            Self::Route => [52, 130, 230],
            Self::Start => [30, 170, 90],
            Self::Goal => [226, 62, 70],
            Self::Marker => [240, 160, 20],
            Self::Cursor => [255, 96, 20],
            Self::Trail => [250, 184, 110],
            Self::Room => [244, 238, 224],
            Self::Role(index) => ROLE_COLORS[usize::from(index) % ROLE_COLORS.len()],
            Self::Water => [96, 170, 214],
            Self::Lava => [255, 124, 40],
            Self::Ledge => [84, 72, 64],
            Self::StairsUp => [255, 244, 196],
            Self::StairsDown => [158, 150, 140],
            Self::Door => [140, 94, 56],
            Self::Lock(index) => LOCK_COLORS[usize::from(index) % LOCK_COLORS.len()],
        };
        [red, green, blue, 255]
    }
}

impl From<TileKind> for MapColor {
    fn from(tile: TileKind) -> Self {
        match tile {
            TileKind::Wall => Self::Wall,
            TileKind::Floor => Self::Floor,
            TileKind::Void => Self::Void,
        }
    }
}

impl From<Liquid> for MapColor {
    fn from(liquid: Liquid) -> Self {
        match liquid {
            Liquid::Water => Self::Water,
            Liquid::Lava => Self::Lava,
        }
    }
}
