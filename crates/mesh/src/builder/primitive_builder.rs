use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::scene::{Geometry, Indices, Primitive, Surface, Vertex};

/// The number of texture repeats after which a wall's UVs wrap to 0. This keeps their error under one texel
/// in engines that store UVs in 16 bits.
const REPEATS_PER_PERIOD: f64 = 16.0;

/// The visibility of a surface, which determines its lightmap texel density.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Exposure {
    /// Visible from inside the level.
    Interior,
    /// Visible only from above or outside.
    Exterior,
    /// On the underside, or covered by other geometry.
    Hidden,
}

impl Exposure {
    /// Returns the relative texel density. It is never 0, so that no chart is empty.
    fn get_texel_density(self) -> f32 {
        match self {
            Self::Interior => 1.0,
            Self::Exterior => 0.5,
            Self::Hidden => 0.125,
        }
    }
}

/// A contiguous range of vertices that is packed into the lightmap as one island.
pub(crate) struct Chart {
    /// The exclusive end of the chart's vertex range.
    pub vertex_end: u32,
    /// The minimum and maximum of the chart-local coordinates, in meters.
    pub bounds: [Vec2; 2],
    /// The texel density, as a fraction of that of interior surfaces.
    pub density: f32,
}

/// Accumulates the triangles of one surface of one chunk, in reusable buffers.
pub(crate) struct PrimitiveBuilder {
    pub surface: Surface,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Each vertex's chart-local coordinates in meters, which packing replaces with lightmap UVs.
    pub lightmap_uvs: Vec<Vec2>,
    pub charts: Vec<Chart>,
    has_lightmap: bool,
    /// The texture repeats per meter, along U and V.
    pub repeats_per_meter: Vec2,
    /// The length of `REPEATS_PER_PERIOD` texture repeats along U, in meters.
    uv_period: f64,
}

/// A vertex whose texture coordinates are still in meters.
#[derive(Clone, Copy)]
pub(crate) struct VertexInput {
    pub position: Vec3,
    pub normal: Vec3,
    /// The texture coordinates in meters, with U to the right and V down.
    pub texture_coords: Vec2,
    /// The chart-local lightmap coordinates in meters. Triangles must not overlap in them.
    pub chart_coords: Vec2,
}

impl VertexInput {
    #[inline]
    fn to_vertex(self, repeats_per_meter: Vec2) -> Vertex {
        Vertex { position: self.position, normal: self.normal, uv: self.texture_coords * repeats_per_meter }
    }

    /// Creates a vertex that uses `texture_coords` for the lightmap too.
    #[inline]
    pub fn new(position: Vec3, normal: Vec3, texture_coords: Vec2) -> Self {
        Self { position, normal, texture_coords, chart_coords: texture_coords }
    }
}

impl PrimitiveBuilder {
    pub fn new(surface: Surface, texture_size: Vec2, has_lightmap: bool) -> Self {
        let (vertices, indices, lightmap_uvs, charts) = Default::default();
        Self {
            surface,
            vertices,
            indices,
            lightmap_uvs,
            charts,
            has_lightmap,
            repeats_per_meter: texture_size.recip(),
            uv_period: REPEATS_PER_PERIOD * f64::from(texture_size.x),
        }
    }

    /// Rounds `distance`, in meters, toward 0 to a multiple of `uv_period`.
    ///
    /// One wall of a large maze can be thousands of kilometers long. Subtracting the result keeps its UVs
    /// precise without shifting the texture.
    #[inline]
    pub fn truncate_to_period(&self, distance: f64) -> f64 {
        f64::from((distance / self.uv_period) as i32) * self.uv_period
    }

    /// Returns `distance` modulo `uv_period`, in meters, which does not shift the texture. A value below
    /// `uv_period` is returned unchanged.
    #[inline]
    pub fn wrap_to_period(&self, distance: f32) -> f32 {
        if distance < self.uv_period as f32 {
            distance
        } else {
            distance - self.truncate_to_period(distance.into()) as f32
        }
    }

    /// Rounds `texture_coords` to whole texture repeats. Subtracting the result keeps UVs small far from the
    /// origin, without shifting the texture.
    #[inline]
    pub fn round_to_repeat(&self, texture_coords: Vec2) -> Vec2 {
        (texture_coords * self.repeats_per_meter).round() / self.repeats_per_meter
    }

    /// Appends `inputs` as one chart, and returns the index of its first vertex.
    #[inline(always)]
    pub fn add_chart(&mut self, exposure: Exposure, inputs: impl Iterator<Item = VertexInput>) -> u32 {
        let (first_vertex, repeats_per_meter) = (self.vertices.len(), self.repeats_per_meter);
        let create_vertex = |input: VertexInput| input.to_vertex(repeats_per_meter);
        if self.has_lightmap {
            self.vertices.extend(
                inputs.inspect(|input| self.lightmap_uvs.push(input.chart_coords)).map(create_vertex),
            );
            self.finish_chart(compute_bounds_2d(&self.lightmap_uvs[first_vertex..]), exposure);
        } else {
            self.vertices.extend(inputs.map(create_vertex));
        }
        first_vertex as u32
    }

    #[inline]
    fn finish_chart(&mut self, bounds: [Vec2; 2], exposure: Exposure) {
        self.charts.push(Chart {
            vertex_end: self.lightmap_uvs.len() as u32,
            bounds,
            density: exposure.get_texel_density(),
        });
    }

