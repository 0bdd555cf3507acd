//! Computes the wall columns of an organic storey from its settings.

use anahori_core::{Cancelled, Error};
use glam::Vec3A;
use rayon::prelude::*;

use super::boundaries::{Boundary, ChainCorner, Turn};
use super::cap_kind::CapKind;
use super::column::{ColumnVertices, MAX_VERTEX_ROWS, Outline, WallColumn};
use super::constraints::ConstraintPatterns;
use super::cross_section::CrossSection;
use super::displacement::Displacement;
use super::smoothing::{compute_tangent, get_neighbor_indices, smooth_outline};
use crate::builder::{MeshContext, QuantizedPoint};
use crate::settings::{MeshSettings, Profile};

/// The minimum column count of a parallel task. Below it, scheduling overhead exceeds the speedup.
const MIN_COLUMNS_PER_TASK: usize = 256;

/// The subdivision counts of one level of `mesh.detail`.
#[derive(Clone, Copy)]
pub(super) struct Subdivision {
    /// The number of columns per tile corner that an outline passes.
    pub columns_per_corner: usize,
    /// The number of quads from the bottom of a wall to its top.
    pub strip_count: usize,
    /// The number of lattice steps per tile. Floors, ceilings and wall tops have a vertex at every other
    /// lattice point.
    pub lattice_steps: i32,
}

impl Subdivision {
    pub fn from_settings(settings: &MeshSettings) -> Self {
        let (columns_per_corner, strip_count, lattice_steps) =
            [(2, 3, 1), (2, 5, 2), (4, 8, 4), (6, 12, 6)][settings.detail.clamp(1, 4) as usize - 1];
        Self { columns_per_corner, strip_count, lattice_steps }
    }
}

/// The parameters that determine the surfaces of one organic storey.
pub(super) struct OrganicShape<'a> {
    pub context: &'a MeshContext<'a>,
    pub subdivision: Subdivision,
    pub constraint_patterns: ConstraintPatterns,
    pub displacement: Displacement<'a>,
    /// The cross-section of walls that face the floor.
    pub inner_section: CrossSection,
    /// The cross-section of walls that face the void.
    pub outer_section: CrossSection,
    /// The surface at the top edge of walls that face the floor: `Ceiling` or `Top`.
    pub top_cap: CapKind,
}

impl<'a> OrganicShape<'a> {
    pub fn new(context: &'a MeshContext) -> Result<Self, Error> {
        let (settings, subdivision) = (&context.settings, Subdivision::from_settings(&context.settings));
        let (constraint_patterns, displacement) =
            (ConstraintPatterns::new(context, subdivision.columns_per_corner), Displacement::new(context)?);
        let create_section = |has_ceiling| {
            CrossSection::new(
                settings.profile,
                has_ceiling,
                subdivision.strip_count,
                constraint_patterns.usable_length,
                &displacement,
            )
        };
        Ok(Self {
            inner_section: create_section(settings.ceiling),
            outer_section: create_section(false),
            top_cap: if settings.ceiling { CapKind::Ceiling } else { CapKind::Top },
            context,
            subdivision,
            constraint_patterns,
            displacement,
        })
    }

    pub fn get_cross_section(&self, column: &WallColumn) -> &CrossSection {
        if column.is_inner { &self.inner_section } else { &self.outer_section }
    }

