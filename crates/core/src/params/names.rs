//! Validates and generates the user-defined names of steps, marker sets, roles and rooms.

use super::limits::MAX_NAME_LENGTH;
use crate::util::{Error, find_most_similar, is_same_name};

/// Checks that `name` is not blank, is within the length limit and has no control characters.
pub(crate) fn validate_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() {
        Err("the name must not be empty".into())
    } else if name.chars().count() > MAX_NAME_LENGTH {
        Err(format!("a name may be at most {MAX_NAME_LENGTH} characters long"))
    } else if name.contains(char::is_control) {
        Err("a name must not contain control characters".into())
    } else {
        Ok(())
    }
}

/// Checks that all `names` are valid and distinct. `item_kind` is the noun that error messages use.
pub fn validate_unique_names(names: &[&str], item_kind: &str) -> Result<(), Error> {
    for (index, name) in names.iter().enumerate() {
        let to_error = |message: String| Error::setting(format!("{name:?}"), message);
        if name.trim().is_empty() {
            return Err(to_error(format!("every {item_kind} needs a name")));
        }
        validate_name(name).map_err(to_error)?;
        if names[..index].iter().any(|earlier| is_same_name(earlier, name)) {
            return Err(to_error(format!("another {item_kind} has this name")));
        }
    }
    Ok(())
}

/// Checks that `name` is empty or is in `known_names`. `header` is the TOML header of the tables that define
/// those names.
pub fn validate_reference(name: &str, known_names: Vec<&str>, header: &str) -> Result<(), String> {
    if name.is_empty() || known_names.iter().any(|known_name| is_same_name(known_name, name)) {
        return Ok(());
    }
    let hint = match find_most_similar(name, known_names) {
        Some(similar) => format!("the nearest is {similar:?}"),
        None => format!("add a [[{header}]] of that name"),
    };
    Err(format!("there is no {header} called {name:?}; {hint}"))
}

/// Returns the first of `stem`, `stem2`, `stem3` and so on that is not in `used_names`.
///
/// The result is valid for any `stem`: control characters become spaces, and it is truncated to the length
/// limit.
pub fn generate_unique_name(stem: &str, used_names: &[&str]) -> String {
    let is_unused =
        |name: &String| !name.is_empty() && !used_names.iter().any(|used_name| is_same_name(used_name, name));
    (1..).map(|number| append_number(stem, number)).find(is_unused).unwrap_or_default()
}

/// Returns `stem` as a valid name that ends in `number`. The number 1 is omitted.
#[doc(hidden)]
pub fn append_number(stem: &str, number: u32) -> String {
    let suffix = if number == 1 { String::new() } else { number.to_string() };
    let stem = stem.replace(char::is_control, " ");
    let prefix: String = stem.trim().chars().take(MAX_NAME_LENGTH - suffix.len()).collect();
    format!("{prefix}{suffix}").trim().to_owned()
}
