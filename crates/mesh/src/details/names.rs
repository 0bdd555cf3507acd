//! The names of the nodes of markers, doors, rooms and props.

use std::collections::HashMap;

use anahori_core::Level;

use crate::formats::sanitize_node_name;

/// Generates numbered node names such as `Torch_001`. Markers are numbered first, so the names of a marker
/// set called `Door` or `Room` do not depend on the level's doors and rooms.
pub(crate) struct NodeNames {
    /// The name of each marker, in the level's order.
    pub markers: Vec<String>,
    /// The name of each door, in the level's order.
    pub doors: Vec<String>,
    /// The highest number in use for each name prefix, such as `Torch`.
    last_numbers: HashMap<String, usize>,
}

impl NodeNames {
    /// Names the markers and doors of `level`.
    pub fn from_level(level: &Level) -> Self {
        let mut names = Self { markers: Vec::new(), doors: Vec::new(), last_numbers: HashMap::new() };
        names.markers = level
            .markers
            .iter()
            .map(|marker| names.allocate_name_from(&sanitize_node_name(&marker.kind), marker.number))
            .collect();
        names.doors = level.doors.iter().map(|door| names.allocate_name_from("Door", door.number)).collect();
        names
    }

    /// Returns `stem` with its next unused number.
    pub fn allocate_name(&mut self, stem: &str) -> String {
        self.allocate_name_from(stem, 0)
    }

    /// Returns `stem` with its next unused number that is at least `min_number`. This skips the numbers of
    /// markers and doors that were removed after generation, so that the others keep their names.
    fn allocate_name_from(&mut self, stem: &str, min_number: usize) -> String {
        let last_number = self.last_numbers.entry(stem.to_owned()).or_default();
        *last_number = min_number.max(*last_number + 1);
        format!("{stem}_{last_number:03}")
    }
}
