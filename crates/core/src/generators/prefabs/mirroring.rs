//! Updates the placed prefabs after a mirror step.

use crate::config::Symmetry;
use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, Grid, PrefabInstance};

/// Returns the `instances` in the part of `grid` that `symmetry` copies from, plus their mirrored copies.
pub(crate) fn mirror_instances(
    instances: &[PrefabInstance],
    grid: &Grid,
    symmetry: Symmetry,
) -> Vec<PrefabInstance> {
    let is_copied = |cell: CellIndex| {
        symmetry.iter_symmetric_cells(grid, cell).all(|mirrored_cell| cell <= mirrored_cell)
    };
    let mut mirrored_instances = Vec::new();
    for instance in instances.iter().filter(|instance| is_copied(instance.floor_cell)) {
        let mut instance = instance.clone();
        instance.marker_letters.retain(|&(cell, _)| is_copied(cell));
        let mirrored_copies = (0..symmetry.iter_symmetric_cells(grid, instance.floor_cell).count())
            .map(|copy_index| reflect_instance(&instance, grid, symmetry, copy_index));
        mirrored_instances.extend(mirrored_copies);
        mirrored_instances.push(instance);
    }
    mirrored_instances
}

fn reflect_instance(
    instance: &PrefabInstance,
    grid: &Grid,
    symmetry: Symmetry,
    copy_index: usize,
) -> PrefabInstance {
    let reflect_cell =
        |cell: CellIndex| symmetry.iter_symmetric_cells(grid, cell).nth(copy_index).unwrap_or(cell);
    let corners = instance.bounds.to_corners().map(|corner| reflect_cell(grid.cell_to_index(corner)));
    let flips = [0, 1].map(|axis| {
        grid.get_position(corners[0]).to_array()[axis] > grid.get_position(corners[1]).to_array()[axis]
    });
    instance.transform(Rect::from_cells(grid, &corners), reflect_cell, |direction| {
        flip_direction(direction, flips)
    })
}

/// Returns `direction` reflected along each axis for which `flips` is `true`.
pub(super) fn flip_direction(direction: Direction, flips: [bool; 2]) -> Direction {
    if flips[direction.axis()] { direction.opposite() } else { direction }
}
