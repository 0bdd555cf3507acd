//! The reflection interface of a settings table.

use super::kind::Kind;
use super::value::Value;
use crate::util::Error;

/// The declaration of one parameter.
#[derive(Debug, Clone, Copy)]
pub struct ParamSpec {
    /// The field name, which is also the preset key.
    pub name: &'static str,
    /// The label that the editor shows. Empty if the editor should use `name`.
    pub label: &'static str,
    /// The part of the editor that shows the parameter.
    pub visibility: ParamVisibility,
    /// The help text.
    pub help: &'static str,
    /// The unit of measurement. Empty for counts and fractions.
    pub unit: &'static str,
    /// The type and range.
    pub kind: Kind,
}

/// The part of the editor that shows a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParamVisibility {
    /// The main section of the table's panel.
    Always,
    /// A section that is collapsed by default, for rarely used parameters.
    Folded,
    /// The export settings.
    WithExport,
    /// The heading of the table's panel.
    InTitle,
}

/// A table of parameters. Implement it with [`params!`](crate::params!).
pub trait Params {
    /// Returns a one-sentence description of the table.
    fn description(&self) -> &'static str;

    /// Returns the declaration of each parameter.
    fn specs(&self) -> &'static [ParamSpec];

    /// Returns the value of the parameter at `index` in `specs()`.
    fn get(&self, index: usize) -> Value;

    /// Returns the default value of the parameter at `index` in `specs()`.
    fn get_default(&self, index: usize) -> Value;

    /// Sets the parameter at `index` to `value`, or returns a message that describes the valid values.
    fn set(&mut self, index: usize, value: &Value) -> Result<(), String>;

    /// Returns whether the parameter at `index` has any effect, given the other values.
    fn is_applicable(&self, index: usize) -> bool;

    /// Checks the range of every parameter, since direct field assignment bypasses `set`.
    fn validate(&self) -> Result<(), Error> {
        let has_range = |spec: &ParamSpec| {
            matches!(
                spec.kind,
                Kind::Integer { .. } | Kind::Number { .. } | Kind::Color | Kind::Models | Kind::Offset
            )
        };
        for (index, spec) in self.specs().iter().enumerate().filter(|(_, spec)| has_range(spec)) {
            spec.kind.check_range(&self.get(index)).map_err(|message| Error::setting(spec.name, message))?;
        }
        Ok(())
    }
}
