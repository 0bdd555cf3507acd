//! Places the markers of each `MarkerSet` on a subset of its candidate cells.

use std::collections::{BTreeMap, HashSet};

use super::candidates::{self, MarkerCandidate};
use super::input::MarkerPassInput;
use super::orientation::OrientationSolver;
use crate::config::{MarkerRule, MarkerSet, PlacementRule};
use crate::grid::{CellIndex, CellMap, Grid, PrefabInstance};
use crate::level::{Marker, MarkerSource, Provenance};
use crate::util::{Error, RngStream};

/// Returns the markers of `layout.markers`, followed by those of `prefab_instances` and then `keys`.
///
/// `pinned_cells` contains both `endpoints` and the cells of fixed and prefab markers. If too few markers of
/// a marker set fit and a key occupies one of its candidate cells, all of those cells are added to
/// `reserved_cells`.
pub(crate) fn place_markers(
    input: &MarkerPassInput,
    endpoints: [CellIndex; 2],
    pinned_cells: HashSet<CellIndex>,
    prefab_instances: &[PrefabInstance],
    keys: &[CellIndex],
    reserved_cells: &mut HashSet<CellIndex>,
) -> Result<Vec<Marker>, Error> {
    let MarkerPassInput { layout, grid, .. } = *input;
    let mut placer = MarkerPlacer {
        input,
        endpoints,
        keys,
        reserved_cells,
        occupied_cells: pinned_cells,
        markers: Vec::new(),
    };
    placer.occupied_cells.extend(keys);
    placer.occupied_cells.extend(
        input
            .doors
            .iter()
            .flat_map(|door| door.iter_tile_indices(grid))
            .filter_map(|tile| grid.tile_to_cell(tile)),
    );

    for (index, set) in layout.markers.iter().enumerate() {
        let candidates = placer.select_candidates(set)?;
        placer
            .add_markers(set, candidates.into_iter().map(|candidate| (candidate, MarkerSource::Set(index))));
    }
    let mut candidates_by_set = BTreeMap::<_, Vec<_>>::new();
    for instance in prefab_instances {
        for &(cell, letter) in
            instance.marker_letters.iter().filter(|&&(cell, _)| grid.is_floor(cell) && !grid.is_stairs(cell))
        {
            let name = layout.room_prefabs[instance.prefab_index].rule.markers.get_name(letter);
            // Grouping and sorting by id keeps the marker order when a set is renamed.
            let set = layout.markers.iter().find(|set| set.name == name);
            candidates_by_set
                .entry((set.map_or(name.as_str(), MarkerSet::id).to_owned(), name))
                .or_default()
                .push((
                    MarkerCandidate { orientation: instance.orientation, ..cell.into() },
                    MarkerSource::RoomPrefab,
                ));
        }
    }
    for ((_, name), candidates) in candidates_by_set {
        placer.add_markers_by_name(&name, candidates);
    }
    let rule = MarkerRule { properties: layout.locks.properties.clone(), ..MarkerRule::default() };
    placer.add_markers(
        &MarkerSet { name: Marker::KEY.to_owned(), rule },
        keys.iter().enumerate().map(|(key_index, &cell)| (cell.into(), MarkerSource::Key(key_index))),
    );
    Ok(placer.markers)
}

struct MarkerPlacer<'a> {
    input: &'a MarkerPassInput<'a>,
    endpoints: [CellIndex; 2],
    keys: &'a [CellIndex],
    reserved_cells: &'a mut HashSet<CellIndex>,
    occupied_cells: HashSet<CellIndex>,
    markers: Vec<Marker>,
}

