//! Hit tests, moves, rotates and labels stairwells in the map view.

use anahori::level::Stairwell;
use anahori::params::StairPin;
use anahori::{CellLocation, CellPos, Direction, Layout, Level};
use eframe::egui::{Painter, Pos2, Rect, vec2};

use super::state::MapViewState;
use super::symbols::{paint_label, to_vec2};
use super::viewport::Viewport;

/// Returns the lowest cell of `stairwell`, which identifies it in a `StairPin`.
pub(super) fn get_base_location(stairwell: &Stairwell) -> CellLocation {
    stairwell.to_pin().location
}

pub(super) fn pick_stairwell<'a>(
    viewport: &Viewport,
    state: &'a MapViewState,
    pointer: Pos2,
) -> Option<&'a Stairwell> {
    state.map.level.find_stairwell_at(state.to_location(viewport.pick_cell(pointer)?))
}

pub(super) fn find_by_base(level: &Level, base: CellLocation) -> Option<&Stairwell> {
    level.stairwells.iter().find(|stairwell| get_base_location(stairwell) == base)
}

pub(super) fn project_bounds(viewport: &Viewport, stairwell: &Stairwell) -> Rect {
    let [min_rect, max_rect] = stairwell.tiles.map(|tile| viewport.project_tile(tile));
    min_rect.union(max_rect)
}

/// Returns the index in `layout.stairwells.at` of the `StairPin` (fixed stairwell position) at `base`, if
/// any.
pub fn find_pin_index(layout: &Layout, base: CellLocation) -> Option<usize> {
    layout.stairwells.at.iter().position(|pin| pin.location == base)
}

/// Returns the `StairPin` at `base`, inserting one if there is none. If its `flight_layout` is `None`, it is
/// copied from the stairwell of `level` at `base`.
fn get_or_insert_pin<'a>(layout: &'a mut Layout, level: &Level, base: CellLocation) -> &'a mut StairPin {
    let index = find_pin_index(layout, base).unwrap_or_else(|| {
        layout.stairwells.at.push(StairPin { location: base, ascent_direction: None, flight_layout: None });
        layout.stairwells.at.len() - 1
    });
    let (pin, stairwell) = (&mut layout.stairwells.at[index], find_by_base(level, base));
    if let Some(stairwell) = stairwell.filter(|_| pin.flight_layout.is_none()) {
        *pin = StairPin {
            ascent_direction: pin.ascent_direction.or(stairwell.to_pin().ascent_direction),
            ..stairwell.to_pin()
        };
    }
    pin
}

/// Moves the stairwell at `base` to `target_cell`, and stores that position in `layout` as a `StairPin`.
pub(super) fn move_stairwell(layout: &mut Layout, level: &Level, base: CellLocation, target_cell: CellPos) {
    get_or_insert_pin(layout, level, base).location.position = target_cell;
}

/// Rotates the stairwell at `base` clockwise about that cell by `quarter_turns`, and stores the result in
/// `layout` as a `StairPin`.
pub fn rotate_stairwell(layout: &mut Layout, level: &Level, base: CellLocation, quarter_turns: usize) {
    let pin = get_or_insert_pin(layout, level, base);
    pin.ascent_direction =
        Some(pin.ascent_direction.unwrap_or(Direction::North).rotate_clockwise(quarter_turns));
}

/// Labels each stairwell with its destination storey. The map texture draws its floor and treads.
pub(super) fn paint_stairwell_labels(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    for stairwell in state.map.level.iter_stairwells_on(state.storey) {
        let screen_rect = project_bounds(viewport, stairwell);
        let text = match stairwell.storey == state.storey {
            true => format!("Up to {}", stairwell.storey + 2),
            false => format!("Down to {}", stairwell.storey + 1),
        };
        // Place the label on the side opposite the entrance, so that it does not cover the entrance.
        let [entry_direction, exit_direction] = stairwell.get_end_directions();
        let label_direction =
            if stairwell.storey == state.storey { entry_direction } else { exit_direction.opposite() };
        paint_label(painter, text, 11.0, |size| {
            let offset = to_vec2(label_direction) * ((screen_rect.size() + size) / 2.0 + vec2(7.0, 4.0));
            Rect::from_center_size(screen_rect.center() + offset, size)
        });
    }
}
