"""Packs built binaries into the release archive for one platform, and prints the archive's path.

Windows gets a .zip. Linux and macOS get a .tar.gz, which preserves executable bits. On macOS the
editor is packed as Anahori.app.
"""

import argparse
import plistlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY_ROOT = Path(__file__).resolve().parent.parent
EDITOR_NAME = "anahori-editor"


def read_version(cli_path: Path) -> str:
    """Returns the version that the `anahori` binary at `cli_path` reports."""
    return subprocess.check_output([cli_path, "--version"], text=True).split()[-1]


def copy_executable(source_path: Path, output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source_path, output_directory / source_path.name)
    (output_directory / source_path.name).chmod(0o755)


def copy_licenses(output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    for name in ("LICENSE-APACHE", "LICENSE-MIT"):
        shutil.copyfile(REPOSITORY_ROOT / name, output_directory / name)


def write_app_bundle(editor_path: Path, version: str, bundle_path: Path) -> None:
    contents_directory = bundle_path / "Contents"
    copy_executable(editor_path, contents_directory / "MacOS")
    # The bundle includes the licenses, because users move only the bundle to /Applications.
    copy_licenses(contents_directory / "Resources")
    # A bundle version is three integers, with no pre-release or build suffix.
    bundle_version = version.split("-")[0].split("+")[0]
    info = {
        "CFBundleExecutable": editor_path.name,
        "CFBundleIdentifier": "org.anahori.editor",
        "CFBundleInfoDictionaryVersion": "6.0",
        "CFBundleName": "Anahori",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": bundle_version,
        "CFBundleVersion": bundle_version,
        "LSApplicationCategoryType": "public.app-category.graphics-design",
        "LSMinimumSystemVersion": "11.0",
        "NSHighResolutionCapable": True,
    }
    (contents_directory / "Info.plist").write_bytes(plistlib.dumps(info))
    if sys.platform == "darwin":
        # The linker signs only the binary, and macOS reports an unsealed bundle as damaged.
        subprocess.run(["codesign", "--force", "--sign", "-", bundle_path], check=True)


def write_archive(platform: str, binary_directory: Path, output_directory: Path) -> str:
    """Writes the archive `anahori-vVERSION-PLATFORM` to `output_directory`. Returns its path."""
    system = platform.split("-")[0]
    suffix = ".exe" if system == "windows" else ""
    cli_path = binary_directory / f"anahori{suffix}"
    editor_path = binary_directory / f"{EDITOR_NAME}{suffix}"
    version = read_version(cli_path)
    name = f"anahori-v{version}-{platform}"

    with tempfile.TemporaryDirectory() as staging_directory:
        archive_root = Path(staging_directory) / name
        copy_executable(cli_path, archive_root)
        if system == "macos":
            write_app_bundle(editor_path, version, archive_root / "Anahori.app")
        else:
            copy_executable(editor_path, archive_root)
        copy_licenses(archive_root)
        for document_name in ("README.md", "ARCHITECTURE.md", "CHANGELOG.md"):
            shutil.copyfile(REPOSITORY_ROOT / document_name, archive_root / document_name)
        shutil.copytree(REPOSITORY_ROOT / "docs", archive_root / "docs")
        addon_arguments = ["blender-addon", "-o", str(archive_root / "anahori-blender.zip")]
        subprocess.run([cli_path, *addon_arguments], check=True, stdout=subprocess.DEVNULL)

        archive_format = "zip" if system == "windows" else "gztar"
        archive_stem = str(output_directory / name)
        return shutil.make_archive(archive_stem, archive_format, staging_directory, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", choices=["linux-x86_64", "macos-arm64", "windows-x86_64"])
    parser.add_argument("binary_directory", type=Path, help="holds anahori and anahori-editor")
    parser.add_argument("output_directory", type=Path, help="is created if it does not exist")
    arguments = parser.parse_args()
    binary_directory = arguments.binary_directory.resolve()
    print(write_archive(arguments.platform, binary_directory, arguments.output_directory.resolve()))


if __name__ == "__main__":
    main()
