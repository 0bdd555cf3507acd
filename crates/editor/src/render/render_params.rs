use super::camera::Camera;
use super::instances::InstanceBatches;
use super::render_data::RenderData;
use super::storey_mode::StoreyMode;
use super::untextured::UntexturedVertex;
use crate::document::DisplayOptions;

/// All inputs of a frame except the scene. The renderer redraws only when they or the scene change.
#[derive(Clone, PartialEq)]
pub(crate) struct RenderParams {
    pub camera: Camera,
    /// The width and height of the image, in pixels.
    pub size: [u32; 2],
    pub display_options: DisplayOptions,
    pub storey_mode: StoreyMode,
    /// The distance in meters at which the player's lamp is half as bright. The lamp is used only under a
    /// ceiling. 0 outside walk mode.
    pub lamp_range: f32,
    /// The triangles of the door leaves and keys, in walk mode.
    pub dynamic_vertices: Vec<UntexturedVertex>,
    /// The storey whose lighting applies to `dynamic_vertices`.
    pub character_storey: u8,
    /// The props attached to door leaves and keys.
    pub dynamic_props: InstanceBatches,
    /// The background color, in sRGBA.
    pub clear_color: [u8; 4],
}

impl RenderParams {
    /// Creates the parameters of a view from outside the level, with doors and keys in their initial state.
    pub fn new_exterior(
        render_data: &RenderData,
        camera: Camera,
        size: [u32; 2],
        display_options: DisplayOptions,
        storey_mode: StoreyMode,
        clear_color: [u8; 4],
    ) -> Self {
        let dynamic_props =
            InstanceBatches::from_movable_props(&render_data.scene.model, &render_data.movable_parents, None);
        Self {
            camera,
            size,
            display_options,
            storey_mode,
            lamp_range: 0.0,
            dynamic_vertices: Vec::new(),
            character_storey: 0,
            dynamic_props,
            clear_color,
        }
    }

    pub fn is_first_person(&self) -> bool {
        self.storey_mode == StoreyMode::FirstPerson
    }
}
