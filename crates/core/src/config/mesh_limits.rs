//! The properties of the mesh that generation depends on.

/// The vertical space that a meshed storey occupies. The default matches the default mesh settings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clearance {
    /// The height from a passage's floor to the highest point of its ceiling, in meters.
    pub passage_height: f64,
    /// The thickness of the roof, in meters.
    pub roof_thickness: f64,
    /// The thickness of the slab under the floor, in meters.
    pub slab_thickness: f64,
}

impl Default for Clearance {
    fn default() -> Self {
        Self { passage_height: 3.0, roof_thickness: 0.5, slab_thickness: 0.5 }
    }
}

crate::choice! {
    /// How the floor changes height. The mesh style determines it.
    pub enum Terrain {
        /// Level floors, separated by ledges and connected by stairs.
        Terraces = "terraces",
        /// Continuous slopes that are walkable everywhere.
        Slopes = "slopes",
    }
}

#[expect(clippy::derivable_impls, reason = "`choice!` takes no attribute on a variant")]
impl Default for Terrain {
    fn default() -> Self {
        Self::Terraces
    }
}

/// The properties of the mesh that generation must respect. The default matches the default mesh settings.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MeshLimits {
    /// The terrain type that the mesh style can build. It has no effect on a flat level with one storey.
    pub terrain: Terrain,
    /// The vertical space per storey. It has no effect on a level with one storey.
    pub clearance: Clearance,
}
