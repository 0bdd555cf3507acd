//! Prop rules, as stored in a preset.

use std::collections::BTreeMap;
use std::sync::Arc;

use anahori_core::params::{MarkerName, Params, RoleName, find_most_similar};
use anahori_core::{Appearance, Error, choice, params};

use crate::scene::Asset;

choice! {
    /// The kind of location at which a prop rule places models.
    pub enum Socket {
        /// The markers of one marker set. A kit uses this to give them models.
        Markers = "markers",
        /// The keys of the locks.
        Keys = "keys",
        /// The leaves of doors. Models are stretched to fill the opening.
        Doors = "doors",
        /// The leaves of locked doors only. Models are stretched to fill the opening.
        LockedDoors = "locked-doors" as "locked doors",
        /// A frame around each door. If the frame model includes a door, that door is used as the leaf.
        Doorways = "doorways",
        /// A frame across passages that are one cell wide, at regular intervals.
        Passages = "passages",
        /// Each flight of stairs. The models replace its steps.
        Stairs = "stairs",
        /// Each floor tile.
        Floors = "floors",
        /// Each ceiling tile. A floor piece is flipped to face down.
        Ceilings = "ceilings",
        /// Each wall. Pieces are repeated horizontally and vertically.
        Walls = "walls",
        /// Each wall corner. The wall pieces are shortened to fit the arms of the corner piece.
        Corners = "corners",
        /// Each convex wall corner.
        Pillars = "pillars",
    }
}

params! {
    /// A named rule that places a model at every location of one kind. It also accepts the model keys of a
    /// marker set.
    pub struct PropRule {
        /// The kind of location that gets the models.
        on as "Goes on": Socket = Socket::Walls;
        /// The name of the marker set whose markers get the models.
        marker as "Marker set": MarkerName = MarkerName::default(), if |rule| rule.on == Socket::Markers;
        /// Restricts the rule to rooms with this role, where it overrides a rule with no role. It is ignored
        /// for stairs, which may lie between rooms.
        role as "Only in": RoleName = RoleName::default(), shown Folded, if |rule| rule.on != Socket::Stairs;
        /// The distance between consecutive frames.
        spacing: u32 = 3, in 1..=100, unit "cells", if |rule| rule.on == Socket::Passages;
        /// Marks the rule as a copy of a kit's rule, as stored in an exported `.glb`. Setting another
        /// `kit.file` replaces it.
        from_kit as "Part of a kit": bool = false, shown Folded, if |rule| rule.from_kit;
    }
    with {
        /// The model and light settings for each location.
        appearance: Appearance;
    }
}

impl PropRule {
    /// Returns the role that the rule is restricted to, or `None` if `role` is not set. Also returns `None`
    /// for a stairs rule, because a flight may be between two rooms.
    pub fn get_role_filter(&self) -> Option<&RoleName> {
        (self.role.is_set() && self.on != Socket::Stairs).then_some(&self.role)
    }
}

/// A named prop rule.
#[derive(Debug, Clone, PartialEq)]
pub struct PropSet {
    /// The rule's name in the preset.
    pub name: String,
    /// The rule's settings.
    pub rule: PropRule,
}

/// The prop rules of a level, and the user's assets that they refer to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PropConfig {
    /// The rules, in priority order: if several match a socket, the first applies.
    pub props: Vec<PropSet>,
    /// The assets, by a file name that ends in `.glb`. A rule skips any file that is missing from this map.
    pub assets: BTreeMap<String, Arc<Asset>>,
}

impl PropConfig {
    /// The maximum number of prop rules in a preset.
    pub const MAX_RULE_COUNT: usize = 128;

    /// Returns an error if a parameter is out of range, or if a rule names an unknown built-in model.
    pub fn validate(&self) -> Result<(), Error> {
        for PropSet { name, rule } in &self.props {
            let validate_rule = || {
                rule.validate()?;
                rule.appearance.validate()?;
                rule.appearance
                    .model
                    .iter_names()
                    .try_for_each(Asset::check_name)
                    .map_err(|message| Error::setting("model", message))
            };
            validate_rule().map_err(|error| error.with_key_prefix(name).with_key_prefix("prop"))?;
        }
        Ok(())
    }
}

impl Asset {
    /// Returns whether the model name `name` refers to a file rather than to a built-in model.
    pub fn is_file_name(name: &str) -> bool {
        name.contains('.')
    }

    /// Returns an error with a suggestion if `name` is neither a file name nor the name of a built-in model.
    pub fn check_name(name: &str) -> Result<(), String> {
        if Self::is_file_name(name) || Self::load_built_in(name).is_some() {
            return Ok(());
        }
        let suggestion = find_most_similar(name, Self::list_built_in_names()).unwrap_or_default();
        Err(format!(
            "there is no built-in model called {name:?}; the nearest is {suggestion:?}, and a file ends in .glb or .gltf"
        ))
    }
}
