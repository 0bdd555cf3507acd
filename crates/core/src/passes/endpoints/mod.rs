//! Selects the Start and Goal cells, and opens the entrance and exit doorways.

mod doorways;
mod selector;

pub(crate) use doorways::open_painted_doorways;
pub(crate) use selector::{EndpointSelector, Endpoints, open_doorways};
