//! A kit: prop rules in a separate file, which many presets can share.

use anahori_core::params::KitFile;
use anahori_mesh::PropSet;

anahori_core::params! {
    /// Prop rules from another file. They fill the sockets that the preset's own rules and marker sets leave empty.
    pub struct KitSettings {
        /// A `.toml` with `[[prop]]` tables, relative to the preset. Any preset file can be used.
        file as "Kit": KitFile = KitFile::default(), shown InTitle;
    }
}

/// A preset's reference to a kit file, with the rules loaded from it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Kit {
    /// The `[kit]` table.
    pub settings: KitSettings,
    /// The kit's prop rules at the time that its file was read.
    pub rules: Vec<PropSet>,
}
