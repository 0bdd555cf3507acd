//! Joins the wall outlines in a chunk with the chunk's border, to form closed polygons for triangulation.

use std::collections::HashMap;

use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::i_shape::flat::buffer::FlatContoursBuffer;

use crate::builder::{Chunk, QuantizedPoint};

pub(super) type Contours = FlatContoursBuffer<i32>;
pub(super) type ContourPath = Vec<IntPoint<i32>>;

pub(super) fn to_int_point(point: QuantizedPoint) -> IntPoint<i32> {
    IntPoint::new(point.x, point.y)
}

pub(super) fn from_int_point(point: &IntPoint<i32>) -> QuantizedPoint {
    QuantizedPoint::new(point.x, point.y)
}

/// Returns the clockwise distance of `point` along the border of `chunk` from its top left corner, in quanta.
fn compute_border_distance(chunk: &Chunk, point: QuantizedPoint) -> i32 {
    let (size, offset) = (chunk.bounds[1] - chunk.bounds[0], point - chunk.bounds[0]);
    if offset.y == 0 || offset.x == size.x {
        offset.x + offset.y
    } else {
        2 * (size.x + size.y) - offset.x - offset.y
    }
}

/// Returns `points` and the corners of `chunk` in clockwise order. All `points` must be on the chunk's
/// border.
pub(super) fn sort_border_points(chunk: &Chunk, mut points: Vec<QuantizedPoint>) -> Vec<QuantizedPoint> {
    let [min, max] = chunk.bounds;
    points.extend([min, min.with_x(max.x), max, max.with_x(min.x)]);
    points.sort_unstable_by_key(|&point| compute_border_distance(chunk, point));
    points.dedup();
    points
}

/// Links `open_paths` into loops and appends them to `contours`. Each path must have the filled region on its
/// right. A path that ends on the border of `chunk` continues clockwise through `border_points` to the next
/// path. If no path meets the border and `covers_corner` is true, the whole border is appended as a loop.
pub(super) fn close_paths(
    mut open_paths: Vec<ContourPath>,
    chunk: &Chunk,
    border_points: &[QuantizedPoint],
    covers_corner: bool,
    contours: &mut Contours,
) {
    let get_border_distance = |point: QuantizedPoint| compute_border_distance(chunk, point);
    let path_by_start: HashMap<_, _> =
        open_paths.iter().enumerate().map(|(index, path)| (from_int_point(&path[0]), index)).collect();
    let mut entries: Vec<_> = path_by_start
        .iter()
        .filter(|(start, _)| chunk.is_on_border(**start))
        .map(|(start, index)| (get_border_distance(*start), *index))
        .collect();
    entries.sort_unstable();
    if entries.is_empty() && covers_corner {
        contours.add_contour(&border_points.iter().copied().map(to_int_point).collect::<ContourPath>());
    }

    for first_path in 0..open_paths.len() {
        let (mut contour, mut next_path) = (ContourPath::new(), first_path);
        // Appending a path empties it, so the loop ends on returning to the first path.
        while let Some(end) = open_paths[next_path].last().map(from_int_point) {
            contour.append(&mut open_paths[next_path]);
            if !chunk.is_on_border(end) {
                contour.pop();
                next_path = path_by_start[&end];
                continue;
            }
            let exit_distance = get_border_distance(end);
            let (entry_distance, path_index) = entries[entries
                .partition_point(|&(entry_distance, _)| entry_distance < exit_distance)
                % entries.len()];
            let [start_index, end_index] = [exit_distance, entry_distance]
                .map(|limit| border_points.partition_point(|&point| get_border_distance(point) < limit));
            let border_ranges = if entry_distance > exit_distance {
                [&border_points[start_index..end_index], &[]]
            } else {
                [&border_points[start_index..], &border_points[..end_index]]
            };
            contour.extend(border_ranges.into_iter().flatten().copied().map(to_int_point));
            next_path = path_index;
        }
        if !contour.is_empty() {
            contours.add_contour(&contour);
        }
    }
}
