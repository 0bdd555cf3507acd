use std::collections::HashSet;

use crate::config::Layout;
use crate::grid::{CellIndex, Grid};
use crate::level::Regions;
use crate::passes::endpoints::Endpoints;
use crate::util::Progress;

/// The input of the door pass.
pub(crate) struct DoorPassInput<'a> {
    pub layout: &'a Layout,
    pub grid: &'a Grid,
    pub regions: &'a Regions,
    pub endpoints: &'a Endpoints,
    /// The cells of Start, Goal, fixed markers and prefab markers. No door or key may be placed on them.
    pub pinned_cells: &'a HashSet<CellIndex>,
    /// The candidate cells of marker sets that failed in an earlier attempt. Keys avoid them where possible.
    pub reserved_cells: &'a HashSet<CellIndex>,
    pub progress: &'a Progress,
}
