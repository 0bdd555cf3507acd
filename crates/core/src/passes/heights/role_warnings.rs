//! Reports the role heights that the solver reduced to keep the floor walkable.

use super::input::HeightPassInput;
use super::targets::TargetHeights;
use crate::config::{RoleId, RoleRule};
use crate::geometry::{Millimeters, meters_to_millimeters};
use crate::grid::{CellIndex, TileMap};
use crate::level::{RegionId, RoleHeightSetting, Warning};

/// The largest height reduction that is never reported. A reduction of up to 10% of the requested height is
/// not reported either.
const HEIGHT_TOLERANCE: Millimeters = 250;

/// Returns at most one warning per role and height setting, for the room whose height was reduced the most.
///
/// `floors` contains the solved heights, and `get_target` returns the target height of a floor cell.
pub(super) fn find_reduced_role_heights(
    input: &HeightPassInput,
    targets: &TargetHeights,
    floors: &TileMap<Millimeters>,
    get_target: impl Fn(CellIndex) -> Millimeters,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (index, role) in input.layout.roles.iter().enumerate() {
        for setting in [RoleHeightSetting::Floor, RoleHeightSetting::CenterFeature] {
            let requested_height = get_requested_height(&role.rule, setting);
            if requested_height == 0 {
                continue;
            }
            // Returns the room's actual height, positive in the direction of `requested_height`, or `None` if
            // painted heights override it.
            let measure_room_height = |room: RegionId| {
                let cells = input.regions.get_cells(room).iter().copied();
                let (mut center_cells, mut outer_cells): (Vec<_>, Vec<_>) =
                    cells.partition(|&cell| targets.is_center_feature(cell));
                let has_center_feature = !center_cells.is_empty();
                center_cells.retain(|&cell| input.get_painted_height(cell).is_none());
                outer_cells.retain(|&cell| input.get_painted_height(cell).is_none());
                let compute_error = |&cell: &CellIndex| floors[cell] - get_target(cell);
                let outer_floor_error = compute_median(outer_cells.iter().map(compute_error).collect())?;
                let compute_actual_height =
                    |error: Millimeters| (requested_height + error) * requested_height.signum();
                match setting {
                    RoleHeightSetting::Floor => Some(compute_actual_height(outer_floor_error)),
                    RoleHeightSetting::CenterFeature if !has_center_feature => Some(0),
                    RoleHeightSetting::CenterFeature => center_cells
                        .iter()
                        .map(|cell| compute_actual_height(compute_error(cell) - outer_floor_error))
                        .max(),
                }
            };
            let rooms = input.regions.iter_rooms().filter(|(_, room)| room.role == Some(RoleId(index)));
            let room_heights =
                rooms.filter_map(|(id, room)| Some((measure_room_height(id)?.max(0), room.center)));
            if let Some((height, center)) = room_heights.min_by_key(|&(height, _)| height)
                && requested_height.abs() - height > HEIGHT_TOLERANCE.max(requested_height.abs() / 10)
            {
                let sign = if setting == RoleHeightSetting::Floor { requested_height.signum() } else { 1 };
                warnings.push(Warning::RoleHeightClamped {
                    role: role.name.clone(),
                    setting,
                    requested_centimeters: sign * requested_height.abs() / 10,
                    actual_centimeters: sign * height / 10,
                    near: input.grid.cell_to_location(center),
                });
            }
        }
    }
    warnings
}

/// Returns the signed height that `rule` requests for `setting`, or 0 if it requests none.
fn get_requested_height(rule: &RoleRule, setting: RoleHeightSetting) -> Millimeters {
    meters_to_millimeters(match setting {
        RoleHeightSetting::Floor => rule.floor,
        RoleHeightSetting::CenterFeature => rule.get_center_height_offset(),
    })
}

fn compute_median(mut values: Vec<Millimeters>) -> Option<Millimeters> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}
