use crate::geometry::Direction;
use crate::grid::{GenerationContext, Grid, TileFlags, TileIndex};
use crate::util::{Cancelled, Progress, Rng, run_bfs};

/// A bit set of directions.
pub(super) type DirectionMask = u8;

const ALL_DIRECTIONS: DirectionMask = 15;
/// Node flag: the node is part of the maze.
const PRESENT: u8 = 16;
/// Node flag: the node is present and not yet carved.
const UNVISITED: u8 = 128;

pub(super) fn to_direction_mask(direction: Direction) -> DirectionMask {
    1 << direction as u8
}

/// The graph of a maze. Its nodes are the tiles with an odd column and an odd row, on thick and thin grids
/// alike.
///
/// Node indices use the grid's row stride, so a node's tile index is `2 * node - stride - 1`. A border of
/// absent nodes makes bounds checks on neighbors unnecessary.
pub(super) struct Lattice<'a, 'b> {
    context: &'a mut GenerationContext<'b>,
    /// Per node: the mask of directions in which it may be linked, plus `PRESENT` and `UNVISITED`.
    node_flags: Vec<u8>,
    neighbor_offsets: [isize; 4],
    stride: usize,
    pub width: usize,
    pub height: usize,
    /// Whether the lattice has no obstacles, so that no node or edge is missing.
    pub is_complete: bool,
}

impl<'a, 'b> Lattice<'a, 'b> {
    pub fn new(context: &'a mut GenerationContext<'b>) -> Result<Self, Cancelled> {
        let grid = &context.grid;
        let (stride, width, height) =
            (grid.column_count(), (grid.column_count() - 1) / 2, (grid.row_count() - 1) / 2);
        let merge_row_flags =
            |y: usize| grid.get_row_bits(y)[1..stride - 1].iter().fold(0, |merged, flags| merged | flags);
        // Wall tiles may still have the `ROOM` or `CORRIDOR` flag from an earlier step. They are not
        // obstacles.
        let is_complete = (1..grid.row_count() - 1)
            .all(|y| merge_row_flags(y) & !(TileFlags::ROOM | TileFlags::CORRIDOR).bits() == 0);
        let mut lattice = Self {
            node_flags: vec![0; stride * (height + 2)],
            neighbor_offsets: [1, stride as isize, -1, -(stride as isize)],
            stride,
            width,
            height,
            is_complete,
            context,
        };
        if is_complete {
            lattice.allow_all_links();
        } else {
            lattice.allow_links_around_obstacles()?;
        }
        Ok(lattice)
    }

    fn allow_all_links(&mut self) {
        for y in 0..self.height {
            let mask_if =
                |is_at_edge: bool, direction| if is_at_edge { to_direction_mask(direction) } else { 0 };
            let directions = ALL_DIRECTIONS
                ^ mask_if(y == 0, Direction::North)
                ^ mask_if(y == self.height - 1, Direction::South);
            let row = self.get_node_index(0, y)..self.get_node_index(self.width, y);
            self.node_flags[row.clone()].fill(PRESENT | UNVISITED | directions);
            self.node_flags[row.start] &= !to_direction_mask(Direction::West);
            self.node_flags[row.end - 1] &= !to_direction_mask(Direction::East);
        }
    }

    fn allow_links_around_obstacles(&mut self) -> Result<(), Cancelled> {
        // On a thick grid the maze keeps one tile of wall between itself and existing floor.
        let is_usable = |grid: &Grid, tile: TileIndex| {
            !grid.has_flags(tile, TileFlags::FLOOR | TileFlags::SOLID)
                && (grid.is_thin()
                    || grid
                        .get_neighborhood(tile)
                        .into_iter()
                        .all(|tile| !grid.has_flags(tile, TileFlags::FLOOR)))
        };
        for node in self.iter_nodes() {
            let (grid, tile) = (&self.context.grid, self.get_tile_index(node));
            if is_usable(grid, tile) {
                self.node_flags[node] = PRESENT | UNVISITED;
                for direction in [Direction::West, Direction::North] {
                    let neighbor = self.get_neighbor(node, direction);
                    if self.is_present(neighbor) && is_usable(grid, grid.get_adjacent_tile(tile, direction)) {
                        self.node_flags[node] |= to_direction_mask(direction);
                        self.node_flags[neighbor] |= to_direction_mask(direction.opposite());
                    }
                }
            }
            self.context.progress.check_cancelled()?;
        }
        Ok(())
    }

    /// Returns whether the grid has floor from painting or an earlier step. Valid only before the maze is
    /// carved.
    pub fn has_existing_floor(&self) -> bool {
        !self.is_complete && self.context.grid.count_cells(TileFlags::FLOOR) > 0
    }

