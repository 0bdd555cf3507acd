//! Finds the connectors of a room: the positions where a corridor can leave it at a right angle.

use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, ConnectedComponents, Grid, TileFlags};

/// The maximum number of cells by which a curved wall may protrude across a corridor's width.
const MAX_PROTRUSION: i32 = 2;
/// Connector penalties, in the cost units of `CorridorSearch`, where advancing one cell through rock costs 3.
const CORNER_COST: u32 = 40;
const PROTRUSION_COST: u32 = 6;
const SOCKET_OFFSET_COST: u32 = 8;

/// A candidate opening in a room's wall. Each of its strips is a corridor cross-section: a line of cells
/// across the corridor's width.
#[derive(Clone, Copy)]
pub(super) struct Connector {
    /// The last corridor cross-section that is entirely inside the room.
    pub inner_strip: Rect,
    /// The first corridor cross-section that is entirely outside the room and has no room cell adjacent to
    /// either end.
    pub outer_strip: Rect,
    pub outward_direction: Direction,
    pub cost: u32,
}

/// Returns a corridor cross-section: a line of `width` cells, perpendicular to `heading`, whose top left cell
/// is `corner`.
pub(super) fn create_strip(corner: [i32; 2], width: i32, heading: Direction) -> Rect {
    Rect::from_min_size(corner, if heading.axis() == 0 { [1, width] } else { [width, 1] })
}

/// Returns `strip` extended by one cell at each end, perpendicular to `heading`.
pub(super) fn extend_strip(strip: Rect, heading: Direction) -> Rect {
    let [dx, dy] = heading.to_offset();
    strip.expand([dy.abs(), dx.abs()])
}

/// A grid with its rooms labeled, for the obstacle queries of corridors.
pub(super) struct RoomGrid<'a> {
    pub grid: &'a Grid,
    pub rooms: &'a ConnectedComponents,
}

impl RoomGrid<'_> {
    pub fn overlaps_room(&self, rect: Rect) -> bool {
        rect.iter_cells(self.grid).any(|cell| self.rooms.get_label_at(cell) != 0)
    }

    pub fn can_carve(&self, rect: Rect) -> bool {
        self.is_rect_unobstructed(rect, |cell| self.grid.has_flags(cell, TileFlags::SOLID))
    }

    fn is_rect_unobstructed(&self, rect: Rect, is_obstacle: impl Fn(CellIndex) -> bool) -> bool {
        let grid = self.grid;
        let has_painted_wall = |cell| {
            grid.is_thin()
                && Direction::ALL.into_iter().any(|direction| {
                    grid.has_flags(grid.get_adjacent_tile(cell, direction), TileFlags::PAINTED_WALL)
                })
        };
        Rect::from_grid(grid).contains(rect)
            && !rect.iter_cells(grid).any(|cell| is_obstacle(cell) || has_painted_wall(cell))
    }

    fn is_inside_room(&self, room: u32, rect: Rect) -> bool {
        Rect::from_grid(self.grid).contains(rect)
            && rect.iter_cells(self.grid).all(|cell| self.rooms.get_label_at(cell) == room)
    }

    /// Returns the candidate wall openings of `room` for a corridor of `width` cells. If `door_sockets`
    /// (pairs of a floor cell and an outward direction) is not empty, every opening contains a socket.
    ///
    /// With `is_tidy`, connectors at corners are returned only if the room has no others.
    pub fn list_connectors(
        &self,
        room: u32,
        width: i32,
        is_tidy: bool,
        door_sockets: &[(Rect, Direction)],
    ) -> Vec<Connector> {
        let cells = self.rooms.get_cells(room);
        let doubled_center = Rect::from_cells(self.grid, cells).doubled_center();
        let (mut wall_connectors, mut corner_connectors) = (Vec::new(), Vec::new());
        for (&cell, outward) in
            cells.iter().flat_map(|cell| Direction::ALL.map(|direction| (cell, direction)))
        {
            let cross_axis = outward.to_positive_perpendicular().axis();
            let inner_strip = create_strip(Rect::from_index(self.grid, cell).min, width, outward);
            let Some(mut connector) =
                self.create_connector(room, inner_strip, outward, !door_sockets.is_empty())
            else {
                continue;
            };

            let measure_offset = |reference: [i32; 2]| {
                inner_strip.doubled_center()[cross_axis].abs_diff(reference[cross_axis])
            };
            let covered_sockets = door_sockets
                .iter()
                .filter(|&&(socket, direction)| direction == outward && inner_strip.contains(socket));
            connector.cost += match covered_sockets.map(|&(socket, _)| socket).reduce(Rect::union) {
                Some(socket_bounds) => {
                    SOCKET_OFFSET_COST
                        * (measure_offset(socket_bounds.doubled_center())
                            + socket_bounds.size()[cross_axis].abs_diff(width))
                }
                None if door_sockets.is_empty() => measure_offset(doubled_center),
                None => continue,
            };
            if !door_sockets.is_empty() || self.is_inside_room(room, extend_strip(inner_strip, outward)) {
                wall_connectors.push(connector);
            } else {
                corner_connectors.push(Connector { cost: connector.cost + CORNER_COST, ..connector });
            }
        }
        if !is_tidy || wall_connectors.is_empty() {
            wall_connectors.append(&mut corner_connectors);
        }
        wall_connectors
    }

    /// Returns the wall opening that leads `outward` from `inner_strip`, a corridor cross-section. Returns
    /// `None` if `inner_strip` is not at the edge of `room`, or if the opening is obstructed.
    ///
    /// If `is_door_socket`, the corridor may overlap room walls. Those are not carved, so the corridor
    /// narrows there.
    fn create_connector(
        &self,
        room: u32,
        inner_strip: Rect,
        outward: Direction,
        is_door_socket: bool,
    ) -> Option<Connector> {
        if self.is_inside_room(room, inner_strip.translate(outward, 1))
            || !self.is_inside_room(room, inner_strip)
        {
            return None;
        }
        let is_obstacle = |cell| {
            self.grid.has_flags(cell, TileFlags::SOLID) && !(is_door_socket && self.grid.is_room_wall(cell))
        };
        for protrusion in 0..=MAX_PROTRUSION {
            let strip = inner_strip.translate(outward, protrusion + 1);
            let end_cells =
                outward.to_perpendiculars().map(|side| extend_strip(strip, outward).get_inner_edge(side));
            let is_another_room = |cell| ![0, room].contains(&self.rooms.get_label_at(cell));
            if end_cells.iter().any(|&end_cell| self.overlaps_room(end_cell))
                || !self.is_rect_unobstructed(strip, |cell| is_obstacle(cell) || is_another_room(cell))
            {
                return None;
            }
            if !self.overlaps_room(strip) {
                return Some(Connector {
                    inner_strip,
                    outer_strip: strip,
                    outward_direction: outward,
                    cost: PROTRUSION_COST * protrusion as u32,
                });
            }
        }
        None
    }
}
