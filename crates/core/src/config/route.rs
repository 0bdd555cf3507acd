//! Settings for connectivity, the Start and Goal endpoints, and their doorways.

use crate::geometry::CellPos;
use crate::params::{RoleName, StoreyChoice};

crate::choice! {
    /// How disconnected pieces of floor are handled.
    pub enum ConnectMode {
        /// Connects the pieces with short tunnels.
        Tunnel = "tunnel",
        /// Fills all pieces except the largest.
        Largest = "largest",
        /// Leaves the pieces disconnected.
        Off = "off",
    }
}

crate::choice! {
    /// How the Start and Goal cells are selected.
    pub enum EndpointMode {
        /// Far apart by walking distance. In a perfect maze, they are the ends of the longest path.
        Farthest = "farthest",
        /// On opposite sides of the level.
        Opposite = "opposite",
    }
}

crate::choice! {
    /// Which of Start and Goal get a doorway through the outer wall.
    pub enum DoorwayMode {
        /// The outer wall has no entrance or exit.
        Neither = "false" as "shut",
        /// An entrance near Start and an exit near Goal.
        Both = "true" as "entrance and exit",
        /// Only an entrance, for example when Goal is at the center.
        Start = "start" as "entrance only",
        /// Only an exit near Goal.
        Goal = "goal" as "exit only",
    }
}

impl DoorwayMode {
    pub(crate) fn has_doorway(self, endpoint: EndpointKind) -> bool {
        matches!(
            (self, endpoint),
            (Self::Both, _) | (Self::Start, EndpointKind::Start) | (Self::Goal, EndpointKind::Goal)
        )
    }
}

crate::choice! {
    /// The direction that Start faces.
    pub enum StartFacing {
        /// In the direction of the route's first move.
        Route = "route",
        /// Into Start's room, or along the longest line of sight, but never out of the entrance.
        Inwards = "inwards",
    }
}

crate::params! {
    /// How the floor is connected, and where the route through it starts and ends.
    pub struct RouteSettings {
        /// How disconnected pieces of floor are handled.
        connect as "Loose pieces": ConnectMode = ConnectMode::Tunnel;
        /// The amount by which connecting tunnels deviate from the shortest path, from 0 (none) to 1
        /// (maximum).
        tunnel_wander as "Tunnel winding": f64 = 0.0, in 0.0..=1.0, shown Folded, if RouteSettings::can_carve_tunnels;
        /// The minimum width of the connecting tunnels.
        tunnel_width: u32 = 1, in 1..=8, unit "cells", shown Folded, if RouteSettings::can_carve_tunnels;
        /// The maximum random width that is added to the connecting tunnels.
        tunnel_swell as "Tunnel bulges": u32 = 0, in 0..=8, unit "cells", shown Folded, if RouteSettings::can_carve_tunnels;
        /// How the Start and Goal cells are selected, unless they are fixed.
        ends as "Start and Goal": EndpointMode = EndpointMode::Farthest, if |route| route.start.is_none() || route.goal.is_none();
        /// The fixed cell of Start. It is dug if necessary.
        start as "Start fixed at": Option<CellPos> = None, shown Folded;
        /// The fixed cell of Goal. It is dug if necessary.
        goal as "Goal fixed at": Option<CellPos> = None, shown Folded;
        /// The storey of Start. The default is the first storey, and a value above the top storey means the
        /// top storey.
        start_storey: StoreyChoice = StoreyChoice(None);
        /// The storey of Goal. The default is the storey farthest from Start's.
        goal_storey: StoreyChoice = StoreyChoice(None);
        /// Places Start at the center of this role's room, unless its cell is fixed.
        start_role as "Start room": RoleName = RoleName::default(), if |route| route.start.is_none();
        /// Places Goal at the center of this role's room, unless its cell is fixed.
        goal_role as "Goal room": RoleName = RoleName::default(), if |route| route.goal.is_none();
        /// The direction that Start faces.
        start_facing as "Start faces": StartFacing = StartFacing::Route, shown Folded;
        /// Opens the outer wall with an entrance near Start, an exit near Goal, or both. For the doors of
        /// rooms, see `[doors]`.
        doors as "Outer wall": DoorwayMode = DoorwayMode::Neither;
    }
}

impl RouteSettings {
    fn can_carve_tunnels(&self) -> bool {
        self.connect != ConnectMode::Off
    }
}

/// An endpoint of the route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EndpointKind {
    /// The first cell of the route.
    Start,
    /// The last cell of the route.
    Goal,
}
