use super::action::Action;
use crate::params::StoreySet;

crate::params! {
    /// The settings that every step has, besides its `kind` and `id`.
    pub struct StepOptions {
        /// Whether the step runs.
        enabled as "Run": bool = true, shown InTitle;
        /// A separate seed for this step, so that a reroll of the level's seed does not affect it.
        seed as "Hold seed": Option<u32> = None, shown Folded;
        /// The storeys on which the step runs.
        storeys: StoreySet = StoreySet::ALL;
    }
    with {
        /// If not empty, the label of the step's RNG stream, overriding `Step::id`. It preserves the stream
        /// when a stored id has to be changed.
        stream: String;
    }
}

/// One entry in a layout's list of steps.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// The step's identifier, which also labels its RNG stream unless `options.stream` is set.
    pub id: String,
    /// The settings that are common to all kinds of step.
    pub options: StepOptions,
    /// The kind of step and its parameters.
    pub action: Action,
}

impl Step {
    /// Creates an enabled step whose id is the kind of `action`.
    pub fn new(action: impl Into<Action>) -> Self {
        let action = action.into();
        Self { id: action.kind().to_owned(), options: StepOptions::default(), action }
    }
}
