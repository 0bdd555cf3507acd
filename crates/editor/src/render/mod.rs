//! The 3D renderer, its cameras, and the first-person character controller.
//!
//! This layer uses only wgpu, and knows nothing of the UI toolkit: it draws into an offscreen texture that `ui`
//! displays. It never modifies the document. Slow preparation ([`RenderData`]) runs on a worker thread, and
//! uploads are spread over several frames. Depth is reversed: 1 is near and 0 is far.

mod camera;
mod character_controller;
mod collider;
mod gameplay;
mod globals;
mod gpu_resources;
mod instances;
mod light_grid;
mod marker_colors;
mod materials;
mod pipelines;
mod render_data;
mod render_params;
mod renderer;
mod storey_mode;
mod untextured;

pub use camera::OrbitCamera;
pub use character_controller::CharacterController;
pub(crate) use gpu_resources::GpuContext;
pub(crate) use instances::InstanceBatches;
pub(crate) use marker_colors::{get_marker_rgba, get_marker_set_rgba};
pub use render_data::RenderData;
pub(crate) use render_params::RenderParams;
pub(crate) use renderer::Renderer;
pub(crate) use storey_mode::StoreyMode;
pub(crate) use untextured::UntexturedGeometry;