    pub fn progress(&self) -> &'b Progress {
        self.context.progress
    }

    /// Returns the length of a table that is indexed by node.
    pub fn node_table_len(&self) -> usize {
        self.node_flags.len()
    }

    #[inline]
    pub fn get_node_index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x + 1
    }

    /// Iterates over all nodes, present or absent, in row-major order.
    pub fn iter_nodes(&self) -> impl Iterator<Item = usize> + use<> {
        let Self { width, height, stride, .. } = *self;
        (1..=height).flat_map(move |y| y * stride + 1..y * stride + 1 + width)
    }

    /// Calls `grow_tree` on a random root, then on each node that is still unvisited, so that every connected
    /// component is covered.
    pub fn grow_each_component(
        &mut self,
        rng: &mut Rng,
        mut grow_tree: impl FnMut(&mut Self, &mut Rng, usize) -> Result<(), Cancelled>,
    ) -> Result<(), Cancelled> {
        let first_root = self.get_node_index(rng.next_below(self.width), rng.next_below(self.height));
        for root in [first_root].into_iter().chain(self.iter_nodes()) {
            if self.is_unvisited(root) {
                self.visit_node(root);
                grow_tree(self, rng, root)?;
            }
            // A lattice with no obstacles has one component.
            if self.is_complete {
                break;
            }
        }
        Ok(())
    }

    /// Returns the connected component of `root` by BFS, and marks it in `visited`, which may be empty on the
    /// first call.
    pub fn find_component(&self, root: usize, visited: &mut Vec<bool>) -> Vec<u32> {
        visited.resize(self.node_table_len(), false);
        visited[root] = true;
        let list_neighbors = |node: u32| {
            let directions =
                Direction::ALL.into_iter().filter(move |&direction| self.can_link(node as usize, direction));
            directions.map(move |direction| self.get_neighbor(node as usize, direction) as u32)
        };
        let mut component = vec![root as u32];
        run_bfs(&mut component, list_neighbors, |_, node| {
            !std::mem::replace(&mut visited[node as usize], true)
        });
        component
    }

    /// Returns the maximum number of moves for a random walk, or `u64::MAX` if the lattice has no obstacles.
    /// In a shape such as a long spiral the walk takes quadratic time, so it stops at this limit and
    /// Kruskal's algorithm completes the maze.
    pub fn compute_move_budget(&self) -> u64 {
        if self.is_complete {
            return u64::MAX;
        }
        let node_count = self.iter_nodes().filter(|&node| self.is_present(node)).count() as u64;
        node_count * u64::from((node_count + 2).ilog2()).pow(2) + 1_000_000
    }

    #[inline]
    pub fn get_neighbor(&self, node: usize, direction: Direction) -> usize {
        node.wrapping_add_signed(self.neighbor_offsets[direction as usize])
    }

    #[inline]
    pub fn is_present(&self, node: usize) -> bool {
        self.node_flags[node] & PRESENT != 0
    }

    #[inline]
    pub fn is_unvisited(&self, node: usize) -> bool {
        self.node_flags[node] & UNVISITED != 0
    }

    /// Returns the directions in which `node` may be linked.
    #[inline]
    pub fn get_allowed_directions(&self, node: usize) -> DirectionMask {
        self.node_flags[node] & ALL_DIRECTIONS
    }

    #[inline]
    pub fn can_link(&self, node: usize, direction: Direction) -> bool {
        self.node_flags[node] & to_direction_mask(direction) != 0
    }

    /// Returns the allowed directions from `node` to unvisited nodes.
    #[inline]
    pub fn get_unvisited_directions(&self, node: usize) -> DirectionMask {
        let get_unvisited_bit =
            |direction| (self.node_flags[self.get_neighbor(node, direction)] / UNVISITED) << direction as u8;
        self.node_flags[node]
            & (get_unvisited_bit(Direction::East)
                | get_unvisited_bit(Direction::South)
                | get_unvisited_bit(Direction::West)
                | get_unvisited_bit(Direction::North))
    }

    /// Returns the allowed directions from `node` to visited nodes.
    #[inline]
    pub fn get_visited_directions(&self, node: usize) -> DirectionMask {
        self.get_allowed_directions(node) & !self.get_unvisited_directions(node)
    }

    pub fn is_linked(&self, node: usize, direction: Direction) -> bool {
        self.context.grid.is_open(self.get_tile_index(node), direction)
    }

    /// Marks `node` as visited and carves its tile, if the node is present.
    #[inline]
    pub fn visit_node(&mut self, node: usize) {
        let (tile, is_present) = (self.get_tile_index(node), self.is_present(node));
        self.node_flags[node] &= !UNVISITED;
        self.context.grid.set_flags(tile, TileFlags::FLOOR.keep_if(is_present));
    }

    /// Carves from `node` to its neighbor in `direction`, and returns that neighbor. The link must be
    /// allowed.
    #[inline(always)]
    pub fn carve_link(&mut self, node: usize, direction: Direction) -> Result<usize, Cancelled> {
        let next = self.get_neighbor(node, direction);
        let tile = self.get_tile_index(next);
        self.node_flags[next] &= !UNVISITED;
        // Both tiles are carvable wall with no painted flags, so their flags can be overwritten.
        let wall = tile.midpoint(self.get_tile_index(node));
        self.context.grid.replace_flags(tile, TileFlags::FLOOR);
        self.context.grid.replace_flags(wall, TileFlags::FLOOR);
        self.context.tick([tile])?;
        Ok(next)
    }

    /// Links `node` in `direction` if that is allowed, and returns whether it was.
    #[inline(always)]
    pub fn try_carve_link(&mut self, node: usize, direction: Direction) -> Result<bool, Cancelled> {
        let is_allowed = self.can_link(node, direction);
        if is_allowed {
            self.carve_link(node, direction)?;
        }
        Ok(is_allowed)
    }

    /// Reports `node` to the playback observer as the position of the random walk, without carving.
    #[inline]
    pub fn report_walker_position(&mut self, node: usize) -> Result<(), Cancelled> {
        self.context.tick([self.get_tile_index(node)])
    }

    /// Appends the move from `node` in `direction` to the backtracking path that playback displays.
    #[inline]
    pub fn record_trail(&mut self, node: usize, direction: Direction) -> Result<(), Cancelled> {
        self.context
            .extend_trail(self.get_tile_index(node), self.get_tile_index(self.get_neighbor(node, direction)))
    }

    #[inline]
    fn get_tile_index(&self, node: usize) -> TileIndex {
        self.context.grid.node_to_tile(node)
    }
}
