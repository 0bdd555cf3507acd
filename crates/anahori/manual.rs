//! The manual, embedded so that the editor can display it offline.

macro_rules! embed_pages {
    ($($name:literal),+) => {
        /// The file name and the Markdown source of each page, in reading order.
        pub const MANUAL: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../docs/", $name)))),+];
    };
}

embed_pages!(
    "tutorial.md",
    "editor.md",
    "touch-ups.md",
    "presets.md",
    "rooms.md",
    "height.md",
    "storeys.md",
    "props.md",
    "drawn-plans.md",
    "reference.md",
    "command-line.md",
    "library.md",
    "engines.md",
    "blender.md",
    "unity.md",
    "godot.md",
    "performance.md"
);
