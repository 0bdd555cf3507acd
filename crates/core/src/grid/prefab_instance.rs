use super::index::CellIndex;
use super::tile_grid::Grid;
use crate::geometry::{Direction, Rect};

/// One placed copy of a prefab.
#[derive(Clone)]
pub(crate) struct PrefabInstance {
    /// An index into [`Layout::room_prefabs`](crate::Layout::room_prefabs).
    pub prefab_index: usize,
    /// The bounds of the floor, its walls and the corridor margin around them.
    pub bounds: Rect,
    pub orientation: PrefabOrientation,
    /// An arbitrary cell of the floor.
    pub floor_cell: CellIndex,
    /// The floor cell and the outward direction of each door socket.
    pub door_sockets: Vec<(CellIndex, Direction)>,
    pub marker_letters: Vec<(CellIndex, char)>,
}

impl PrefabInstance {
    /// Returns a copy whose coordinates are converted from those of `storey` to those of `stack`.
    pub fn to_stacked(&self, stack: &Grid, storey: u8) -> Self {
        let bounds = self.bounds.translate(Direction::South, stack.get_first_cell_row(storey) as i32);
        self.transform(bounds, |cell| stack.to_stacked_index(storey, cell), |direction| direction)
    }

    /// Returns a copy with `bounds`, and with `map_cell` and `map_direction` applied to every cell and direction.
    pub fn transform(
        &self,
        bounds: Rect,
        map_cell: impl Fn(CellIndex) -> CellIndex,
        map_direction: impl Fn(Direction) -> Direction,
    ) -> Self {
        let door_sockets =
            self.door_sockets.iter().map(|&(cell, direction)| (map_cell(cell), map_direction(direction)));
        Self {
            prefab_index: self.prefab_index,
            bounds,
            orientation: self.orientation.map(&map_direction),
            floor_cell: map_cell(self.floor_cell),
            door_sockets: door_sockets.collect(),
            marker_letters: self
                .marker_letters
                .iter()
                .map(|&(cell, letter)| (map_cell(cell), letter))
                .collect(),
        }
    }
}

/// The orientation of a template on the grid: the directions that its top and its right side face.
#[derive(Clone, Copy)]
pub(crate) struct PrefabOrientation {
    top: Direction,
    right: Direction,
}

impl PrefabOrientation {
    pub const IDENTITY: Self = Self { top: Direction::North, right: Direction::East };

    /// Returns the orientation with `transform` applied to both directions.
    pub fn map(self, transform: impl Fn(Direction) -> Direction) -> Self {
        Self { top: transform(self.top), right: transform(self.right) }
    }

    /// Converts `local_yaw`, in degrees clockwise in the template, to a yaw on the grid.
    pub fn transform_yaw(self, local_yaw: u16) -> u16 {
        let is_mirrored = self.right != self.top.rotate_clockwise(1);
        (self.top.to_degrees() + if is_mirrored { 360 - local_yaw } else { local_yaw }) % 360
    }
}
