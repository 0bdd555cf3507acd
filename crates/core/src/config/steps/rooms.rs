use crate::params::{Kind, Param, Value};

crate::choice! {
    /// The outline of a room.
    pub enum RoomShape {
        /// A plain rectangle.
        Rectangle = "rectangle",
        /// A circle or an ellipse.
        Round = "round",
        /// A rectangle with its corners cut diagonally.
        Octagon = "octagon",
        /// A rectangle with one corner removed.
        L = "l" as "L",
        /// A rectangle with all four corners removed.
        Cross = "cross",
        /// A rectangle with a row of pillars along each long side.
        Hall = "hall",
    }
}

impl Param for Vec<RoomShape> {
    const KIND: Kind = match RoomShape::KIND {
        Kind::Choice(choices) => Kind::Choices(choices),
        other => other,
    };

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(Param::to_value).collect())
    }

    /// Parses a list of shapes, or comma-separated text whose brackets are optional.
    fn from_value(value: &Value) -> Result<Self, String> {
        let names = match value {
            Value::Text(text) => text.trim_matches(['[', ']']).split(',').map(Value::from).collect(),
            Value::List(items) if !items.is_empty() => items.clone(),
            _ => return Err(Self::KIND.format_error(value)),
        };
        names.iter().map(RoomShape::from_value).collect()
    }
}

crate::choice! {
    /// The distribution of rooms over the grid.
    pub enum Arrangement {
        /// Rooms are placed at random positions where they fit.
        Scattered = "scattered",
        /// The grid is split recursively (binary space partitioning), with one room in each part.
        Partition = "partition",
    }
}

crate::params! {
    /// Digs rooms, and corridors between them.
    pub struct Rooms {
        /// The distribution of rooms over the grid.
        arrangement: Arrangement = Arrangement::Scattered;
        /// The number of rooms to dig on each storey, not counting own rooms.
        count as "Rooms": u32 = 10, in 0..=10000;
        /// Digs as many rooms as fit, instead of reporting an error when there is too little space.
        or_fewer as "Allow fewer": bool = false, shown Folded;
        /// The minimum side length of a room.
        min_size as "Smallest": u32 = 4, in 1..=64, unit "cells";
        /// The maximum side length of a room.
        max_size as "Largest": u32 = 9, in 1..=64, unit "cells";
        /// The shapes from which each room's shape is selected at random; repeat a shape to make it more
        /// likely. Rooms under 5 cells across are always rectangles.
        shapes: Vec<RoomShape> = vec![RoomShape::Rectangle];
        /// The minimum thickness of rock between two rooms.
        gap as "Rock between": u32 = 1, in 1..=32, unit "cells", shown Folded;
        /// Also applies `gap` to the rooms of earlier steps, which new rooms could otherwise overlap.
        keep_apart as "Avoid earlier": bool = false, shown Folded;
        /// Also applies `gap` to painted and kept rooms, which new rooms could otherwise merge with. It
        /// defaults to off in a file older than `format = 3`.
        avoid_painted: bool = true, shown Folded, if |rooms| !rooms.keep_apart;
        /// Connects the rooms with corridors. Turn it off to let a later maze connect them.
        corridors: bool = true;
        /// The fraction of neighbouring rooms that get a corridor although they are already connected.
        loops as "Extra corridors": f64 = 0.15, in 0.0..=1.0, if |rooms| rooms.corridors;
        /// The width of the corridors.
        corridor_width: u32 = 1, in 1..=8, unit "cells", if |rooms| rooms.corridors;
        /// Prevents corridors from entering rooms at corners or running along their walls. It increases the
        /// gap between rooms so that a corridor fits.
        tidy as "Tidy corridors": bool = false, if |rooms| rooms.corridors;
    }
}
