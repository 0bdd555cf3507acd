//! Model and light settings. They do not affect level generation.

use crate::params::{Color, Offset, WeightedModels};

crate::choice! {
    /// Whether a model collides with a player. A model that collides is moved or scaled so that it blocks no
    /// passage.
    pub enum CollisionPolicy {
        /// Collides if it stands on the floor and is at least knee-high, or if it is a protruding part of a
        /// wall.
        Auto = "auto",
        /// Collides, whatever its size and position.
        Always = "true" as "always",
        /// Never collides.
        Never = "false" as "never",
    }
}

crate::params! {
    /// The model and the light of a marker set or a prop rule.
    pub struct Appearance {
        /// A built-in model, or a `.glb` or `.gltf` path relative to the preset. If several models are
        /// listed, each instance selects one at random.
        model: WeightedModels = WeightedModels::default();
        /// Multiplies the model's size. A model that is stretched to fit changes only in thickness.
        scale: f64 = 1.0, in 0.01..=100.0, if Appearance::has_model;
        /// Rotates the model clockwise, seen from above. A stretched model rotates in steps of 90 degrees.
        turn: f64 = 0.0, in -180.0..=180.0, unit "degrees", if Appearance::has_model;
        /// Moves the model along its local X axis, upwards, and in its facing direction.
        offset: Offset = Offset::default(), if |appearance| appearance.has_model() || appearance.light;
        /// The maximum random increase or decrease in each instance's size, as a fraction of that size.
        scale_jitter as "Random size": f64 = 0.0, in 0.0..=0.9, shown Folded, if Appearance::has_model;
        /// The maximum random rotation of each instance, in either direction. Floor and ceiling models rotate
        /// in steps of 90 degrees.
        turn_jitter as "Random turn": f64 = 0.0, in 0.0..=180.0, unit "degrees", shown Folded, if Appearance::has_model;
        /// The maximum random offset of each instance along the floor or its wall. The instance stays inside
        /// its cell.
        offset_jitter as "Random offset": f64 = 0.0, in 0.0..=10.0, unit "m", shown Folded, if Appearance::has_model;
        /// Hangs the model from the ceiling. A model whose geometry is below its origin always hangs from the
        /// ceiling.
        on_ceiling as "Hang from roof": bool = false, shown Folded, if |appearance| appearance.has_model() || appearance.light;
        /// Whether the model collides with a player. A model that collides is moved or scaled so that it
        /// blocks no passage.
        collides as "Blocks players": CollisionPolicy = CollisionPolicy::Auto, shown Folded, if Appearance::has_model;
        /// Adds a light to each instance.
        light: bool = false;
        /// The colour of the light.
        light_color as "Light colour": Color = Color([1.0, 0.82, 0.6]), if |appearance| appearance.light;
        /// The intensity of the light, where 1 is one torch.
        light_strength as "Brightness": f64 = 1.0, in 0.01..=100.0, if |appearance| appearance.light;
        /// The maximum distance that the light reaches.
        light_range: f64 = 12.0, in 0.5..=200.0, unit "m", if |appearance| appearance.light;
    }
}

impl Appearance {
    /// Returns whether `model` lists at least one model.
    pub fn has_model(&self) -> bool {
        self.model.is_set()
    }

    /// Returns whether there is a model or a light.
    pub fn is_set(&self) -> bool {
        self.has_model() || self.light
    }
}
