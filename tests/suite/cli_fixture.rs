//! Runs the `anahori` binary and other programs in a temporary directory.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub const ANAHORI_BINARY: &str = env!("CARGO_BIN_EXE_anahori");

pub fn resolve_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty temporary directory in which commands run.
pub struct CliFixture(TempDir);

impl CliFixture {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.resolve_path(name)).unwrap()
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.resolve_path(name).parent().unwrap()).unwrap();
        std::fs::write(self.resolve_path(name), contents).unwrap();
    }

    pub fn list_files(&self) -> Vec<String> {
        let mut names: Vec<_> = std::fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Builds a command that runs `program` in the temporary directory. `arguments` is split at whitespace,
    /// except inside single quotes.
    pub fn build_command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let segments = arguments.split('\'').enumerate();
        let mut command = Command::new(program.as_ref());
        command.args(segments.flat_map(|(index, segment)| {
            if index % 2 == 1 { vec![segment] } else { segment.split_whitespace().collect() }
        }));
        command.current_dir(&self.0);
        command
    }

    /// Runs `anahori` with `arguments`, asserts success, and returns stdout.
    pub fn run_ok(&self, arguments: &str) -> String {
        assert_success(&mut self.build_command(ANAHORI_BINARY, arguments))
    }

    /// Runs `anahori` with `arguments`, asserts failure, and returns stderr.
    pub fn run_err(&self, arguments: &str) -> String {
        assert_failure(self.build_command(ANAHORI_BINARY, arguments).output().unwrap())
    }

    /// Runs `anahori export` with `arguments` and returns the bytes of the output file, whose format is
    /// `extension`.
    pub fn export_bytes(&self, arguments: &str, extension: &str) -> Vec<u8> {
        self.run_ok(&format!("export {arguments} -o exported.{extension}"));
        self.read_bytes(&format!("exported.{extension}"))
    }
}

/// Runs `command`, asserts success, and returns stdout.
pub fn assert_success(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{command:?}\n{stdout}\n{stderr}");
    stdout
}

/// Asserts that `output` has exit code 1 or 2, no stdout and an `error: ` message, and returns stderr.
pub fn assert_failure(output: Output) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        matches!(output.status.code(), Some(1 | 2))
            && output.stdout.is_empty()
            && message.starts_with("error: "),
        "{}: {message}",
        output.status
    );
    message
}
