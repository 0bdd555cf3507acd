//! Checks that the modules of every crate import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// A module's path from its crate's root, such as `["grid", "index"]`. The root's path is empty.
type ModulePath = Vec<String>;

/// Each crate's source directory, and its space-separated top-level modules. A module may import only from
/// modules listed before it.
const CRATES: [(&str, &str); 5] = [
    (
        "crates/core/src",
        "util geometry params grid config level connect generators passes post_edit pipeline",
    ),
    ("crates/mesh/src", "math scene formats settings builder styles details props pipeline"),
    (
        "crates/anahori",
        "error paths encoding file_system assets timeline map_export map_import preset export search reference manual blender_addon",
    ),
    ("crates/cli", "args signals console batch export report"),
    ("crates/editor/src", "document jobs commands render ui app"),
];

/// Returns the source of each module under `directory`, whose own module path is `parent`.
fn read_modules(directory: &Path, parent: &[String]) -> BTreeMap<ModulePath, String> {
    let mut sources = BTreeMap::new();
    for path in std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        let module = match path.file_stem().unwrap().to_str().unwrap() {
            "main" if directory.join("lib.rs").exists() => continue,
            "lib" | "main" | "mod" => parent.to_vec(),
            name => [parent, &[name.to_owned()]].concat(),
        };
        if path.is_dir() {
            sources.extend(read_modules(&path, &module));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
    sources
}

fn read_crate(source_directory: &str) -> BTreeMap<ModulePath, String> {
    read_modules(&PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(source_directory), &[])
}

/// Collects the paths in a file's `use` declarations, types and expressions, outside its unit tests.
#[derive(Default)]
struct PathCollector {
    paths: Vec<Vec<String>>,
    use_prefix: Vec<String>,
}

impl Visit<'_> for PathCollector {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(path) => {
                self.use_prefix.push(path.ident.to_string());
                self.visit_use_tree(&path.tree);
                self.use_prefix.pop();
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.paths.push([&self.use_prefix[..], &[ident.to_string()]].concat());
            }
            syn::UseTree::Glob(_) => self.paths.push(self.use_prefix.clone()),
            syn::UseTree::Group(group) => self.visit_use_group(group),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// Skips macros and visibilities: an exported macro can only be named through the crate's root, and
    /// `pub(super)` imports nothing.
    fn visit_macro(&mut self, _: &syn::Macro) {}
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Returns the innermost module that `path` names when it is written in `module`.
fn resolve_module(
    module: &ModulePath,
    path: &[String],
    sources: &BTreeMap<ModulePath, String>,
) -> ModulePath {
    let mut resolved = module.clone();
    for segment in path {
        let child = [&resolved[..], std::slice::from_ref(segment)].concat();
        match segment.as_str() {
            "crate" => resolved.clear(),
            "super" => _ = resolved.pop(),
            "self" => {}
            _ if sources.contains_key(&child) => resolved = child,
            _ => break,
        }
    }
    resolved
}

/// Returns, for each module of a crate, the other modules of that crate that it imports from.
fn build_import_graph(source_directory: &str) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let sources = read_crate(source_directory);
    let list_imports = |module: &ModulePath, source: &str| {
        let mut collector = PathCollector::default();
        collector.visit_file(&syn::parse_file(source).unwrap());
        let imports = collector.paths.iter().map(|path| resolve_module(module, path, &sources));
        imports.filter(|import| import != module).collect()
    };
    sources.iter().map(|(module, source)| (module.clone(), list_imports(module, source))).collect()
}

fn find_reachable_modules<'a>(
    start: &'a ModulePath,
    graph: &'a BTreeMap<ModulePath, BTreeSet<ModulePath>>,
) -> BTreeSet<&'a ModulePath> {
    let (mut reachable, mut stack) = (BTreeSet::new(), vec![start]);
    while let Some(module) = stack.pop() {
        stack.extend(graph[module].iter().filter(|&import| reachable.insert(import)));
    }
    reachable
}

#[test]
fn no_crate_has_an_import_cycle() {
    for (source_directory, _) in CRATES {
        let graph = build_import_graph(source_directory);
        assert!(graph.values().any(|imports| !imports.is_empty()), "found no imports in {source_directory}");
        let cyclic_modules: Vec<_> = graph
            .keys()
            .filter(|module| find_reachable_modules(module, &graph).contains(module))
            .map(|module| module.join("::"))
            .collect();
        assert!(cyclic_modules.is_empty(), "{source_directory}: {cyclic_modules:?} are in an import cycle");
    }
}

#[test]
fn modules_import_only_from_earlier_layers() {
    for (source_directory, layers) in CRATES {
        let get_layer_index = |module: &ModulePath| {
            let index = layers.split(' ').position(|layer| module.first().is_some_and(|name| name == layer));
            index.unwrap_or_else(|| panic!("{source_directory}: module {module:?} is in no layer"))
        };
        for (module, imports) in build_import_graph(source_directory) {
            for import in imports.iter().filter(|_| !module.is_empty()) {
                assert!(
                    !import.is_empty(),
                    "{source_directory}: {module:?} imports through the crate's root"
                );
                assert!(
                    get_layer_index(import) <= get_layer_index(&module),
                    "{source_directory}: {module:?} imports from the later layer {import:?}"
                );
            }
        }
    }
}

/// Returns the modules of the crate in `source_directory` that contain `text` outside comments and unit
/// tests.
fn find_modules_containing(source_directory: &str, text: &str) -> Vec<String> {
    let contains_text = |source: &str| {
        let mut lines = source.lines().map(str::trim).take_while(|line| *line != "mod tests {");
        lines.any(|line| !line.starts_with("//") && line.contains(text))
    };
    let sources = read_crate(source_directory);
    sources.iter().filter(|(_, source)| contains_text(source)).map(|(module, _)| module.join("::")).collect()
}

#[test]
fn egui_file_access_and_engine_suffixes_stay_in_their_modules() {
    let egui_modules = find_modules_containing("crates/editor/src", "egui");
    let is_ui_layer =
        |module: &String| ["commands", "ui", "app"].contains(&module.split("::").next().unwrap());
    assert!(!egui_modules.is_empty() && egui_modules.iter().all(is_ui_layer), "{egui_modules:?}");

    let list_modules =
        |text| CRATES.map(|(source_directory, _)| find_modules_containing(source_directory, text));
    let [core, mesh, library, ..] = list_modules("std::fs");
    assert_eq!([core, mesh, library].concat(), ["file_system"]);
    assert_eq!(list_modules("-col\"").concat(), ["formats::gltf::names"]);
}
