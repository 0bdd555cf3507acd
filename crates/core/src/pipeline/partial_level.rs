//! The state that the passes share. Each method gives one pass its input and stores its output.

use std::collections::HashSet;

use crate::config::{Layout, MeshLimits, Terrain};
use crate::geometry::GridMetrics;
use crate::grid::{CellIndex, ConnectedComponents, DistanceField, GenerationContext, Grid, TileIndex};
use crate::level::{HeightMap, Level, Marker, Regions, Storey, Warning};
use crate::passes::{self, DoorPlacement, Endpoints, RoleAssigner};
use crate::util::{Cancelled, Error};

/// The result of connecting the floor, which is the input to the later passes.
#[derive(Clone)]
pub(crate) struct ConnectedFloor {
    pub component_count: usize,
    /// Two cells of the largest connected component, which seed the search for Start and Goal.
    pub main_component_cells: [CellIndex; 2],
    /// The landing cell at each end of each stairwell.
    pub landings: Vec<CellIndex>,
    /// The opening tile at each end of each stairwell.
    pub opening_tiles: Vec<TileIndex>,
    pub warnings: Vec<Warning>,
}

impl ConnectedFloor {
    /// Describes the floor of a level with one storey, which has the given `components`.
    pub fn from_components(components: ConnectedComponents, warnings: Vec<Warning>) -> Self {
        let largest_component = components.find_largest();
        Self {
            component_count: components.count(),
            main_component_cells: [largest_component[0], largest_component[largest_component.len() - 1]],
            landings: Vec::new(),
            opening_tiles: Vec::new(),
            warnings,
        }
    }
}

/// A level between the placement of Start and Goal and the placement of markers.
pub(crate) struct PartialLevel<'a, 'b> {
    layout: &'a Layout,
    limits: &'a MeshLimits,
    pub context: GenerationContext<'b>,
    floor: ConnectedFloor,
    endpoints: Endpoints,
    /// The cells that the passes must preserve: Start, Goal, fixed and prefab markers and, after the door
    /// pass, stairwell landings.
    pinned_cells: HashSet<CellIndex>,
    /// `None` if no setting needs regions.
    regions: Option<Regions>,
    door_placement: DoorPlacement,
    /// `None` if the level is flat.
    pub heights: Option<HeightMap>,
    route: Vec<CellIndex>,
}

impl<'a, 'b> PartialLevel<'a, 'b> {
    pub fn new(
        layout: &'a Layout,
        limits: &'a MeshLimits,
        context: GenerationContext<'b>,
        floor: ConnectedFloor,
        endpoints: Endpoints,
    ) -> Self {
        Self {
            layout,
            limits,
            pinned_cells: collect_pinned_cells(layout, &context, &endpoints),
            context,
            floor,
            endpoints,
            regions: None,
            door_placement: DoorPlacement::default(),
            heights: None,
            route: Vec::new(),
        }
    }

    /// Assigns the roles that `role_assigner` has not assigned yet. No later pass carves or fills a tile.
    pub fn assign_roles(&mut self, role_assigner: Option<RoleAssigner>) -> Result<(), Cancelled> {
        let Self { context, floor, endpoints, pinned_cells, .. } = self;
        if let Some(mut role_assigner) = role_assigner {
            role_assigner.assign_remaining_roles(context, endpoints, pinned_cells)?;
            floor.warnings.extend(role_assigner.collect_warnings(&context.grid));
            self.regions = Some(role_assigner.regions);
        }
        if floor.component_count > 1 {
            floor.component_count =
                ConnectedComponents::from_stacked_grid(&context.grid, context.progress)?.count();
        }
        context.end_stage()
    }

    /// Places the doors, locks and keys. Keys avoid `reserved_cells` where possible.
    pub fn place_doors(&mut self, reserved_cells: &HashSet<CellIndex>) -> Result<(), Error> {
        if let Some(regions) = &self.regions
            && self.layout.has_doors()
        {
            let input = passes::DoorPassInput {
                layout: self.layout,
                grid: &self.context.grid,
                regions,
                endpoints: &self.endpoints,
                pinned_cells: &self.pinned_cells,
                reserved_cells,
                progress: self.context.progress,
            };
            self.door_placement = passes::place_doors(&input, &mut self.floor.warnings)?;
        }
        // A landing may have a door, but not stairs or a marker.
        self.pinned_cells.extend(&self.floor.landings);
        Ok(())
    }

