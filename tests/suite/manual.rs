//! Checks the documentation: generated files are current, examples run and links resolve.

use std::fs::read_to_string;

use crate::cli_fixture::{CliFixture, resolve_repository_path};

fn list_doc_pages() -> Vec<std::path::PathBuf> {
    let doc_paths =
        std::fs::read_dir(resolve_repository_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    doc_paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md", "ARCHITECTURE.md"].map(resolve_repository_path))
        .collect()
}

#[test]
fn reference_and_schema_are_up_to_date() {
    for (file, arguments) in
        [("docs/reference.md", "steps --markdown"), ("docs/preset.schema.json", "schema")]
    {
        assert!(
            read_to_string(resolve_repository_path(file)).unwrap() == CliFixture::new().run_ok(arguments),
            "run `anahori {arguments} > {file}`"
        );
    }
}

#[test]
fn documented_commands_and_presets_run() {
    let mut run_count = 0;
    for page in list_doc_pages() {
        let cli = CliFixture::new();
        image::GrayImage::from_fn(32, 32, |x, y| [if x > 20 && y > 20 { 255 } else { 0 }].into())
            .save(cli.resolve_path("logo.png"))
            .unwrap();
        // Odd segments are fenced code blocks. Even segments are prose, which can contain inline code spans.
        for (index, segment) in read_to_string(&page).unwrap().split("```").enumerate() {
            if let Some(preset) = segment.strip_prefix("toml\n") {
                cli.write_file("level.toml", preset);
                cli.export_bytes("level.toml", "glb");
                run_count += 1;
            }
            let code: Vec<_> = if index % 2 == 1 {
                segment.lines().collect()
            } else {
                segment.split('`').skip(1).step_by(2).filter(|span| span.contains(" -o ")).collect()
            };
            let commands = code.iter().filter_map(|line| {
                line.strip_prefix("anahori ").or(line.strip_prefix("cargo run --release -p anahori -- "))
            });
            for arguments in commands.filter(|arguments| !arguments.contains("PRESET")) {
                cli.run_ok(arguments.split(" # ").next().unwrap());
                run_count += 1;
            }
        }
    }
    assert!(run_count > 25, "only {run_count} examples ran");
}

#[test]
fn relative_links_resolve_to_files() {
    for page in list_doc_pages() {
        for link in read_to_string(&page)
            .unwrap()
            .split("](")
            .skip(1)
            .map(|suffix| suffix.split([')', '#']).next().unwrap())
        {
            assert!(
                link.starts_with("http") || page.with_file_name(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}
