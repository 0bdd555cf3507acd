//! Compares the checksum of every export format for the built-in presets and the corpus with a stored value,
//! to verify that a refactoring changes no output.
//!
//! Unlike the corpus's golden files, `tests/export_checksums.txt` may change. After an intended change of
//! output, run this test with `UPDATE_CHECKSUMS=1` and check that only the expected columns differ.

use anahori::{BuiltIn, Format};
use rayon::prelude::*;

use crate::cli_fixture::{CliFixture, resolve_repository_path};
use crate::corpus::list_corpus_presets;

/// Returns `extension=checksum` for the export of `source` in `format`. The CRC-32 covers the names and the
/// contents of the output file and its sidecar files.
fn compute_checksum(source: &str, format: Format) -> String {
    let (cli, mut hasher) = (CliFixture::new(), crc32fast::Hasher::new());
    cli.run_ok(&format!("export '{source}' -o level.{}", format.extension()));
    for name in cli.list_files() {
        // A saved preset names its assets by paths relative to the temporary directory.
        let bytes = match format {
            Format::Toml if name == "level.toml" => {
                anahori::Preset::open(cli.resolve_path(&name)).unwrap().to_toml().into_bytes()
            }
            _ => cli.read_bytes(&name),
        };
        hasher.update(name.as_bytes());
        hasher.update(&bytes);
    }
    format!("{}={:08x}", format.extension(), hasher.finalize())
}

#[test]
#[ignore = "slow: runs about 900 exports"]
fn export_bytes_match_recorded_checksums() {
    let corpus_directory = resolve_repository_path("tests/corpus");
    let mut sources: Vec<_> =
        BuiltIn::ALL.iter().map(|built_in| (built_in.name.to_owned(), built_in.name.to_owned())).collect();
    for path in list_corpus_presets() {
        let label = path.strip_prefix(&corpus_directory).unwrap().to_str().unwrap().replace('\\', "/");
        sources.push((label, path.display().to_string()));
    }
    sources.sort();
    let format_line = |(label, source): &(String, String)| {
        let checksums: Vec<_> = Format::ALL.iter().map(|&format| compute_checksum(source, format)).collect();
        format!("{label} {}\n", checksums.join(" "))
    };
    let actual: String = sources.par_iter().map(format_line).collect();

    let checksums_path = resolve_repository_path("tests/export_checksums.txt");
    if std::env::var_os("UPDATE_CHECKSUMS").is_some() {
        std::fs::write(&checksums_path, &actual).unwrap();
    }
    let expected = std::fs::read_to_string(checksums_path).unwrap();
    for (actual_line, expected_line) in actual.lines().zip(expected.lines()) {
        assert_eq!(actual_line, expected_line, "if the change is intended, set UPDATE_CHECKSUMS=1");
    }
    assert_eq!(actual.lines().count(), expected.lines().count());
}
