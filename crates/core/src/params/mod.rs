//! Reflection for settings.
//!
//! A parameter is declared once, in [`params!`](crate::params!), with its default, range, unit and
//! help. Validation, preset files, `--set`, the editor's panels, the JSON Schema and the reference
//! page all read that declaration through [`Params`].

mod bitmap;
mod color;
mod kind;
mod limits;
mod locations;
mod macros;
mod models;
#[doc(hidden)]
pub mod names;
mod param;
mod range_check;
mod table;
mod text;
mod value;

pub use crate::util::{find_most_similar, fold_name, is_same_name, normalize_ascii};
pub use bitmap::Bitmap;
pub use color::Color;
pub use kind::{Choice, Kind};
pub(crate) use limits::{MAX_NAME_LENGTH, MAX_PAINTED_HEIGHT};
pub(crate) use locations::numbers_to_location;
pub use locations::{FlightLayout, StairPin, StoreyChoice, StoreySet};
pub use models::{Offset, WeightedModels};
pub(crate) use names::validate_name;
pub use names::{generate_unique_name, validate_reference, validate_unique_names};
pub use param::Param;
pub use table::{ParamSpec, ParamVisibility, Params};
pub use text::{KitFile, Legend, MarkerName, Properties, RoleName, RoomPrefabName};
pub use value::{AUTO, Value};