    /// Computes the heights, unless the level is flat. With terraces, also updates the grid's ledges and the
    /// distances from Start.
    pub fn assign_heights(&mut self) -> Result<(), Cancelled> {
        let Self {
            layout, context: GenerationContext { grid, progress, .. }, endpoints, door_placement, ..
        } = self;
        let Some(regions) = self.regions.as_ref().filter(|_| layout.has_heights()) else { return Ok(()) };
        let centers = passes::find_marker_center_cells(layout, grid, regions);
        let mut pinned_cells: HashSet<_> =
            self.pinned_cells.iter().chain(&door_placement.keys).chain(&centers).copied().collect();
        if grid.is_stacked() {
            pinned_cells.extend(grid.iter_floor_cells().filter(|&cell| grid.is_stairs(cell)));
        }
        let input = passes::HeightPassInput {
            layout,
            terrain: self.limits.terrain,
            grid,
            regions,
            endpoints,
            doors: &door_placement.doors,
            pinned_cells: &pinned_cells,
            stairwell_openings: &self.floor.opening_tiles,
            progress,
        };
        let heights = self.heights.insert(passes::compute_heights(&input, &mut self.floor.warnings)?);
        if heights.terrain == Terrain::Terraces {
            grid.set_ledges(|from, to, axis| heights.is_ledge(from, to, axis));
            endpoints.start_distances = DistanceField::from_index(grid, endpoints.start, progress)?;
        }
        Ok(())
    }

    /// Computes the route, and lowers the water level if water blocks it.
    pub fn find_route(&mut self) -> Result<(), Cancelled> {
        let Self { context: GenerationContext { grid, progress, .. }, endpoints, door_placement, .. } = self;
        let warnings = &mut self.floor.warnings;
        self.route = match &mut self.heights {
            Some(heights) => passes::find_route_avoiding_water(
                heights,
                grid,
                endpoints,
                door_placement,
                warnings,
                progress,
            )?,
            None => {
                door_placement.find_route(grid, endpoints.cells(), &endpoints.start_distances, progress)?
            }
        };
        if self.route.is_empty() {
            warnings.push(Warning::NoRoute);
        }
        Ok(())
    }

    /// Places the markers and returns the level, with no stairwells and with every storey at elevation 0.
    pub fn place_markers(self, reserved_cells: &mut HashSet<CellIndex>) -> Result<Level, Error> {
        let Self { layout, context, floor, endpoints, regions, door_placement, heights, route, .. } = self;
        let GenerationContext { grid, placed_prefabs, progress, .. } = context;
        let Endpoints { start, goal, start_distances, .. } = &endpoints;
        let input = passes::MarkerPassInput {
            layout,
            grid: &grid,
            regions: regions.as_ref(),
            heights: heights.as_ref(),
            start_distances,
            route: &route,
            doors: &door_placement.doors,
            progress,
        };
        let markers = passes::place_markers(
            &input,
            endpoints.cells(),
            self.pinned_cells,
            &placed_prefabs,
            &door_placement.keys,
            reserved_cells,
        )?;
        let start_facing = passes::compute_start_facing(&input, *start);
        let doors = match &regions {
            Some(regions) => {
                door_placement.doors.into_iter().map(|door| door.into_storey_local(&grid, regions)).collect()
            }
            None => Vec::new(),
        };
        Ok(Level {
            seed: layout.seed,
            metrics: GridMetrics::from_settings(&layout.grid),
            stairwells: Vec::new(),
            clearance: self.limits.clearance,
            roles: layout.roles.iter().map(|role| role.name.clone()).collect(),
            start: grid.index_to_location(*start),
            start_facing,
            goal: grid.index_to_location(*goal),
            route: route.iter().map(|&cell| grid.index_to_location(cell)).collect(),
            key_marker_indices: Marker::find_key_indices(&markers),
            markers,
            doors,
            component_count: floor.component_count,
            uses_locked_areas: false,
            warnings: floor.warnings,
            storeys: split_storeys(layout, grid, regions, heights),
        })
    }
}

/// Returns the cells that later passes must preserve: Start, Goal, fixed markers and prefab markers.
fn collect_pinned_cells(
    layout: &Layout,
    context: &GenerationContext,
    endpoints: &Endpoints,
) -> HashSet<CellIndex> {
    let fixed_marker_cells =
        layout.iter_fixed_markers().filter_map(|location| context.grid.location_to_index(location));
    let prefab_marker_cells =
        context.placed_prefabs.iter().flat_map(|instance| &instance.marker_letters).map(|&(cell, _)| cell);
    fixed_marker_cells.chain(prefab_marker_cells).chain(endpoints.cells()).collect()
}

/// Splits a possibly stacked `grid`, with its `regions` and `heights`, into storeys.
fn split_storeys(
    layout: &Layout,
    grid: Grid,
    regions: Option<Regions>,
    heights: Option<HeightMap>,
) -> Vec<Storey> {
    if !grid.is_stacked() {
        return vec![Storey::new(layout, 0, grid, regions, heights)];
    }
    let extract_storey = |storey: u8| {
        let storey_grid = grid.extract_storey(storey);
        let storey_regions =
            regions.as_ref().map(|regions| regions.extract_storey(&grid, storey, &storey_grid));
        let storey_heights = heights
            .as_ref()
            .zip(regions.as_ref())
            .map(|(heights, regions)| heights.extract_storey(&grid, storey, regions));
        Storey::new(layout, storey, storey_grid, storey_regions, storey_heights)
    };
    grid.storey_indices().map(extract_storey).collect()
}
