crate::params! {
    /// Opens a wall at dead ends, which turns them into loops.
    pub struct Braid {
        /// The fraction of dead ends to open.
        share as "Ends opened": f64 = 0.5, in 0.0..=1.0;
    }
}
