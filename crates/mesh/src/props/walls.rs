//! Places a kit's wall, corner and pillar pieces.
//!
//! Each straight wall section is divided into the number of pieces that minimizes stretching. The length that
//! corner pieces cover is excluded. Pieces that intersect get slightly different heights, to prevent
//! z-fighting.

use anahori_core::{Direction, Error, RoleId, TileKind};
use glam::{Affine3A, IVec2, Vec2, Vec3};

use super::fit::Z_FIGHT_OFFSET;
use super::min_passage::MinPassage;
use super::output::ParentNode;
use super::placer::{PropPlacer, SocketSlot};
use super::rules::{ResolvedRule, ResolvedRules};
use super::span::{Span, split_range};
use crate::builder::MeshContext;
use crate::math::{YawDegrees, iter_tiles_between, to_tile_offset, to_tile_pos};
use crate::settings::Socket;
use crate::styles::ChunkMesher;

/// The wall along one side of a floor tile.
#[derive(Clone, Copy, PartialEq)]
struct WallSegment {
    /// The Y coordinates of the bottom and the top, in meters above the storey's elevation.
    heights: [f32; 2],
    role: Option<RoleId>,
}

/// A grid vertex at which two walls meet.
struct WallCorner {
    /// The direction that the corner piece faces, so that its +X and +Z axes are parallel to the walls.
    facing: Direction,
    is_convex: bool,
    segment: WallSegment,
}

struct WallPlacer<'a> {
    mesher: &'a dyn ChunkMesher,
    context: &'a MeshContext<'a>,
    rules: &'a ResolvedRules<'a>,
    passage: MinPassage,
}

/// Places the wall, corner and pillar pieces of the storey of `mesher`.
pub(super) fn place_wall_pieces(placer: &mut PropPlacer, mesher: &dyn ChunkMesher) -> Result<(), Error> {
    let wall_placer = WallPlacer {
        mesher,
        context: mesher.context(),
        rules: placer.rules,
        passage: MinPassage::new(&placer.level.metrics),
    };
    if !wall_placer
        .rules
        .iter()
        .any(|rule| rule.get_location_kind().is_on_wall() && !rule.variants.is_empty())
    {
        return Ok(());
    }
    for tile in iter_tiles_between(IVec2::ZERO, wall_placer.context.frame.get_max_tile()) {
        for facing in Direction::ALL {
            wall_placer.place_wall_section(placer, tile, facing)?;
        }
        wall_placer.place_corner(placer, tile)?;
    }
    Ok(())
}

