//! The table of step kinds.

use super::braid::Braid;
use super::cellular::Cellular;
use super::despeckle::Despeckle;
use super::maze::Maze;
use super::mirror::Mirror;
use super::prune::Prune;
use super::rooms::Rooms;
use super::smooth::Smooth;
use super::walk::Walk;
use super::widen::Widen;
use crate::params::Params;
use crate::util::is_same_name;

/// Declares `Action` from rows of `Type = "kind" as "Label"`.
///
/// The kind is stored in presets and is the default label of the step's RNG stream, so it must never change.
macro_rules! actions {
    ($($action:ident = $kind:literal as $label:literal,)+) => {
        /// The kind of a step, with its parameters.
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub enum Action {
            $(#[doc = concat!("The `", $kind, "` step.")] $action($action),)+
        }

        $(impl From<$action> for Action {
            fn from(action: $action) -> Self {
                Self::$action(action)
            }
        })+

        impl Action {
            /// Returns one action of each kind, with default parameters.
            pub fn all() -> Vec<Self> {
                vec![$($action::default().into(),)+]
            }

            /// Returns the step's `kind`, as stored in presets.
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$action(_) => $kind,)+ }
            }

            /// Returns the name that the editor displays.
            pub fn label(&self) -> &'static str {
                match self { $(Self::$action(_) => $label,)+ }
            }

            /// Returns the parameters, for reading by reflection.
            pub fn params(&self) -> &dyn Params {
                match self { $(Self::$action(action) => action,)+ }
            }

            /// Returns the parameters, for editing by reflection.
            pub fn params_mut(&mut self) -> &mut dyn Params {
                match self { $(Self::$action(action) => action,)+ }
            }

        }
    };
}

actions! {
    Walk = "walk" as "Drunkard's cave",
    Cellular = "cellular" as "Cellular cave",
    Maze = "maze" as "Maze",
    Rooms = "rooms" as "Rooms",
    Braid = "braid" as "Open dead ends",
    Prune = "prune" as "Shorten dead ends",
    Smooth = "smooth" as "Smooth",
    Widen = "widen" as "Widen",
    Despeckle = "despeckle" as "Remove specks",
    Mirror = "mirror" as "Mirror",
}

impl Action {
    /// Returns the action whose kind matches `name`, with default parameters.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().into_iter().find(|action| is_same_name(action.kind(), name))
    }

    /// Returns whether the step creates floor, as opposed to refining existing floor.
    pub(crate) fn creates_floor(&self) -> bool {
        matches!(self, Self::Walk(_) | Self::Cellular(_) | Self::Maze(_) | Self::Rooms(_))
    }
}
