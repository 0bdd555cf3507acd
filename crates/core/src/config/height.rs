//! Height and water settings.

crate::choice! {
    /// The geometry of the flights that connect terraces.
    pub enum StairStyle {
        /// Visible steps without collision, over a ramp with collision.
        Steps = "steps",
        /// A ramp without steps.
        Ramps = "ramps",
    }
}

crate::params! {
    /// Floor and ceiling heights. A height difference is reduced if there is no space for its stairs or
    /// slope.
    pub struct HeightSettings {
        /// The height of Start above Goal, excluding the height of any storeys between them. A negative value
        /// puts Goal above Start.
        descent as "Descent to Goal": f64 = 0.0, in -200.0..=200.0, unit "m";
        /// The amplitude of the random hills that are added to the ground height.
        rolling as "Hills": f64 = 0.0, in 0.0..=20.0, unit "m";
        /// The typical distance from a hilltop to the next valley.
        rolling_size as "Hill width": f64 = 16.0, in 2.0..=500.0, unit "m", if |height| height.rolling > 0.0;
        /// The minimum of each room's random floor height, relative to the ground at the room.
        room_floor_min as "Lowest room": f64 = 0.0, in -20.0..=20.0, unit "m";
        /// The maximum of each room's random floor height, relative to the ground at the room.
        room_floor_max as "Highest room": f64 = 0.0, in -20.0..=20.0, unit "m";
        /// The minimum of each room's random ceiling height. At 0, every room uses `room_ceiling_max`, or
        /// `mesh.wall_height` if that is also 0.
        room_ceiling_min as "Lowest ceiling": f64 = 0.0, in 0.0..=50.0, unit "m";
        /// The maximum of each room's random ceiling height. Passages always use `mesh.wall_height`.
        room_ceiling_max as "Highest ceiling": f64 = 0.0, in 0.0..=50.0, unit "m";
        /// The height difference between successive terraces. The organic style uses slopes instead.
        terrace as "Terrace height": f64 = 1.0, in 0.1..=10.0, unit "m", shown Folded;
        /// The maximum angle of stairs and slopes.
        slope as "Steepest slope": u32 = 35, in 5..=45, unit "degrees", shown Folded;
        /// The geometry of the flights that connect terraces.
        stairs: StairStyle = StairStyle::Steps;
    }
}

impl HeightSettings {
    pub(crate) fn is_flat(&self) -> bool {
        let ranges = [self.room_floor_min, self.room_floor_max, self.room_ceiling_min, self.room_ceiling_max];
        self.descent == 0.0 && self.rolling == 0.0 && ranges == [0.0; 4]
    }

    /// Returns the tangent of the `slope` angle: the maximum height change per meter of horizontal distance.
    pub(crate) fn compute_max_gradient(&self) -> f64 {
        libm::tan(f64::from(self.slope).to_radians())
    }
}

crate::choice! {
    /// The feature at the center of a role's rooms.
    pub enum CenterFeature {
        /// Level floor with no feature.
        Flat = "flat",
        /// A raised platform, with stairs on each side that has space for them.
        Dais = "dais",
        /// A lowered floor, with stairs on each side that has space for them.
        Sunken = "sunken",
        /// A pit with one narrow flight of stairs. The route and markers avoid it.
        Pit = "pit",
    }
}

crate::choice! {
    /// The liquid that fills flooded floor.
    pub enum Liquid {
        /// Transparent water. The route may cross it up to the wading depth.
        Water = "water",
        /// Emissive lava. The route never crosses it.
        Lava = "lava",
    }
}

crate::params! {
    /// Water or lava, which covers floor below the water level and the pits and sunken floors of `flooded`
    /// roles. It has no collision.
    pub struct WaterSettings {
        /// The type of liquid: water or lava.
        kind as "Liquid": Liquid = Liquid::Water;
        /// Floods all ground of the first storey that is below the water level.
        flood as "Flood low ground": bool = false;
        /// The height of the flood surface. It is lowered if it would block the route.
        level as "Water level": f64 = -0.5, in -250.0..=250.0, unit "m", if |water| water.flood;
        /// The maximum water depth that the route may cross.
        wade as "Wading depth": f64 = 0.5, in 0.0..=2.0, unit "m", shown Folded, if |water| water.kind == Liquid::Water;
    }
}
