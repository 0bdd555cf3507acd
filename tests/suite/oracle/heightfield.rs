//! Computes the positions that an upright cylinder can walk to on a triangle mesh, by a flood fill over a
//! voxel heightfield.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// The side length of a heightfield column, in meters.
const COLUMN_SIZE: f32 = 0.125;
/// The maximum step height between adjacent columns, in meters.
const MAX_STEP_HEIGHT: f32 = 0.3;
/// The minimum Y of a walkable unit normal, equal to a slope of about 50 degrees.
const MIN_WALKABLE_NORMAL_Y: f32 = 0.64;
/// The maximum horizontal (`x`) and vertical (`y`) distances at which a point counts as reached, in meters.
const ARRIVAL_DISTANCE: Vec2 = Vec2::new(0.2, 0.7);

/// An upright collision cylinder, with dimensions in meters.
#[derive(Clone, Copy)]
pub struct Agent {
    pub radius: f32,
    pub height: f32,
}

impl Agent {
    /// A player-sized agent. Because of voxelization error, it can require a 1.2 m wide gap, and 0.5 m of
    /// extra headroom on stairs.
    pub const PLAYER: Self = Self { radius: 0.45, height: 1.6 };
    /// An agent that fits through any 0.5 m gap.
    pub const THIN: Self = Self { radius: 0.13, height: 1.0 };
}

/// A 2D grid of columns, each with the Y spans that triangles occupy.
#[derive(Clone)]
pub struct Heightfield {
    first_column: IVec2,
    size: IVec2,
    spans: Vec<Vec<Span>>,
}

#[derive(Clone, Copy)]
struct Span {
    bottom: f32,
    top: f32,
    /// Whether the slope of the top surface is within the walkable limit.
    is_walkable: bool,
}

/// The result of a flood fill.
pub struct ReachableArea {
    /// The agent's foot position in each reachable column.
    pub positions: Vec<Vec3>,
    /// A position at which the agent falls out of the level, or `None` if there is none.
    pub fall_position: Option<Vec3>,
}

fn position_to_column(position: Vec2) -> IVec2 {
    (position / COLUMN_SIZE).floor().as_ivec2()
}

/// Clips `polygon` to the half-space where `signed_distance` is non-negative (Sutherland-Hodgman).
fn clip_polygon(polygon: &[Vec3], signed_distance: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut clipped = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [from_distance, to_distance] = [from, to].map(&signed_distance);
        clipped.extend((from_distance >= 0.0).then_some(from));
        if (from_distance >= 0.0) != (to_distance >= 0.0) {
            clipped.push(from.lerp(to, from_distance / (from_distance - to_distance)));
        }
    }
    clipped
}

/// Splits `polygon` at each multiple of `COLUMN_SIZE` along `axis` (0 for X, 2 for Z). Returns each slice
/// with its column coordinate on that axis.
fn slice_polygon(polygon: &[Vec3], axis: usize) -> impl Iterator<Item = (i32, Vec<Vec3>)> {
    let iter_coordinates = || polygon.iter().map(|corner| (corner[axis] / COLUMN_SIZE).floor() as i32);
    let slices = (iter_coordinates().min().unwrap()..=iter_coordinates().max().unwrap()).map(move |index| {
        let start = index as f32 * COLUMN_SIZE;
        let after_start = clip_polygon(polygon, |corner| corner[axis] - start);
        (index, clip_polygon(&after_start, |corner| start + COLUMN_SIZE - corner[axis]))
    });
    slices.filter(|(_, slice)| !slice.is_empty())
}

impl Heightfield {
    /// Rasterizes `triangles` into a heightfield that covers their bounds plus a 16-column margin.
    pub fn new(triangles: &[[Vec3; 3]]) -> Self {
        let iter_columns = || triangles.as_flattened().iter().map(|corner| position_to_column(corner.xz()));
        let first_column = iter_columns().fold(IVec2::MAX, IVec2::min) - 16;
        let size = iter_columns().fold(IVec2::MIN, IVec2::max) + 16 - first_column;
        let mut heightfield =
            Self { first_column, size, spans: vec![Vec::new(); size.element_product() as usize] };
        heightfield.add_triangles(triangles.iter().copied());
        heightfield
    }

