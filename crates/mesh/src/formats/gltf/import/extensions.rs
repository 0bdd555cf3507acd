//! Lists the glTF extensions that the importer implements or can ignore.

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const WEBP: &str = "EXT_texture_webp";

const IMPLEMENTED_EXTENSIONS: [&str; 13] = [
    DRACO,
    INSTANCING,
    MESHOPT[0],
    MESHOPT[1],
    TEXTURE_TRANSFORM,
    VISIBILITY,
    WEBP,
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
];

/// Prefixes of the extensions that change neither geometry nor how data is stored.
const IGNORABLE_PREFIXES: [&str; 3] = ["KHR_materials_", "KHR_lights_punctual", "KHR_animation_pointer"];

pub(super) fn is_implemented(name: &str) -> bool {
    IMPLEMENTED_EXTENSIONS.contains(&name)
}

/// Returns an error if an extension in `required` is neither implemented nor ignorable.
pub(super) fn check_required_extensions(required: &[String]) -> Result<(), String> {
    let is_ignorable = |name: &str| IGNORABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    match required.iter().find(|name| !is_implemented(name) && !is_ignorable(name)) {
        Some(name) => {
            Err(format!("it requires the unsupported extension {name:.64}: export it again without that"))
        }
        None => Ok(()),
    }
}
