use super::grid::GridSettings;
use crate::params::StairPin;
use crate::util::Error;

crate::choice! {
    /// The arrangement of a stairwell's flights.
    pub enum StairwellShape {
        /// Straight, unless a turning stairwell fits better.
        Auto = "auto",
        /// A single straight flight.
        Straight = "straight",
        /// Two or more parallel flights, with a landing at each turn.
        Turning = "turning",
    }
}

crate::params! {
    /// The stairs between storeys. `height.slope` determines their length, and `height.stairs` selects steps
    /// or ramps.
    pub struct StairwellSettings {
        /// The number of stairwells from each storey to the next, including pinned ones.
        count as "Per storey": u32 = 1, in 1..=16;
        /// The arrangement of each stairwell's flights.
        shape: StairwellShape = StairwellShape::Auto;
        /// Stairwells at fixed positions. Each entry gives the lowest cell and, optionally, the lower storey,
        /// direction of ascent, length and turns.
        at as "Pinned": Vec<StairPin> = Vec::new();
    }
}

impl StairwellSettings {
    const MAX_PINS: usize = 16;

    pub(crate) fn validate_pins(&self) -> Result<(), Error> {
        let count_pins = |storey: u8| self.at.iter().filter(|pin| pin.location.storey == storey).count();
        match (0..GridSettings::MAX_STOREYS).find(|&storey| count_pins(storey) > Self::MAX_PINS) {
            Some(storey) => Err(Error::setting(
                "at",
                format!("storey {} has over {} pins: remove some", storey + 1, Self::MAX_PINS),
            )),
            None => Ok(()),
        }
    }
}