    fn get_column_index(&self, column: IVec2) -> usize {
        let offset = column - self.first_column;
        (offset.y * self.size.x + offset.x) as usize
    }

    pub fn add_triangles(&mut self, triangles: impl Iterator<Item = [Vec3; 3]>) {
        for triangle @ [a, b, c] in triangles {
            let is_walkable = (b - a).cross(c - a).normalize_or_zero().y > MIN_WALKABLE_NORMAL_Y;
            for (z, row) in slice_polygon(&triangle, 2) {
                for (x, polygon) in slice_polygon(&row, 0) {
                    let iter_heights = || polygon.iter().map(|corner| corner.y);
                    let (bottom, top) =
                        (iter_heights().fold(f32::MAX, f32::min), iter_heights().fold(f32::MIN, f32::max));
                    self.add_span(IVec2::new(x, z), Span { bottom, top, is_walkable });
                }
            }
        }
    }

    fn add_span(&mut self, column: IVec2, mut span: Span) {
        let index = self.get_column_index(column);
        let spans = &mut self.spans[index];
        while let Some(overlap_index) =
            spans.iter().position(|other| other.bottom <= span.top && span.bottom <= other.top)
        {
            let other = spans.swap_remove(overlap_index);
            let top = span.top.max(other.top);
            let is_walkable =
                [span, other].iter().any(|part| part.is_walkable && part.top > top - COLUMN_SIZE);
            span = Span { bottom: span.bottom.min(other.bottom), top, is_walkable };
        }
        spans.push(span);
    }

    /// Flood-fills the positions that `agent` can reach from `start`. The agent can step up by at most
    /// `MAX_STEP_HEIGHT` and fall any distance.
    pub fn flood_fill(&self, start: Vec3, agent: Agent) -> ReachableArea {
        let radius_in_columns = (agent.radius / COLUMN_SIZE) as i32;
        let square_offsets = (-radius_in_columns..=radius_in_columns)
            .flat_map(|z| (-radius_in_columns..=radius_in_columns).map(move |x| IVec2::new(x, z)));
        let footprint_offsets: Vec<_> =
            square_offsets.filter(|offset| offset.as_vec2().length() * COLUMN_SIZE <= agent.radius).collect();

        let mut reachable = ReachableArea { positions: Vec::new(), fall_position: None };
        let (mut visited, mut pending) =
            (HashSet::new(), vec![(position_to_column(start.xz()), start.y + MAX_STEP_HEIGHT)]);
        while let Some((column, previous_y)) = pending.pop() {
            let iter_spans = || {
                footprint_offsets
                    .iter()
                    .flat_map(|&offset| &self.spans[self.get_column_index(column + offset)])
            };
            // The agent steps up only onto walkable spans, but descends onto any span.
            let is_support =
                |span: &&Span| span.top <= previous_y + if span.is_walkable { MAX_STEP_HEIGHT } else { 0.0 };
            let support_y = iter_spans().filter(is_support).map(|span| span.top).reduce(f32::max);
            let y = support_y.unwrap_or(previous_y);
            // On a slope, the agent's circular footprint is supported at its uphill edge, so `y` is above the
            // floor at its center.
            let floor_heights =
                self.spans[self.get_column_index(column)].iter().filter(is_support).map(|span| span.top);
            let head_y = floor_heights.fold(y.max(previous_y) - agent.radius, f32::max) + agent.height;
            if iter_spans().any(|span| span.top > y.min(previous_y) + MAX_STEP_HEIGHT && span.bottom < head_y)
            {
                continue;
            }
            let center = (column.as_vec2() + 0.5) * COLUMN_SIZE;
            let position = Vec3::new(center.x, y, center.y);
            if iter_spans().all(|span| span.bottom >= head_y) {
                reachable.fall_position = Some(position);
            } else if support_y.is_some() && visited.insert((column, y.floor() as i32)) {
                reachable.positions.push(position);
                pending
                    .extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| (column + step, y)));
            }
        }
        reachable
    }
}

impl ReachableArea {
    pub fn contains(&self, point: Vec3) -> bool {
        self.positions.iter().any(|position| {
            position.xz().distance(point.xz()) < ARRIVAL_DISTANCE.x
                && (position.y - point.y).abs() < ARRIVAL_DISTANCE.y
        })
    }
}
