//! Renders a level as a 2D map: text, JSON, raster and vector images, and an animation.

mod atlas;
#[cfg(feature = "gif")]
pub(crate) mod gif;
pub(crate) mod height_shading;
pub(crate) mod json;
pub(crate) mod palette;
pub(crate) mod png;
pub(crate) mod rasterizer;
mod rounding;
pub(crate) mod svg;
pub(crate) mod text;