impl MarkerPlacer<'_> {
    fn select_candidates(&mut self, set: &MarkerSet) -> Result<Vec<MarkerCandidate>, Error> {
        let (input, rule) = (self.input, &set.rule);
        let mut candidates = candidates::list_candidates(input, rule)?;
        if rule.place == PlacementRule::Fixed {
            return Ok(candidates);
        }
        let role_filter = [&rule.role, &rule.outside_role].map(|name| input.layout.find_role(name));
        candidates.retain(|&MarkerCandidate { cell, .. }| {
            let role = input.regions.and_then(|regions| regions.get_role(cell));
            input.start_distances.get(cell).is_some_and(|distance| distance >= rule.from_start)
                && super::candidates::passes_role_filter(role_filter, role)
                && rule.storeys.contains(input.grid.get_storey(cell))
                && !input.grid.is_stairs(cell)
        });

        if rule.is_sampled() {
            candidates = self.sample_candidates(set, candidates)?;
        } else {
            candidates.retain(|candidate| {
                !input.is_deep(candidate.cell) && self.occupied_cells.insert(candidate.cell)
            });
        }
        if candidates.len() > MarkerSet::MAX_MARKER_COUNT {
            let message = format!(
                "this gives {} markers and the limit is {}: raise spacing, or restrict them to a role",
                candidates.len(),
                MarkerSet::MAX_MARKER_COUNT
            );
            return Err(Error::setting("place", message).with_key_prefix(&set.name));
        }
        candidates.sort_by_key(|candidate| (input.start_distances.get(candidate.cell), candidate.cell));
        Ok(candidates)
    }

    /// Samples `candidates` at random, at least `set.rule.spacing` cells apart. The count applies to each
    /// room if `set.rule.per_room` is true, or else to the whole level.
    fn sample_candidates(
        &mut self,
        set: &MarkerSet,
        candidates: Vec<MarkerCandidate>,
    ) -> Result<Vec<MarkerCandidate>, Error> {
        let (input, rule, name) = (self.input, &set.rule, &set.name);
        let mut rng = RngStream::MarkerCells(set.id()).create_rng(input.layout.seed);
        let (mut is_excluded, mut selected_candidates) = (CellMap::new(input.grid, false), Vec::new());
        let all_candidates = if self.keys.is_empty() { Vec::new() } else { candidates.clone() };
        for (group_description, mut candidates) in self.group_candidates(rule, candidates) {
            let mut is_blocked_by_key = false;
            let (candidate_count, previous_count) = (candidates.len(), selected_candidates.len());
            let mut fallback_candidates: Vec<_> =
                candidates.extract_if(.., |candidate| input.is_low_priority_cell(candidate.cell)).collect();
            fallback_candidates.retain(|candidate| !(rule.or_fewer && input.is_deep(candidate.cell)));
            while selected_candidates.len() - previous_count < rule.count as usize
                && let Some(candidate @ MarkerCandidate { cell, .. }) =
                    rng.remove_random(&mut candidates).or_else(|| rng.remove_random(&mut fallback_candidates))
            {
                input.progress.check_cancelled()?;
                // Skipped here instead of filtered out earlier, so that opening a doorway moves no other
                // marker.
                let is_doorway = rule.place == PlacementRule::DeadEnds && input.grid.is_at_doorway(cell);
                let can_share_endpoint =
                    rule.place == PlacementRule::Center && self.endpoints.contains(&cell);
                if !is_doorway
                    && !is_excluded[cell]
                    && (self.occupied_cells.insert(cell) || can_share_endpoint)
                {
                    selected_candidates.push(candidate);
                    exclude_cells_within(input.grid, cell, rule.spacing as usize, &mut is_excluded);
                } else if !is_doorway && !is_excluded[cell] {
                    is_blocked_by_key |= self.keys.contains(&cell);
                }
            }
            if selected_candidates.len() - previous_count < rule.count as usize && !rule.or_fewer {
                input
                    .layout
                    .check_any_storey_exists(rule.storeys)
                    .map_err(|error| error.with_key_prefix(name))?;
                if is_blocked_by_key {
                    self.reserved_cells.extend(all_candidates.iter().map(|candidate| candidate.cell));
                }
                let cause = if is_blocked_by_key { ", and a key needs one of them" } else { "" };
                let message = format!(
                    "only {} of {} markers fit, in {candidate_count} candidate cells of kind \"{}\"{group_description}{cause}: lower it, {name}.spacing or {name}.from_start, or set {name}.or_fewer",
                    selected_candidates.len() - previous_count,
                    rule.count,
                    rule.place.name(),
                );
                return Err(Error::setting("count", message).with_key_prefix(name));
            }
        }
        Ok(selected_candidates)
    }

    /// Splits `candidates` into groups that each get `rule.count` markers. Each group has a phrase that
    /// identifies it in error messages.
    fn group_candidates(
        &self,
        rule: &MarkerRule,
        candidates: Vec<MarkerCandidate>,
    ) -> Vec<(String, Vec<MarkerCandidate>)> {
        let regions = match self.input.regions {
            Some(regions) if rule.per_room => regions,
            _ => {
                let group_description = if rule.role.is_set() {
                    format!(" in the role {:?}", rule.role.0)
                } else {
                    String::new()
                };
                return vec![(group_description, candidates)];
            }
        };
        let mut candidates_by_room = BTreeMap::<_, Vec<_>>::new();
        for candidate in candidates {
            if let Some(room) = regions.get_room_id(candidate.cell) {
                candidates_by_room.entry(room).or_default().push(candidate);
            }
        }
        candidates_by_room
            .into_iter()
            .map(|(room, candidates)| {
                (
                    format!(" in the room at {}", self.input.grid.cell_to_location(regions[room].center)),
                    candidates,
                )
            })
            .collect()
    }

    /// Adds `candidates` as markers, using the rule of the marker set `name`, or the default rule if that
    /// marker set does not exist.
    fn add_markers_by_name(
        &mut self,
        name: &str,
        candidates: impl IntoIterator<Item = (MarkerCandidate, MarkerSource)>,
    ) {
        let layout = self.input.layout;
        match layout.find_marker_set(name) {
            Some(index) => self.add_markers(&layout.markers[index], candidates),
            None => self
                .add_markers(&MarkerSet { name: name.to_owned(), rule: MarkerRule::default() }, candidates),
        }
    }

    fn add_markers(
        &mut self,
        set: &MarkerSet,
        candidates: impl IntoIterator<Item = (MarkerCandidate, MarkerSource)>,
    ) {
        let MarkerPassInput { grid, regions, start_distances, .. } = *self.input;
        let (kind, rule) = (set.name.as_str(), &set.rule);
        let mut orientation_solver = OrientationSolver::new(self.input, rule, set.id());
        let previous_count = self.markers.iter().filter(|marker| marker.kind == kind).count();
        for ((MarkerCandidate { cell, wall, orientation }, source), number) in
            candidates.into_iter().zip(previous_count + 1..)
        {
            let adjacent_wall = if rule.is_wall_mounted() {
                wall.or_else(|| candidates::find_wall_side(grid, cell))
            } else {
                wall
            };
            let wall = if rule.is_wall_mounted() { adjacent_wall } else { None };
            let is_centered = rule.place == PlacementRule::Center && matches!(source, MarkerSource::Set(_));
            let room = match regions {
                Some(regions) if is_centered => regions.get_room_id(cell).map(|room| &regions[room]),
                _ => None,
            };
            let location = grid.index_to_location(cell);
            self.markers.push(Marker {
                kind: kind.to_owned(),
                number,
                source,
                provenance: Provenance::Generated(location),
                storey: location.storey,
                cell: location.position,
                offset: room.map_or([0.0; 2], |room| room.center_offset),
                wall,
                height: if wall.is_some() { rule.height } else { 0.0 },
                yaw_degrees: orientation_solver.compute_yaw(cell, adjacent_wall, orientation),
                distance: start_distances.get(cell),
                properties: rule.properties.clone(),
            });
        }
    }
}

/// Sets `is_excluded` for the cells on the same storey whose distance from `cell` is less than `spacing`.
fn exclude_cells_within(grid: &Grid, cell: CellIndex, spacing: usize, is_excluded: &mut CellMap<bool>) {
    let center = grid.get_cell_pos(cell);
    let (x, y) = (center.x as usize, center.y as usize);
    let first_row = grid.get_first_cell_row(grid.get_storey(cell)) as usize;
    for row in (y + 1).saturating_sub(spacing).max(first_row)
        ..(y + spacing).min(first_row + grid.storey_cell_row_count())
    {
        let half_width = (spacing.pow(2) - row.abs_diff(y).pow(2) - 1).isqrt();
        let [left, right] = [x.saturating_sub(half_width), (x + half_width).min(grid.width() - 1)]
            .map(|x| grid.get_cell_index(x, row));
        is_excluded.get_range_mut(left, right).fill(true);
    }
}
