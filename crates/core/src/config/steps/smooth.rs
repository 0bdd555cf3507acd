crate::params! {
    /// Rounds a cave's outline by removing protrusions of wall and filling small recesses.
    pub struct Smooth {
        /// The number of smoothing iterations.
        rounds as "Smoothing": u32 = 1, in 1..=50;
    }
}
