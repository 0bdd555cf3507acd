//! Typed indices into the lists of a [`Model`](super::Model). `model[id]` returns the item.

macro_rules! define_id {
    ($(#[$doc:meta])* $id:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl $id {
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// Returns the index as a `usize`.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

define_id! {
    /// An index into [`Model::nodes`](super::Model::nodes).
    NodeId
}

define_id! {
    /// An index into [`Model::meshes`](super::Model::meshes).
    MeshId
}

define_id! {
    /// An index into [`Model::materials`](super::Model::materials), or into
    /// [`Asset::materials`](super::Asset::materials) for the primitives of an asset.
    MaterialId
}
