use super::progress::Cancelled;

/// An error from validating a layout or generating a level.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range or cannot be satisfied.
    #[error("{key}: {message}")]
    Setting {
        /// The key of the invalid setting, in `--set` syntax.
        key: String,
        /// A description of the error and how to fix it.
        message: String,
    },
    /// The level has no floor cell.
    #[error("the level has no floor: add or enable a step that digs, or paint some floor as a guide")]
    NoFloor,
    /// The storey with this index has no floor cell.
    #[error("storey {} has no floor: let a step that digs run on it, or paint some floor there as a guide", .0 + 1)]
    NoFloorOnStorey(u8),
    /// A step carved no floor, or removed all of it.
    #[error(
        "the step {step:?} leaves no floor{}: {advice}",
        .storey.map_or_else(String::new, |storey| format!(" on storey {}", storey + 1))
    )]
    NoFloorAfterStep {
        /// The storey index, or `None` if the level has one storey.
        storey: Option<u8>,
        /// The id of the step.
        step: String,
        /// The suggested fix.
        advice: String,
    },
    /// Generation was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Creates an [`Error::Setting`] for `key`.
    pub fn setting(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self::Setting { key: key.into(), message: message.into() }
    }

    /// Adds the index `storey` to the error, for a level with several storeys.
    pub(crate) fn with_storey(self, storey: u8) -> Self {
        match self {
            Self::Setting { key, message } => {
                Self::setting(key, format!("on storey {}, {message}", storey + 1))
            }
            Self::NoFloor => Self::NoFloorOnStorey(storey),
            Self::NoFloorAfterStep { step, advice, .. } => {
                Self::NoFloorAfterStep { storey: Some(storey), step, advice }
            }
            other => other,
        }
    }

    /// Prefixes the key of an [`Error::Setting`] with `table`. Other variants are unchanged.
    pub fn with_key_prefix(self, table: &str) -> Self {
        match self {
            Self::Setting { key, message } => Self::setting(format!("{table}.{key}"), message),
            other => other,
        }
    }
}