    /// Builds the wall outline of kind `boundary` through the tile corners in `corners`.
    pub fn build_outline(&self, boundary: Boundary, corners: &[ChainCorner]) -> Result<Outline, Cancelled> {
        let (frame, settings, progress) =
            (&self.context.frame, &self.context.settings, self.context.progress);
        let is_loop = corners[0].turn != Turn::End;
        let mut constraints = self.constraint_patterns.place_along_chain(frame, boundary, corners);
        self.flatten_entrances(&mut constraints);
        let base_distances = if settings.profile == Profile::Clipped {
            constraints
                .iter()
                .map(|constraint| {
                    constraint.grid_distance.clamp(constraint.min_distance, constraint.max_distance)
                })
                .collect()
        } else {
            // The smoothing radius grows as the square root of the iteration count, so this gives about the
            // same smoothness at every detail level.
            let iteration_count =
                (settings.smoothness * 4.0 * self.subdivision.columns_per_corner.pow(2) as f64).round()
                    as usize;
            smooth_outline(
                &constraints,
                is_loop,
                self.constraint_patterns.usable_length,
                iteration_count,
                progress,
            )?
        };

        let (column_count, row_count) =
            (constraints.len() + usize::from(is_loop), self.subdivision.strip_count + 1);
        let mut distances = vec![0.0; column_count * row_count];
        let build_column = |(index, distances): (usize, &mut [f32])| {
            let index = if index == constraints.len() { 0 } else { index };
            let [previous, next] = get_neighbor_indices(index, constraints.len(), is_loop)
                .map(|index| constraints[index].get_position(base_distances[index]));
            let (constraint, is_inner) = (constraints[index], boundary == Boundary::Inner);
            let mut column = WallColumn {
                constraint,
                base_distance: base_distances[index],
                tangent: compute_tangent(previous, next),
                is_inner,
                ..WallColumn::DEFAULT
            };
            // After cancellation the remaining columns skip the noise, and the check below returns the error.
            if progress.check_cancelled().is_ok() {
                self.get_cross_section(&column).compute_vertex_distances(
                    &column,
                    &self.displacement,
                    distances,
                );
            }
            column.mean_distance = distances.iter().sum::<f32>() / row_count as f32;
            [column.bottom, column.top] = [distances[0], distances[row_count - 1]]
                .map(|distance| frame.quantize_position(constraint.get_position(distance)));
            column
        };
        let mut columns: Vec<_> = distances
            .par_chunks_mut(row_count)
            .enumerate()
            .with_min_len(MIN_COLUMNS_PER_TASK)
            .map(build_column)
            .collect();
        progress.check_cancelled()?;

        for index in 1..column_count {
            let [previous, current] = [index - 1, index]
                .map(|index| columns[index].constraint.get_position(columns[index].mean_distance));
            columns[index].arc_length = columns[index - 1].arc_length + previous.distance(current);
        }
        Ok(Outline { boundary, columns, vertex_distances: distances })
    }

    /// Returns the vertices of `column`, given each wall row's distance along the constraint in `distances`.
    pub fn compute_column_vertices(&self, column: &WallColumn, distances: &[f32]) -> ColumnVertices {
        let (frame, section, strip_count) =
            (&self.context.frame, self.get_cross_section(column), self.subdivision.strip_count);
        let mut vertices = ColumnVertices {
            positions: [Vec3A::ZERO; MAX_VERTEX_ROWS],
            ground_heights: [0.0; MAX_VERTEX_ROWS],
        };
        let mut set_vertex = |row: usize, point: QuantizedPoint, ground_height: f32, height: f32| {
            let world_xz = frame.point_to_world(point);
            (vertices.positions[row], vertices.ground_heights[row]) =
                (Vec3A::new(world_xz.x, height, world_xz.y), ground_height);
        };
        let get_ground_height =
            |point: QuantizedPoint| self.context.sample_ground_height(frame.point_to_map(point));
        let mut set_cap_vertices = |point: QuantizedPoint, caps: [(usize, CapKind); 2]| {
            let (ground_height, position) = (get_ground_height(point), frame.point_to_map(point));
            let heights = caps
                .map(|(_, cap)| self.displacement.compute_height_with_ground(ground_height, cap, position));
            caps.into_iter()
                .zip(heights)
                .for_each(|((row, _), height)| set_vertex(row, point, ground_height, height));
            heights[0] - ground_height
        };
        let bottom_height = set_cap_vertices(column.bottom, [(1, CapKind::Floor), (0, CapKind::Underside)]);
        let top_height =
            set_cap_vertices(column.top, [(strip_count + 1, self.top_cap), (strip_count + 2, CapKind::Roof)]);

        // Each vertex keeps its height above the ground under it, so a slope only shears the wall.
        for row in 1..strip_count {
            let point = frame.quantize_position(column.constraint.get_position(distances[row]));
            let ground_height = get_ground_height(point);
            set_vertex(
                row + 1,
                point,
                ground_height,
                ground_height + bottom_height + (top_height - bottom_height) * section.height_fractions[row],
            );
        }
        vertices
    }
}
