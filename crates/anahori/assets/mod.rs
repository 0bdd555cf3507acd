//! Locates and decodes the files that a preset references: textures, shape masks and models.

pub(crate) mod decode;
pub(crate) mod location;
pub(crate) mod model;
pub(crate) mod resolver;
pub(crate) mod shape;
pub(crate) mod texture;
