use crate::params::{Properties, RoleName};

crate::params! {
    /// Places doors where a passage meets a room. A role can override this for its rooms.
    pub struct DoorSettings {
        /// The fraction of room entrances that get a door.
        share as "Door share": f64 = 0.0, in 0.0..=1.0;
        /// The maximum width of a door, locked or not.
        max_width as "Widest door": u32 = 4, in 1..=16, unit "cells", shown Folded;
    }
}

crate::params! {
    /// Places locked doors on the path to Goal. Each key after the first is reachable only through the
    /// previous lock.
    pub struct LockSettings {
        /// The number of locks, not counting those of locked roles.
        count as "Locks": u32 = 0, in 0..=100;
        /// Reports a warning instead of an error if a lock does not fit.
        or_fewer as "Allow fewer": bool = false;
        /// Keys are placed in rooms of this role, if one is reachable.
        key_role as "Keys lie in": RoleName = RoleName::default();
        /// Relocates a key that is 1 or 2 moves from its door, and the locks too if necessary. It defaults to
        /// off in a file older than `format = 3` that has both locks and a marker or door touch-up with a
        /// `from`.
        avoid_doors as "Keys avoid doors": bool = true, shown Folded;
        /// Custom keys and values, which are copied unchanged to the `extras` of each key's marker.
        properties as "Key properties": Properties = Properties::default(), shown Folded;
    }
}