    /// Appends a planar quad. `corners` are its bottom left, top left, bottom right and top right, from the
    /// front.
    #[inline(always)]
    pub fn add_quad(&mut self, exposure: Exposure, corners: [VertexInput; 4]) {
        let (first_vertex, repeats_per_meter) = (self.vertices.len() as u32, self.repeats_per_meter);
        self.vertices.extend(corners.map(|corner| corner.to_vertex(repeats_per_meter)));
        self.indices.extend([0, 2, 3, 0, 3, 1].map(|corner| first_vertex + corner));
        if self.has_lightmap {
            let chart_coords = corners.map(|corner| corner.chart_coords);
            self.lightmap_uvs.extend(chart_coords);
            self.finish_chart(compute_bounds_2d(&chart_coords), exposure);
        }
    }

    /// Appends coplanar `triangles` as one chart, with a planar UV projection that matches floors and
    /// straight walls.
    pub fn add_flat_triangles(&mut self, exposure: Exposure, triangles: &[[Vec3; 3]]) {
        let [a, b, c] = triangles[0].map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a).normalize().as_vec3() + 0.0;
        let project_uv = create_planar_projection(normal);
        let texture_origin = self.round_to_repeat(project_uv(triangles[0][0]));
        let corners = triangles.as_flattened();
        let first_vertex = self.add_chart(
            exposure,
            corners
                .iter()
                .map(|&position| VertexInput::new(position, normal, project_uv(position) - texture_origin)),
        );
        self.indices.extend(first_vertex..first_vertex + corners.len() as u32);
    }

    /// Appends a planar quad, counterclockwise from the front, with the UVs of [`Self::add_flat_triangles`].
    pub fn add_flat_quad(&mut self, exposure: Exposure, [a, b, c, d]: [Vec3; 4]) {
        self.add_flat_triangles(exposure, &[[a, b, c], [a, c, d]]);
    }

    /// Appends a grid of quads as one chart. `inputs` lists columns from left to right, each of `row_count`
    /// vertices from bottom to top.
    pub fn add_quad_grid(
        &mut self,
        exposure: Exposure,
        row_count: usize,
        inputs: impl Iterator<Item = VertexInput>,
    ) {
        let (first_vertex, row_count) = (self.add_chart(exposure, inputs), row_count as u32);
        for column_start in (first_vertex..self.vertices.len() as u32 - row_count).step_by(row_count as usize)
        {
            for bottom_left in column_start..column_start + row_count - 1 {
                let [top_left, bottom_right, top_right] =
                    [bottom_left + 1, bottom_left + row_count, bottom_left + row_count + 1];
                let get_distance_squared = |a: u32, b: u32| {
                    self.vertices[a as usize].position.distance_squared(self.vertices[b as usize].position)
                };
                // The shorter diagonal approximates a nonplanar quad more closely.
                let triangles = if get_distance_squared(bottom_left, top_right)
                    <= get_distance_squared(top_left, bottom_right)
                {
                    [bottom_left, bottom_right, top_right, bottom_left, top_right, top_left]
                } else {
                    [bottom_left, bottom_right, top_left, bottom_right, top_right, top_left]
                };
                self.indices.extend_from_slice(&triangles);
            }
        }
    }

    /// Returns the accumulated triangles as a primitive, and clears the buffers.
    pub fn take_primitive(&mut self) -> Primitive {
        // Index 65,535 is reserved for primitive restart, so 16-bit indices allow at most 65,535 vertices.
        let indices = match u16::try_from(self.vertices.len()) {
            Ok(_) => Indices::U16(self.indices.iter().map(|&index| index as u16).collect()),
            Err(_) => Indices::U32(clone_or_take(&mut self.indices)),
        };
        let mut geometry = Geometry::new(clone_or_take(&mut self.vertices), indices);
        geometry.extra_uv_sets.extend(self.has_lightmap.then(|| clone_or_take(&mut self.lightmap_uvs)));
        self.vertices.clear();
        self.indices.clear();
        self.lightmap_uvs.clear();
        self.charts.clear();
        Primitive {
            geometry: Arc::new(geometry),
            material: self.surface.material(),
            surface: Some(self.surface),
        }
    }
}

#[inline]
fn compute_bounds_2d(chart_coords: &[Vec2]) -> [Vec2; 2] {
    chart_coords.iter().fold([Vec2::MAX, Vec2::MIN], |[min, max], &point| [min.min(point), max.max(point)])
}

/// Returns a copy of `buffer`, so that its allocation can be reused. A large buffer is moved instead, to
/// limit peak memory.
fn clone_or_take<T: Clone>(buffer: &mut Vec<T>) -> Vec<T> {
    const MAX_CLONED_BYTES: usize = 8 << 20;
    if size_of_val(&buffer[..]) < MAX_CLONED_BYTES { buffer.clone() } else { std::mem::take(buffer) }
}

/// Returns a projection onto the plane perpendicular to `normal`, in meters, with U horizontal and V
/// downward.
pub(crate) fn create_planar_projection(normal: Vec3) -> impl Fn(Vec3) -> Vec2 + Copy {
    let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    let down = right.cross(normal);
    move |position| Vec2::new(position.dot(right), position.dot(down))
}
