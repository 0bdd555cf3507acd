use crate::config::symmetry::Symmetry;

crate::params! {
    /// Makes the level symmetric by copying one part over the others, for fair multiplayer maps.
    pub struct Mirror {
        /// The symmetry, which determines the part that is copied.
        symmetry: Symmetry = Symmetry::LeftRight;
    }
}
