//! Adds Godot's import hints (name suffixes such as `-col`) to exported nodes, and neutralizes them in
//! user-supplied names.

use crate::scene::{Asset, AssetNode, Collision, Node};

/// Suffixes that make Godot's importer change a node, when they follow `-`, `_` or `$`.
const NODE_HINTS: [&str; 11] = [
    "col",
    "colonly",
    "convcol",
    "convcolonly",
    "navmesh",
    "occ",
    "occonly",
    "noimp",
    "rigid",
    "vehicle",
    "wheel",
];
/// Suffixes that make Godot's importer enable transparency or vertex colors on a material.
const MATERIAL_HINTS: [&str; 2] = ["alpha", "vcol"];
/// The suffix that makes Godot's importer skip a node.
pub(super) const NO_IMPORT_SUFFIX: &str = "-noimp";

/// The maximum length of a sanitized name. Blender 4 truncates names at 63 bytes, and the remainder is
/// reserved for numeric suffixes.
const MAX_STEM_BYTES: usize = 48;
/// The maximum length of a base name to which both a number and a collision suffix can be appended.
const MAX_SHORT_STEM_BYTES: usize = 40;

/// Returns the name of `node` in an exported file, with the suffix that makes Godot give it a collider.
pub fn format_node_name(node: &Node) -> String {
    let suffix = match node.collision {
        Collision::None => "",
        Collision::Hull => "-convcol",
        Collision::Triangles => "-col",
    };
    [&node.name, suffix].concat()
}

/// Returns `mesh_name` with the suffix for the collision type `collision`, such as `_Hull`.
pub(super) fn format_variant_name(mesh_name: &str, collision: Collision) -> String {
    let suffix = match collision {
        Collision::None => "_None",
        Collision::Hull => "_Hull",
        Collision::Triangles => "_Triangles",
    };
    [mesh_name, suffix].concat()
}

/// Returns `stem` if `number` is 1, and otherwise `{stem}_{number}`, with `stem` truncated to
/// `MAX_SHORT_STEM_BYTES`.
pub(super) fn format_numbered_name(stem: &str, number: usize) -> String {
    if number == 1 { stem.to_owned() } else { format!("{}_{number}", truncate_stem(stem)) }
}

fn truncate_stem(stem: &str) -> &str {
    &stem[..stem.floor_char_boundary(MAX_SHORT_STEM_BYTES)]
}

/// Returns a base name, such as `Prop_chest`, for each node of `asset`. It names the node's mesh and prefixes
/// the names of its instances.
pub(crate) fn list_prop_stems(asset_name: &str, asset: &Asset) -> Vec<String> {
    let file_stem = asset_name.split('.').next().unwrap_or_default();
    let format_stem = |node: &AssetNode| {
        let name = &node.mesh.name;
        let stem = if asset.nodes.len() == 1 || name.is_empty() || name.eq_ignore_ascii_case(file_stem) {
            format!("Prop_{file_stem}")
        } else if name.starts_with(file_stem) {
            format!("Prop_{name}")
        } else {
            format!("Prop_{file_stem}_{name}")
        };
        sanitize_node_name(truncate_stem(&stem))
    };
    asset.nodes.iter().map(format_stem).collect()
}

/// Replaces the characters of `name` that importers reject with `_`, and neutralizes any Godot node import
/// hint: `cart_wheel` becomes `cartwheel`.
pub(crate) fn sanitize_node_name(name: &str) -> String {
    sanitize_name(name, &NODE_HINTS)
}

/// Sanitizes `name` as [`sanitize_node_name`] does, and also neutralizes Godot's material import hints, such
/// as `-alpha`. It is idempotent.
pub(crate) fn sanitize_material_name(name: &str) -> String {
    sanitize_name(name, &[NODE_HINTS.as_slice(), &MATERIAL_HINTS].concat()).trim().to_owned()
}

/// Replaces the characters that importers reject, and removes the separator before any of `suffixes`.
fn sanitize_name(name: &str, suffixes: &[&str]) -> String {
    let mut sanitized = name.trim().replace(|c: char| c.is_control() || "$.:@/\\\"%".contains(c), "_");
    sanitized.truncate(sanitized.floor_char_boundary(MAX_STEM_BYTES));
    loop {
        let stem = sanitized.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || c == '_');
        match stem.rfind(['-', '_']) {
            Some(index) if suffixes.iter().any(|suffix| suffix.eq_ignore_ascii_case(&stem[index + 1..])) => {
                sanitized.remove(index)
            }
            _ => return sanitized,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::sanitize_node_name;

    #[test]
    fn names_never_end_in_an_importer_suffix() {
        let cases = [
            ("cart_wheel", "cartwheel"),
            ("cart_wheel_3", "cartwheel_3"),
            ("a--COL", "aCOL"),
            ("x$noimp", "xnoimp"),
            ("宝箱", "宝箱"),
            ("wheel", "wheel"),
            ("red_column", "red_column"),
        ];
        for (input, expected) in cases {
            assert_eq!(sanitize_node_name(input), expected);
        }
    }
}