impl WallPlacer<'_> {
    /// Returns the wall that borders `tile` and whose normal is `facing`, if there is one.
    fn find_segment(&self, tile: IVec2, facing: Direction) -> Option<WallSegment> {
        let wall_tile = tile - to_tile_offset(facing);
        if self.context.get_tile(tile) != TileKind::Floor
            || self.context.get_tile(wall_tile) != TileKind::Wall
            || self.is_stairwell(wall_tile)
        {
            return None;
        }
        let floor =
            self.context.heights.map_or(0.0, |heights| heights.get_floor_range(to_tile_pos(tile))[0] as f32);
        Some(WallSegment {
            heights: [floor, self.mesher.get_tile_top_height(tile)],
            role: self.context.get_role_at(tile),
        })
    }

    fn is_stairwell(&self, tile: IVec2) -> bool {
        self.context.shafts.iter().any(|shaft| shaft.contains_tile(tile, 0))
    }

    /// Returns the corner at the top left of the tile `vertex`, if there is one.
    fn find_corner(&self, vertex: IVec2) -> Option<WallCorner> {
        let quadrants = [
            ([0, 0], Direction::South),
            ([0, -1], Direction::East),
            ([-1, -1], Direction::North),
            ([-1, 0], Direction::West),
        ];
        let tiles = quadrants.map(|(offset, _)| vertex + IVec2::from(offset));
        if tiles.iter().any(|&tile| self.context.get_tile(tile) == TileKind::Void || self.is_stairwell(tile))
        {
            return None;
        }
        let is_floor = tiles.map(|tile| self.context.get_tile(tile) == TileKind::Floor);
        let is_convex = match is_floor.iter().filter(|&&is_floor| is_floor).count() {
            1 => false,
            3 => true,
            _ => return None,
        };
        let minority_quadrant = is_floor.iter().position(|&is_floor| is_floor != is_convex)?;
        let floor_quadrants = if is_convex {
            [(minority_quadrant + 1) % 4, (minority_quadrant + 3) % 4]
        } else {
            [minority_quadrant; 2]
        };
        let [first, second] = floor_quadrants.map(|index| {
            Direction::ALL.into_iter().find_map(|direction| self.find_segment(tiles[index], direction))
        });
        let (first, second) = (first?, second?);
        let heights = [first.heights[0].min(second.heights[0]), first.heights[1].max(second.heights[1])];
        Some(WallCorner {
            facing: quadrants[minority_quadrant].1,
            is_convex,
            segment: WallSegment { heights, role: first.role.or(second.role) },
        })
    }

    /// Returns the rule for `corner`, or `None` if there is none. Also returns `None` for an L-shaped piece
    /// on a thin-wall grid (`pitch` above 1), where it doesn't fit.
    fn find_corner_rule(&self, corner: &WallCorner) -> Option<&ResolvedRule<'_>> {
        let rule = self.rules.find_for_socket(Socket::Corners, corner.segment.role)?;
        (self.context.level.metrics.pitch == 1 || rule.variants.first()?.fit.extent == 0.0).then_some(rule)
    }

    fn get_world_position(&self, vertex: IVec2) -> Vec2 {
        self.context.frame.point_to_world(self.context.frame.get_tile_corner(to_tile_pos(vertex).to_array()))
    }

    fn create_slot(&self, vertex: IVec2, facing: Direction) -> SocketSlot {
        let (world_xz, storey) = (self.get_world_position(vertex), self.context.storey_index);
        let origin = self.context.add_elevation(Vec3::new(world_xz.x, 0.0, world_xz.y));
        let world_from_socket =
            Affine3A::from_rotation_translation(YawDegrees::from(facing).to_rotation(), origin);
        SocketSlot { storey, parent: ParentNode::Storey(storey), world_from_socket }
    }

    /// Places pieces along the straight wall section that starts at `first_tile` and has the normal `facing`.
    /// Does nothing if no section starts there.
    fn place_wall_section(
        &self,
        placer: &mut PropPlacer,
        first_tile: IVec2,
        facing: Direction,
    ) -> Result<(), Error> {
        let (normal, tangent) = (to_tile_offset(facing), to_tile_offset(facing.rotate_clockwise(3)));
        let Some(segment) = self.find_segment(first_tile, facing) else { return Ok(()) };
        let is_in_section =
            |step: i32| self.find_segment(first_tile + tangent * step, facing) == Some(segment);
        if is_in_section(-1) {
            return Ok(());
        }
        let Some(rule) = self.rules.find_for_socket(Socket::Walls, segment.role) else { return Ok(()) };
        let Some(first_fit) = rule.variants.first().map(|variant| &variant.fit) else { return Ok(()) };
        let tile_count = 1 + (1..).take_while(|&step| is_in_section(step)).count() as i32;

        let start = first_tile + (IVec2::ONE - normal - tangent) / 2;
        let endpoints = [start, start + tangent * tile_count];
        let depth = rule.measure_depth(&rule.variants[0]);
        let [start_extension, end_extension] = endpoints.map(|vertex| match self.find_corner(vertex) {
            None => 0.0,
            Some(corner) => match self.find_corner_rule(&corner).and_then(|rule| rule.variants.first()) {
                Some(variant) if variant.fit.extent > 0.0 => -variant.fit.extent,
                // At a convex corner, the section extends to just behind the face of the adjacent section.
                _ if corner.is_convex => (depth - Z_FIGHT_OFFSET / 2.0).max(0.0),
                _ => 0.0,
            },
        });
        let horizontal_range = [
            -start_extension,
            self.get_world_position(endpoints[0]).distance(self.get_world_position(endpoints[1]))
                + end_extension,
        ];
        if horizontal_range[1] - horizontal_range[0] < Z_FIGHT_OFFSET {
            return Ok(());
        }

        let slot = self.create_slot(start, facing);
        let top = segment.heights[1] + Z_FIGHT_OFFSET * (1.0 + facing as usize as f32 / 2.0);
        for horizontal_span in split_range(horizontal_range, first_fit.size().x) {
            for vertical_span in split_range([segment.heights[0], top], first_fit.size().y) {
                let position = Vec3::new(horizontal_span.start(), vertical_span.start(), 0.5);
                let Some(variant) = placer.draw_variant_at(rule, slot.world_from_socket, position) else {
                    continue;
                };
                let collision =
                    self.passage.choose_wall_collision(rule.appearance, rule.measure_depth(variant));
                placer.fill_socket(
                    slot,
                    rule,
                    variant,
                    [horizontal_span, vertical_span, Span::Scale(1.0)],
                    collision,
                )?;
            }
        }
        Ok(())
    }

    fn place_corner(&self, placer: &mut PropPlacer, vertex: IVec2) -> Result<(), Error> {
        let Some(corner) = self.find_corner(vertex) else { return Ok(()) };
        let slot = self.create_slot(vertex, corner.facing);
        let pillar_rule = if corner.is_convex {
            self.rules.find_for_socket(Socket::Pillars, corner.segment.role)
        } else {
            None
        };
        for (rule, offset_multiple) in [(self.find_corner_rule(&corner), 3.0), (pillar_rule, 5.0)] {
            let Some(rule) = rule else { continue };
            let Some(variant) = placer.draw_variant_at(rule, slot.world_from_socket, Vec3::ZERO) else {
                continue;
            };
            let [bottom, top] = corner.segment.heights;
            let collision = self.passage.choose_wall_collision(rule.appearance, rule.measure_depth(variant));
            let height = if variant.fit.extent > 0.0 { variant.fit.size().y } else { f32::MAX };
            for vertical_span in split_range([bottom, top + offset_multiple * Z_FIGHT_OFFSET], height) {
                placer.fill_socket(
                    slot,
                    rule,
                    variant,
                    [Span::Scale(1.0), vertical_span, Span::Scale(1.0)],
                    collision,
                )?;
            }
        }
        Ok(())
    }
}
