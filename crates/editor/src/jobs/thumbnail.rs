use std::sync::Arc;

use anahori::Level;
use anahori::internal::{MapColor, MapRasterizer};

/// A small map image of the storey that contains Start.
pub struct Thumbnail {
    pub size: [usize; 2],
    /// The sRGBA pixels, in row-major order.
    pub pixels: Vec<[u8; 4]>,
}

impl Thumbnail {
    pub fn from_level(level: &Level) -> Arc<Self> {
        let rasterizer = MapRasterizer::with_max_side(&level.metrics, 160);
        Arc::new(Self {
            size: rasterizer.size(),
            pixels: rasterizer.render_storey(level, level.start.storey, MapColor::to_shaded_rgba),
        })
    }
}
