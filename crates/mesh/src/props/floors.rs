//! Places a kit's floor and ceiling pieces.

use anahori_core::{Error, TileKind};
use glam::{Affine3A, IVec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::fit::create_quarter_rotation;
use super::output::ParentNode;
use super::placer::{PropPlacer, SocketSlot};
use super::span::Span;
use crate::math::{iter_tiles_between, to_tile_pos};
use crate::scene::Collision;
use crate::settings::Socket;
use crate::styles::ChunkMesher;

/// Places a floor piece on each floor tile that has no stairs, and a ceiling piece above each floor tile. The
/// pieces have no collider, because the level mesh behind them has one.
pub(super) fn place_floors_and_ceilings(
    placer: &mut PropPlacer,
    mesher: &dyn ChunkMesher,
) -> Result<(), Error> {
    let (context, rules, storey) = (mesher.context(), placer.rules, mesher.context().storey_index);
    let has_ceiling = context.settings.ceiling && rules.has_models_on(Socket::Ceilings);
    if !has_ceiling && !rules.has_models_on(Socket::Floors) {
        return Ok(());
    }
    for tile in iter_tiles_between(IVec2::ZERO, context.frame.get_max_tile()) {
        if context.get_tile(tile) != TileKind::Floor {
            continue;
        }
        let tile_indices = to_tile_pos(tile);
        let [min, max] = context.frame.get_world_bounds([tile_indices; 2]);
        let is_flat = context.heights.is_none_or(|heights| heights.get_flight(tile_indices).is_none());
        let floor_placement = is_flat.then(|| {
            (
                Socket::Floors,
                ParentNode::Storey(storey),
                context.sample_ground_height(context.frame.get_tile_center(tile)),
            )
        });
        let ceiling_placement = has_ceiling
            .then(|| (Socket::Ceilings, ParentNode::Roof(storey), mesher.get_tile_top_height(tile)));

        for (socket, parent, height) in floor_placement.into_iter().chain(ceiling_placement) {
            let Some(rule) = rules.find_for_socket(socket, context.get_role_at(tile)) else { continue };
            let center = context.add_elevation(min.midpoint(max).extend(height).xzy());
            let mut rng = placer.create_rng_at(rule, Affine3A::from_translation(center), Vec3::ZERO);
            let Some(variant) = rule.draw_variant(&mut rng) else { continue };
            let max_quarter_turn_count = (rule.appearance.turn_jitter / 90.0).round();
            let quarter_turn_count = (rng.next_f64() * (2.0 * max_quarter_turn_count + 1.0).min(4.0)
                - max_quarter_turn_count)
                .floor() as i32;
            let half_size = if quarter_turn_count % 2 == 0 { max - min } else { (max - min).yx() } / 2.0;
            let spans = [
                Span::Range(-half_size.x, half_size.x),
                Span::Scale(1.0),
                Span::Range(-half_size.y, half_size.y),
            ];
            let world_from_socket =
                Affine3A::from_translation(center) * create_quarter_rotation(quarter_turn_count);
            placer.fill_socket(
                SocketSlot { storey, parent, world_from_socket },
                rule,
                variant,
                spans,
                Collision::None,
            )?;
        }
    }
    Ok(())
}
