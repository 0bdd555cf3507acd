//! Places props and lights in a level.
//!
//! A *socket* is a location that can receive a model, such as a marker, a door or a wall. A rule selects the
//! sockets of one kind, and each socket gets one of the rule's model variants. `socket_descriptor` describes
//! each kind, and `fit` measures each model once per rule. `markers`, `doors`, `passage_frames`, `walls`,
//! `floors` and `stairs` enumerate the sockets, and `placer` collects the nodes.
//!
//! # Invariants
//!
//! - Placement never changes the level. The shell (the level's closed mesh) remains behind kit pieces, so
//!   there are no gaps and every floor has collision.
//! - Each socket has its own RNG stream, keyed by its kind and position.
//! - A prop that looks solid has a collider, and leaves a `MinPassage` free between connected cells. `rules`
//!   limits the depth of wall pieces, `frame_socket` enlarges frames, and `free_space` tests marker models.

mod adjustments;
mod chunk_size;
mod connectivity;
mod doors;
mod fit;
mod floors;
mod frame;
mod frame_socket;
mod free_space;
mod markers;
mod mesh_settings;
mod min_passage;
mod occupancy;
mod opening;
mod output;
mod passage_frames;
mod placer;
mod pose;
mod rect;
mod rules;
mod socket_descriptor;
mod span;
mod stairs;
mod triangle_soup;
mod walls;

use anahori_core::Error;

use crate::details::{DoorLayout, NodeNames};
use crate::scene::Node;
use crate::styles::StoreyMeshers;
pub(crate) use output::{ParentNode, PlacedNode, PlacedProps};
use placer::PropPlacer;
pub(crate) use rules::ResolvedRules;

/// Places the props and lights of `rules`. If an item of `doors` gets a frame, its leaves are resized to the
/// frame's opening.
pub(crate) fn place_props(
    markers: &[Node],
    doors: &mut [DoorLayout],
    meshers: &StoreyMeshers,
    rules: &ResolvedRules,
    names: &mut NodeNames,
) -> Result<PlacedProps, Error> {
    let (mut placer, mut door_surrounds) = (PropPlacer::new(meshers, rules, names), Vec::new());
    if !rules.is_empty() {
        let frames = meshers.iter().map(|mesher| passage_frames::fit_frames(&mut placer, &**mesher));
        let frames: Vec<_> = frames.collect::<Result<_, _>>()?;
        markers::place_marker_models(&mut placer, markers, &frames)?;
        door_surrounds = doors::place_door_models(&mut placer, doors)?;
        for (mesher, frames) in meshers.iter().map(|mesher| &**mesher).zip(&frames) {
            frames.iter().try_for_each(|frame| frame.add_nodes(&mut placer))?;
            walls::place_wall_pieces(&mut placer, mesher)?;
            floors::place_floors_and_ceilings(&mut placer, mesher)?;
            stairs::place_stair_pieces(&mut placer, mesher)?;
        }
    }
    let (nodes, warnings) = placer.into_output();
    Ok(PlacedProps { assets: rules.assets.clone(), nodes, door_surrounds, warnings })
}
