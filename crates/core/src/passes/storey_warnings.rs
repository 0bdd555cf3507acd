//! Reports settings that refer to a storey that does not exist or could not be used.

use crate::config::{EndpointKind, Layout};
use crate::geometry::Location;
use crate::level::Warning;

impl Layout {
    /// Returns a warning for each setting that references a cell on a nonexistent storey.
    pub(crate) fn find_missing_storeys(&self) -> Vec<Warning> {
        let marker_warnings = self
            .markers
            .iter()
            .filter_map(|set| self.check_location_storeys(format!("{}.at", set.name), set.get_fixed_cells()));
        let role_warnings = self
            .roles
            .iter()
            .filter_map(|role| self.check_location_storeys(format!("role.{}.at", role.name), &role.rule.at));
        let doorway_warning =
            self.check_location_storeys("paint.doorways".to_owned(), &self.constraints.doorways);
        marker_warnings.chain(role_warnings).chain(doorway_warning).collect()
    }

    /// Returns a warning about the setting `key` if one of its `locations` is on a nonexistent storey.
    fn check_location_storeys<P>(&self, key: String, locations: &[Location<P>]) -> Option<Warning> {
        let storey =
            locations.iter().find(|location| !self.storey_indices().contains(&location.storey))?.storey;
        Some(Warning::NoSuchStorey { key, storey })
    }

    /// Returns a warning for Start and for Goal if its entry in `actual_storeys` differs from its requested
    /// storey.
    pub(crate) fn check_endpoint_storeys(&self, actual_storeys: [u8; 2]) -> Vec<Warning> {
        let route = &self.route;
        let settings = [
            (EndpointKind::Start, route.start_storey, &route.start_role),
            (EndpointKind::Goal, route.goal_storey, &route.goal_role),
        ];
        let mut warnings = Vec::new();
        for (((endpoint, choice, role), requested), actual) in
            settings.into_iter().zip(self.get_endpoint_storeys()).zip(actual_storeys)
        {
            // An endpoint with a role may be on any storey, unless its storey is set explicitly.
            if actual != requested && (choice.0.is_some() || !role.is_set()) {
                warnings.push(Warning::EndpointOnWrongStorey { endpoint, requested, actual });
            }
        }
        warnings
    }
}
