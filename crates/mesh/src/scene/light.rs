/// A point light at the origin of its node.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The color, in linear RGB.
    pub color: [f32; 3],
    /// The relative intensity, where 1 is the brightness of a torch.
    pub intensity: f32,
    /// The distance in meters at which the intensity falls to zero.
    pub range: f32,
}
