/// The kind of a cap: a mesh surface that faces up or down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CapKind {
    Underside,
    Floor,
    /// The tops of walls in a storey with no ceiling.
    Top,
    Ceiling,
    Roof,
}
