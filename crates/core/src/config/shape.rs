use crate::params::Bitmap;

crate::choice! {
    /// The outline of a level.
    pub enum ShapeKind {
        /// The whole grid.
        Rectangle = "rectangle",
        /// The largest circle that fits in the grid.
        Circle = "circle",
        /// A circle with a hole.
        Ring = "ring",
        /// The foreground of an image, scaled to fit the grid.
        Image = "image",
    }
}

crate::choice! {
    /// Which pixels of an image are inside the shape.
    pub enum InvertMode {
        /// The foreground, whether it is dark on light or light on dark.
        Auto = "auto" as "the figure",
        /// The dark pixels.
        No = "false" as "no: dark parts",
        /// The light pixels.
        Yes = "true" as "yes: light parts",
    }
}

crate::params! {
    /// Confines the level to an outline, which the outer wall follows.
    pub struct Shape {
        /// The outline of the level.
        kind as "Outline": ShapeKind = ShapeKind::Rectangle;
        /// The diameter of the ring's hole, as a fraction of the ring's diameter.
        hole as "Hole size": f64 = 0.4, in 0.05..=0.95, if |shape| shape.kind == ShapeKind::Ring;
        /// The image that defines the outline. Setting it to a file selects the `image` kind, and saving
        /// embeds the image in the preset.
        image as "Picture": Bitmap = Bitmap::default(), if |shape| shape.kind == ShapeKind::Image;
        /// Which pixels of the image are inside the shape.
        invert as "Use": InvertMode = InvertMode::Auto, if |shape| shape.kind == ShapeKind::Image;
    }
}
