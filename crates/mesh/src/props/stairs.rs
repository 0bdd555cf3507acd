//! Places a kit's stair pieces.

use anahori_core::Error;
use glam::{Affine3A, Vec3};

use super::output::ParentNode;
use super::placer::{PropPlacer, SocketSlot};
use super::span::split_range;
use crate::details::Ramp;
use crate::math::YawDegrees;
use crate::scene::Collision;
use crate::settings::Socket;
use crate::styles::ChunkMesher;

/// Places stair pieces on each flight of the storey of `mesher`. A long or wide flight gets several pieces.
/// The ramp under them provides the collision.
pub(super) fn place_stair_pieces(placer: &mut PropPlacer, mesher: &dyn ChunkMesher) -> Result<(), Error> {
    let (context, storey) = (mesher.context(), mesher.context().storey_index);
    let Some(rule) = placer.rules.find_for_socket(Socket::Stairs, None) else { return Ok(()) };
    let storey_flights = context.heights.iter().flat_map(|heights| heights.flights());
    let storey_flights = storey_flights.map(|flight| (flight, context.storey.elevation));
    let stairwells = context.level.stairwells.iter().filter(|stairwell| stairwell.storey == storey);
    // A stairwell's heights are already in world space.
    let stairwell_flights = stairwells.flat_map(|stairwell| &stairwell.flights).map(|flight| (flight, 0.0));

    for (flight, elevation) in storey_flights.chain(stairwell_flights) {
        let ramp = Ramp::from_flight(context, flight);
        let [bottom, top] = flight.heights.map(|height| (elevation + height) as f32);
        let origin = Vec3::new(ramp.center.x, bottom, ramp.center.y);
        let world_from_socket =
            Affine3A::from_rotation_translation(YawDegrees::from(flight.up.opposite()).to_rotation(), origin);
        let Some(variant) = placer.draw_variant_at(rule, world_from_socket, Vec3::ZERO) else {
            continue;
        };
        let slot = SocketSlot { storey, parent: ParentNode::Storey(storey), world_from_socket };

        // A piece is about one cell wide, and its rise keeps the model's aspect ratio.
        let piece_width = context.level.metrics.cell_size as f32 * rule.appearance.scale as f32;
        let vertical_spans: Vec<_> =
            split_range([0.0, top - bottom], piece_width * variant.fit.size().y / variant.fit.size().x)
                .collect();
        let lengthwise_spans =
            split_range([-ramp.length / 2.0, ramp.length / 2.0], ramp.length / vertical_spans.len() as f32);
        for (vertical_span, lengthwise_span) in vertical_spans.into_iter().rev().zip(lengthwise_spans) {
            for width_span in split_range([-ramp.width / 2.0, ramp.width / 2.0], piece_width) {
                placer.fill_socket(
                    slot,
                    rule,
                    variant,
                    [width_span, vertical_span, lengthwise_span],
                    Collision::None,
                )?;
            }
        }
    }
    Ok(())
}
