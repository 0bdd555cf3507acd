//! [`Preset`], the document type. `document` defines it, and each other module adds one group of methods.

mod asset_context;
mod asset_loading;
mod asset_sources;
mod built_in;
mod document;
mod glb;
mod keys;
mod kit;
mod kit_files;
mod kit_rules;
mod list;
mod migration;
mod open;
mod parse;
mod references;
mod save;
mod serialize;
mod table;
mod toml_values;
mod warnings;

pub use self::built_in::BuiltIn;
pub(crate) use self::document::FORMAT_VERSION;
pub use self::document::Preset;
pub use self::glb::is_externally_modified;
pub use self::kit::{Kit, KitSettings};
pub use self::list::TableArray;
pub use self::table::Table;
pub use self::toml_values::parse_cli_value;
