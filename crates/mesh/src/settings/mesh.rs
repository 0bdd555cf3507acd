use anahori_core::params::Params;
use anahori_core::{GridMetrics, choice, params};

choice! {
    /// The method that converts the grid to geometry.
    pub enum Style {
        /// Vertical walls that form one closed surface.
        Solid = "solid",
        /// One separate box for each wall tile, on a slab.
        Boxes = "boxes",
        /// Smoothed, noise-displaced walls, for rock or hedges.
        Organic = "organic",
    }
}

choice! {
    /// The shape of wall corners, seen from above.
    pub enum Corners {
        /// Right angles.
        Sharp = "sharp",
        /// A flat chamfer.
        Bevel = "bevel",
        /// Rounded, with smooth shading.
        Round = "round",
    }
}

choice! {
    /// The cross-section of organic walls.
    pub enum Profile {
        /// Nearly vertical, with a small curve at the bottom and the top.
        Rough = "rough",
        /// Concave, so that a roofed passage is a tube.
        Round = "round",
        /// Vertical and straight, with square ends, for clipped hedges.
        Clipped = "clipped",
    }
}

choice! {
    /// The shading of organic surfaces.
    pub enum Shading {
        /// Normals are interpolated across triangles.
        Smooth = "smooth",
        /// Each triangle has one normal, for a low-poly look.
        Faceted = "faceted",
    }
}

choice! {
    /// The position of the model's origin.
    pub enum Origin {
        /// At the center of the level.
        Center = "center",
        /// At the grid's top left corner, so that resizing the grid does not move placed props.
        Corner = "corner",
    }
}

impl Origin {
    /// Returns the world X and Z of the top left corner of the grid that `metrics` describes.
    pub fn get_top_left(self, metrics: &GridMetrics) -> [f64; 2] {
        metrics.size().map(|length| if self == Self::Center { -length / 2.0 } else { 0.0 })
    }
}

params! {
    /// The settings of the geometry that is built from the grid.
    pub struct MeshSettings {
        /// The method that converts the grid to geometry.
        style: Style = Style::Solid;
        /// The height of the walls.
        wall_height: f64 = 3.0, in 0.1..=50.0, unit "m";
        /// Seals the level with a roof.
        ceiling as "Roof": bool = false;
        /// The thickness of the roof.
        ceiling_thickness as "Roof thickness": f64 = 0.5, in 0.02..=10.0, unit "m", shown Folded, if |mesh| mesh.ceiling;
        /// The rise of an organic ceiling over wide floor areas. At 1, a round chamber is a hemisphere.
        vault as "Domed ceilings": f64 = 0.0, in 0.0..=2.0, if |mesh| mesh.ceiling && mesh.is_organic();
        /// The thickness of the slab under the floor.
        floor_thickness: f64 = 0.5, in 0.02..=10.0, unit "m", shown Folded;
        /// Trims the rock to about this thickness around the floor, in whole tiles. At 0 it fills the grid.
        shell_thickness as "Trim rock to": f64 = 0.0, in 0.0..=100.0, unit "m";
        /// The distance that exterior ground extends beyond the grid, level with the doorways; 0 disables it.
        ground as "Ground outside": f64 = 0.0, in 0.0..=500.0, unit "m";
        /// The approximate depth of a walled court outside each doorway, which keeps players in the level; 0
        /// disables it.
        forecourt as "Court outside doors": f64 = 0.0, in 0.0..=50.0, unit "m";
        /// The shape of wall corners, seen from above.
        corners: Corners = Corners::Sharp, if |mesh| mesh.style == Style::Solid;
        /// The size of a bevel or rounding. It is limited to less than half a tile.
        corner_size: f64 = 0.4, in 0.02..=10.0, unit "m", if |mesh| mesh.style == Style::Solid && mesh.corners != Corners::Sharp;
        /// The height of the skirting along the bottom of the walls; 0 disables it.
        skirting: f64 = 0.0, in 0.0..=2.0, unit "m", if |mesh| mesh.style == Style::Solid;
        /// The height of the cornice along the top of the walls; 0 disables it.
        cornice: f64 = 0.0, in 0.0..=2.0, unit "m", if |mesh| mesh.style == Style::Solid;
        /// The cross-section of organic walls.
        profile as "Wall shape": Profile = Profile::Rough, if MeshSettings::is_organic;
        /// The amount of smoothing applied to wall outlines.
        smoothness: f64 = 0.7, in 0.0..=1.0, if |mesh| mesh.is_organic() && mesh.profile != Profile::Clipped;
        /// The amplitude of the noise that displaces walls and floors.
        roughness: f64 = 0.6, in 0.0..=1.0, if MeshSettings::is_organic;
        /// The typical width of a bulge.
        feature_size as "Bulge size": f64 = 5.0, in 1.0..=50.0, unit "m", shown Folded, if MeshSettings::is_organic;
        /// The subdivision level of surfaces. Each level roughly triples the triangle count.
        detail: u32 = 2, in 1..=4, if MeshSettings::is_organic;
        /// The shading of organic surfaces.
        shading: Shading = Shading::Smooth, if MeshSettings::is_organic;
        /// The approximate side length of a chunk, which engines cull and light separately; 0 gives a single
        /// chunk.
        chunk_size: f64 = 128.0, in 0.0..=10000.0, unit "m", shown WithExport;
        /// Makes chunks smaller, down to 16 m, until at most this many lights reach each. Forward renderers draw 8 on a mesh; 0 is no limit.
        lights_per_chunk: u32 = 8, in 0..=1000, shown WithExport, if |mesh| mesh.chunk_size > 0.0;
        /// Exports floor, walls, wall tops and ceiling as separate objects.
        separate as "Split by surface": bool = false, shown WithExport;
        /// Exports the roof as separate objects, so that it can be hidden.
        separate_roof as "Roof apart": bool = false, shown WithExport, if |mesh| mesh.ceiling && !mesh.separate;
        /// The position of the model's origin.
        origin: Origin = Origin::Center, shown WithExport;
        /// Adds a second, packed UV set for baking light.
        lightmap as "Lightmap UVs": bool = true, shown WithExport;
    }
}

impl MeshSettings {
    /// Lists the keys that have a non-default value and apply only to a style other than `self.style`.
    pub fn list_keys_ignored_by_style(&self) -> Vec<&'static str> {
        let applies_in = |index: usize, style: Style| Self { style, ..self.clone() }.is_applicable(index);
        let is_ignored = |&index: &usize| {
            self.get(index) != self.get_default(index)
                && !self.is_applicable(index)
                && Style::ALL.iter().any(|&style| applies_in(index, style))
        };
        (0..self.specs().len()).filter(is_ignored).map(|index| self.specs()[index].name).collect()
    }

    pub(crate) fn is_trimmed(&self) -> bool {
        self.shell_thickness > 0.0
    }

    fn is_organic(&self) -> bool {
        self.style == Style::Organic
    }
}
