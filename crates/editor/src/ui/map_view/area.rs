//! Operations on a rectangular area of the map: transform it, lock it, or save it as a room prefab.

use std::sync::Arc;

use anahori::config::{PostEdits, RoomPrefabRule};
use anahori::internal::{Area, AreaTransform};
use anahori::{Layout, Level};
use glam::IVec2;

use super::shapes::{list_symmetric_locations, to_cell_pos, to_coords};
use crate::document::Notification;
use crate::jobs::MapData;

/// Returns the rectangle with opposite corners `a` and `b`, clipped to `grid_size`, or `None` if it is
/// entirely outside the grid.
pub(super) fn clip_to_grid([a, b]: [IVec2; 2], grid_size: IVec2, storey: u8) -> Option<Area> {
    let (min, max) = (a.min(b).max(IVec2::ZERO), a.max(b).min(grid_size - 1));
    min.cmple(max).all().then_some(Area { storey, corners: [min, max].map(to_cell_pos) })
}

/// A selected area that can be moved, rotated, mirrored or copied. Each transform is applied to the level as
/// it was at selection time, so intermediate positions of a drag overwrite no cells.
pub struct FloatingSelection {
    map: Arc<MapData>,
    area: Area,
    placement: AreaTransform,
    /// The post-edits at the time of selection.
    original_edits: PostEdits,
    /// `original_edits` with the current `placement` applied.
    applied_edits: PostEdits,
}

impl FloatingSelection {
    /// Selects `area`. `map` must have been built with `post_edits`.
    pub(super) fn new(map: &Arc<MapData>, post_edits: &PostEdits, area: Area) -> Self {
        Self {
            map: map.clone(),
            area,
            placement: AreaTransform::identity(area),
            original_edits: post_edits.clone(),
            applied_edits: post_edits.clone(),
        }
    }

    /// Returns whether `map` and `post_edits` have changed only through this selection. An undo or a seed
    /// change makes it `false`.
    pub(super) fn is_valid(&self, map: &MapData, post_edits: &PostEdits) -> bool {
        Arc::ptr_eq(&map.base_level, &self.map.base_level) && *post_edits == self.applied_edits
    }

    pub fn get_size(&self) -> IVec2 {
        self.placement.transform_size(self.area).into()
    }

    /// Returns the top left and bottom right cells at the current placement, inclusive.
    pub(super) fn get_bounds(&self) -> [IVec2; 2] {
        let top_left = IVec2::from(self.placement.top_left);
        [top_left, top_left + self.get_size() - 1]
    }

    pub(super) fn contains(&self, coords: IVec2) -> bool {
        let [min, max] = self.get_bounds();
        coords.clamp(min, max) == coords
    }

    fn get_grid_size(&self) -> IVec2 {
        self.map.level.metrics.cell_counts().map(|cell_count| cell_count as i32).into()
    }

    /// Moves the selection to `top_left`, clamped to the grid so that no cells are clipped.
    pub(super) fn move_to(&mut self, top_left: IVec2, post_edits: &mut PostEdits) {
        self.placement.top_left =
            top_left.min(self.get_grid_size() - self.get_size()).max(IVec2::ZERO).into();
        self.apply_placement(post_edits);
    }

    /// Rotates the selection 90 degrees clockwise about its center.
    pub(super) fn rotate(&mut self, post_edits: &mut PostEdits) {
        let ([top_left, _], size) = (self.get_bounds(), self.get_size());
        self.placement.quarter_turns = (self.placement.quarter_turns + 1) % 4;
        self.move_to(top_left + (size - self.get_size()) / 2, post_edits);
    }

    /// Mirrors the selection horizontally, in its current orientation.
    pub(super) fn flip_horizontally(&mut self, post_edits: &mut PostEdits) {
        self.placement.is_mirrored ^= true;
        self.placement.quarter_turns = (4 - self.placement.quarter_turns) % 4;
        self.apply_placement(post_edits);
    }

    /// Commits the selection at its current placement and selects a copy of it. `map` must have been built
    /// with `post_edits`.
    pub(super) fn begin_copy(&mut self, map: &Arc<MapData>, post_edits: &PostEdits) {
        if let Some(area) = clip_to_grid(self.get_bounds(), self.get_grid_size(), self.area.storey) {
            *self = Self::new(map, post_edits, area);
            self.placement.is_copy = true;
        }
    }

    /// Places a copy at the first adjacent position that fits the grid: right, below, left or above. If none
    /// fits, the copy is offset by one cell diagonally.
    pub(super) fn duplicate(&mut self, map: &Arc<MapData>, post_edits: &mut PostEdits) {
        self.begin_copy(map, post_edits);
        let ([top_left, _], size) = (self.get_bounds(), self.get_size());
        let candidates =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|direction| top_left + direction * size);
        let is_in_bounds = |candidate: &IVec2| {
            candidate.min_element() >= 0 && (*candidate + size).cmple(self.get_grid_size()).all()
        };
        self.move_to(candidates.into_iter().find(is_in_bounds).unwrap_or(top_left + 1), post_edits);
    }

    /// Deletes the selected cells by moving them outside the grid.
    pub(super) fn delete(&mut self, post_edits: &mut PostEdits) {
        self.placement.top_left = (-self.get_size() - 1).into();
        self.apply_placement(post_edits);
    }

    /// Replaces `post_edits` with `original_edits` plus the current placement.
    fn apply_placement(&mut self, post_edits: &mut PostEdits) {
        self.applied_edits = self.original_edits.clone();
        self.applied_edits.transform_area([&self.map.base_level, &self.map.level], self.area, self.placement);
        post_edits.clone_from(&self.applied_edits);
    }
}

/// Locks `area` and its counterparts under the layout's symmetry, so that a seed change preserves them.
pub(super) fn lock_area(layout: &mut Layout, map: &MapData, area: Area) -> Notification {
    let locations: Vec<_> = area
        .iter_locations()
        .flat_map(|location| list_symmetric_locations(layout, location.storey, to_coords(location.position)))
        .collect();
    layout.lock_cells(&map.base_level, locations);
    let message_suffix = if layout.constraints == map.layout.constraints {
        ""
    } else {
        ". What was kept before is now a guide"
    };
    Notification::Success(format!("Kept through rerolls{message_suffix}"))
}

/// Saves the rectangle `corners` on `storey` as a room prefab. The prefab's `count` is 0, because placing a
/// copy would change `level`.
pub(super) fn save_room_prefab(
    layout: &mut Layout,
    level: &Level,
    Area { storey, corners }: Area,
) -> Notification {
    if layout.room_prefabs.len() == Layout::MAX_ROOM_PREFABS {
        return Notification::from_error(format_args!(
            "A preset holds at most {} rooms of your own",
            Layout::MAX_ROOM_PREFABS
        ));
    }
    match RoomPrefabRule::from_area(level, storey, corners) {
        Ok(rule) => {
            let name = layout.add_room_prefab("Room", RoomPrefabRule { count: 0, ..rule });
            Notification::Success(format!("Saved as {name}. To place it, raise its Copies on the Rooms page"))
        }
        Err(error) => Notification::from_error(error),
    }
}
