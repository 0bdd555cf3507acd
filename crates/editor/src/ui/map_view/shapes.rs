//! Rasterizes the shapes of the painting tools into signed cell coordinates, which may be outside the grid.

use anahori::level::Grid;
use anahori::{CellLocation, CellPos, Direction, Layout};
use glam::IVec2;

pub(super) fn to_coords(cell: CellPos) -> IVec2 {
    IVec2::new(cell.x as i32, cell.y as i32)
}

/// Converts `coords` with no bounds check. A negative coordinate wraps to a position outside the grid.
pub(super) fn to_cell_pos(coords: IVec2) -> CellPos {
    CellPos::new(coords.x as u32, coords.y as u32)
}

/// Returns the cells of the rectangle with opposite corners `a` and `b`, inclusive, in row-major order.
pub(super) fn rasterize_rectangle(a: IVec2, b: IVec2) -> impl Iterator<Item = IVec2> {
    let (min, max) = (a.min(b), a.max(b));
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// Returns whether `coords` is inside the ellipse inscribed in the rectangle from `a` to `b`.
pub(super) fn is_in_ellipse(a: IVec2, b: IVec2, coords: IVec2) -> bool {
    ((2 * coords - a - b).as_dvec2() / ((a - b).abs() + 1).as_dvec2()).length_squared() <= 1.0
}

/// Returns the cells of a round brush of `diameter` cells at `center`.
pub(super) fn rasterize_disk(center: IVec2, diameter: i32) -> impl Iterator<Item = IVec2> {
    let (min, max) = (center - (diameter - 1) / 2, center + diameter / 2);
    rasterize_rectangle(min, max).filter(move |&coords| is_in_ellipse(min, max, coords))
}

/// Returns the cells of a 4-connected line from `start` to `end`, so that a painted passage is walkable.
pub(super) fn rasterize_line(start: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    let (length, sign) = ((end - start).abs().as_i64vec2(), (end - start).signum());
    std::iter::successors(Some(start), move |&coords| {
        let progress = (coords - start).abs().as_i64vec2();
        let should_step_x = (1 + 2 * progress.x) * length.y < (1 + 2 * progress.y) * length.x;
        (coords != end).then(|| coords + sign * if should_step_x { IVec2::X } else { IVec2::Y })
    })
}

/// Returns the connected component of floor, wall or void cells that contains `start_cell`, by BFS flood
/// fill. On floor, it does not cross thin walls.
pub(super) fn flood_fill(grid: &Grid, grid_size: IVec2, start_cell: CellPos) -> Vec<IVec2> {
    let classify_cell = |cell: CellPos| (grid.is_floor_cell(cell), grid.is_inside(cell));
    let to_index = |coords: IVec2| (coords.y * grid_size.x + coords.x) as usize;
    let (mut queue, mut queue_index) = (vec![to_coords(start_cell)], 0);
    let mut visited = vec![false; grid_size.element_product() as usize];
    visited[to_index(queue[0])] = true;
    while let Some(&coords) = queue.get(queue_index) {
        for direction in Direction::ALL {
            let neighbor = coords + IVec2::from(direction.to_offset());
            let is_same_kind = neighbor.min_element() >= 0
                && neighbor.cmplt(grid_size).all()
                && classify_cell(to_cell_pos(neighbor)) == classify_cell(start_cell);
            if is_same_kind
                && (!classify_cell(start_cell).0 || grid.can_walk(to_cell_pos(coords), direction))
                && !std::mem::replace(&mut visited[to_index(neighbor)], true)
            {
                queue.push(neighbor);
            }
        }
        queue_index += 1;
    }
    queue
}

/// Returns `position` and its mirrored or rotated counterparts under `symmetry`, on a grid of `size`. The
/// iterator is empty if `position` is outside the grid.
pub(super) fn list_symmetric_positions<P: anahori::level::GridPos>(
    symmetry: Option<anahori::config::Symmetry>,
    size: [usize; 2],
    position: P,
) -> impl Iterator<Item = P> + use<P> {
    let [x, y] = position.to_coordinates().map(|coordinate| coordinate as usize);
    let is_in_bounds = x < size[0] && y < size[1];
    let symmetric_positions =
        symmetry.filter(|_| is_in_bounds).map(|symmetry| symmetry.iter_images([x, y], size));
    is_in_bounds.then_some(position).into_iter().chain(
        symmetric_positions.into_iter().flatten().map(|[x, y]| P::from_coordinates([x as u32, y as u32])),
    )
}

/// Returns the cell at `coords` and its mirrored or rotated counterparts under the symmetry of `storey`. The
/// iterator is empty if `coords` is outside the grid.
pub(super) fn list_symmetric_locations(
    layout: &Layout,
    storey: u8,
    coords: IVec2,
) -> impl Iterator<Item = CellLocation> + use<> {
    let size = [layout.grid.width as usize, layout.grid.height as usize];
    list_symmetric_positions(layout.compute_storey_symmetry(storey), size, to_cell_pos(coords))
        .map(move |cell| CellLocation::new(storey, cell))
}
