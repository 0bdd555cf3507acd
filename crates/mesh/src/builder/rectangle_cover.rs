//! Greedy meshing: merges tiles into few rectangles, for water and for the exterior ground.

use std::collections::HashMap;

use glam::IVec2;

/// Returns rectangles that cover the area between the centers of tiles `min` and `max`, each as its two
/// corner tiles and its value.
///
/// `get_value` returns the value of the square between four tile centers, identified by its minimum tile, or
/// `None` to leave it uncovered. The rectangles end at tile centers, so they overlap the adjacent walls at
/// any displacement.
pub(crate) fn cover_with_rectangles<T: Copy + PartialEq>(
    [min, max]: [IVec2; 2],
    get_value: impl Fn(IVec2) -> Option<T>,
) -> Vec<([IVec2; 2], T)> {
    let mut rectangles: Vec<([IVec2; 2], T)> = Vec::new();
    // Maps a left and right edge to the index of the most recent rectangle that has them.
    let mut index_by_span = HashMap::new();
    for y in min.y..max.y {
        let row: Vec<_> = (min.x..max.x).map(|x| get_value(IVec2::new(x, y))).collect();
        let mut right = min.x;
        for run in row.chunk_by(|a, b| a == b) {
            let left = right;
            right += run.len() as i32;
            let Some(value) = run[0] else { continue };
            match index_by_span.get(&[left, right]).map(|&index: &usize| &mut rectangles[index]) {
                Some(([_, end], rectangle_value)) if end.y == y && *rectangle_value == value => end.y += 1,
                _ => {
                    index_by_span.insert([left, right], rectangles.len());
                    rectangles.push(([IVec2::new(left, y), IVec2::new(right, y + 1)], value));
                }
            }
        }
    }
    rectangles
}

/// Returns the four tiles at the corners of `square`, which is identified by its minimum tile.
pub(crate) fn get_corner_tiles(square: IVec2) -> [IVec2; 4] {
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| square + offset)
}
