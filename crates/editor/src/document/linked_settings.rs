//! Updates dependent settings when one setting is edited, such as a material's color when its texture
//! changes.

use anahori::config::{Material, Table, Texture};
use anahori::params::{Param, Value};
use anahori::scene::Surface;
use anahori::steps::Action;
use anahori::{Error, Preset};

/// The name, default sRGB color and repeat size in meters of each built-in texture. The textures themselves
/// are grayscale and of equal size.
const TEXTURE_DEFAULTS: [(&str, [f64; 3], f64); 9] = [
    ("stone", [0.72, 0.7, 0.66], 3.0),
    ("brick", [0.7, 0.42, 0.34], 2.0),
    ("flagstone", [0.66, 0.64, 0.6], 4.0),
    ("wood", [0.66, 0.48, 0.3], 2.0),
    ("rock", [0.6, 0.55, 0.5], 5.0),
    ("dirt", [0.66, 0.6, 0.52], 4.0),
    ("gravel", [0.84, 0.78, 0.66], 2.0),
    ("hedge", [0.36, 0.58, 0.28], 2.0),
    ("grass", [0.42, 0.62, 0.3], 3.0),
];

/// Returns the material that owns the parameter at `index` of `table`, or `None` if that parameter is not a
/// material's texture.
fn find_texture_material(preset: &mut Preset, table: Table, index: usize) -> Option<&mut Material> {
    match table {
        _ if preset.get_params(table).specs()[index].kind != Texture::KIND => None,
        Table::Material(surface) => Some(&mut preset.materials.surfaces[surface as usize]),
        Table::RoleMaterialAppearance(rule_index) => {
            Some(&mut preset.materials.role_materials[rule_index].rule.material)
        }
        _ => None,
    }
}

/// Calls [`Preset::set_by_index`], then updates the dependent settings.
///
/// Selecting a built-in texture also sets its material's `color` and `texture_scale`. A new built-in wall
/// texture is copied to the wall top if both had the same texture. In a rooms step, `min_size <= max_size` is
/// enforced.
pub fn assign_parameter(preset: &mut Preset, table: Table, index: usize, value: &Value) -> Result<(), Error> {
    let previous_preset = preset.clone();
    preset.set_by_index(table, index, value)?;
    if let Some(&(_, color, scale)) = TEXTURE_DEFAULTS.iter().find(|(name, ..)| value.as_text() == Some(name))
        && let Some(material) = find_texture_material(preset, table, index)
    {
        (material.color.0, material.texture_scale) = (color, scale);
        let texture = material.texture.clone();
        let wall_top = &mut preset.materials.surfaces[Surface::WallTop as usize];
        if table == Table::Material(Surface::Wall)
            && wall_top.texture == previous_preset.materials.surfaces[Surface::Wall as usize].texture
        {
            (wall_top.texture, wall_top.color.0, wall_top.texture_scale) = (texture, color, scale);
        }
    }
    if let Table::Step(step_index) = table
        && let (Action::Rooms(rooms), Action::Rooms(previous_rooms)) =
            (&mut preset.layout.steps[step_index].action, &previous_preset.layout.steps[step_index].action)
    {
        // Clamp the other bound to the one that was edited.
        if rooms.min_size != previous_rooms.min_size {
            rooms.max_size = rooms.max_size.max(rooms.min_size);
        } else if rooms.max_size != previous_rooms.max_size {
            rooms.min_size = rooms.min_size.min(rooms.max_size);
        }
    }
    Ok(())
}

/// Resets the color to white if the parameter at `index` of `table` is a material's texture, so that a loaded
/// image is not tinted.
pub fn reset_texture_tint(preset: &mut Preset, table: Table, index: usize) {
    if let Some(material) = find_texture_material(preset, table, index) {
        material.color.0 = [1.0; 3];
    }
}
