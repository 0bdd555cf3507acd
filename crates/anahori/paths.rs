//! Lexical operations on paths and file names. Nothing here accesses the file system.

use std::path::Path;

/// Returns the extension of `path` in lowercase, without the dot. It is empty if `path` has none.
pub(crate) fn get_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the last component of a Unix or Windows `path`, with `_` for each control character.
pub(crate) fn get_file_name(path: &str) -> String {
    path.rsplit(['/', '\\', ':']).next().unwrap_or_default().replace(char::is_control, "_")
}

/// Returns the parent directory of `path`, or `.` for a bare file name.
pub(crate) fn get_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns the infinite sequence `name`, `name-2`, `name-3` and so on. The number precedes the extension,
/// which defaults to `png`.
pub(crate) fn iter_numbered_names(name: &str) -> impl Iterator<Item = String> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "png"));
    [name.to_owned()].into_iter().chain((2..).map(move |number| format!("{stem}-{number}.{extension}")))
}

/// Removes empty and `.` components from a `/`-separated `path`, and each `..` with the directory before it.
///
/// A leading `/` or `..` is kept.
pub(crate) fn normalize_path(path: &str) -> String {
    let mut components = Vec::new();
    for component in path.split('/') {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|&last| last != "..") => drop(components.pop()),
            _ => components.push(component),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, components.join("/"))
}
