//! Builds the stairwells that join the storeys into one closed surface.
//!
//! Each style leaves two holes per stairwell in each of its storeys, and `holes` finds their boundary loops.
//! `tube` then builds the stairwell's interior between the two entrances. An outer wall, the collar, connects
//! the hole in the lower storey's top to the hole in the upper storey's underside.

mod holes;
mod tube;

use anahori_core::{Stairwell, Terrain};

use super::chunk_mesher::ChunkMesher;
use super::stairwell_ring::{FLOOR, VertexRing};
use super::vertex_splitting::split_distorted_vertices;
use crate::builder::{Exposure, MeshBuilder, MeshLayout, MeshNode};
use crate::scene::Surface;
use holes::StairwellHoles;

/// Builds the meshes of `stairwell`. `chunk_meshes` must include the chunks around it on both storeys, and
/// `number` is the suffix of the mesh name.
pub(crate) fn build_stairwell(
    lower_mesher: &dyn ChunkMesher,
    stairwell: &Stairwell,
    number: usize,
    chunk_meshes: &[MeshNode],
) -> Vec<MeshNode> {
    let context = lower_mesher.context();
    let layout = if context.settings.separate { MeshLayout::BySurface } else { MeshLayout::Combined };
    let mut builder = MeshBuilder::new_in_world_space(context, layout);
    add_stairwell_geometry(
        lower_mesher,
        stairwell,
        &StairwellHoles::from_meshes(context, stairwell, chunk_meshes),
        &mut builder,
    );
    builder.take_shell_meshes(&format!("Geometry_Stairwell{number}"), |primitive| {
        split_distorted_vertices(primitive, lower_mesher.get_min_normal_cosine())
    })
}

/// Appends to `builder` the interior of `stairwell`, the faces that connect it to both entrances, and the
/// outer wall between `holes.top` and `holes.underside`.
fn add_stairwell_geometry(
    lower_mesher: &dyn ChunkMesher,
    stairwell: &Stairwell,
    holes: &StairwellHoles,
    builder: &mut MeshBuilder,
) {
    let stations =
        tube::list_stations(lower_mesher.context(), stairwell, lower_mesher.get_stairwell_ring_spacing());
    let mut rings: Vec<_> =
        stations.iter().map(|station| lower_mesher.build_stairwell_ring(station)).collect();
    let last_index = rings.len() - 1;
    for (end, index, entrance) in [(0, 0, &holes.lower_entrance), (1, last_index, &holes.upper_entrance)] {
        // A ramp is covered by steps, so it must be planar. An organic tunnel starts horizontally, or it
        // could intersect a thin floor slab.
        let is_ramp = lower_mesher.context().settings.style.terrain() == Terrain::Terraces;
        let rise =
            if is_ramp { stations[index].floor_height - stairwell.get_end_heights()[end] } else { 0.0 };
        // Sloping ground may have deformed the entrance's bottom edge, and the floor must be continuous
        // there.
        rings[index].match_floor_heights(entrance, rise);
    }
    tube::add_tube(&rings, builder);

    let mut add_bridge =
        |from_ring: &VertexRing, to_ring: &VertexRing, floor_surface: Surface, exposure: Exposure| {
            for (side, triangle) in from_ring.build_bridge_triangles(to_ring) {
                let surface = if side == FLOOR { floor_surface } else { Surface::Wall };
                builder.get_body_primitive_mut(surface).add_flat_triangles(exposure, &[triangle]);
            }
        };
    add_bridge(&holes.lower_entrance, &rings[0], Surface::Floor, Exposure::Interior);
    add_bridge(&rings[last_index], &holes.upper_entrance, Surface::Floor, Exposure::Interior);
    add_bridge(&holes.top, &holes.underside, Surface::Wall, Exposure::Hidden);
}
