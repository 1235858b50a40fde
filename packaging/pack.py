#!/usr/bin/env python3
"""Packs a binary that is already built as an archive and as an npm package, or packs npm's launcher."""

import argparse
import json
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
LICENSE = REPOSITORY / "LICENSE"
CRATE = tomllib.loads((REPOSITORY / "Cargo.toml").read_text(encoding="utf-8"))["package"]

# Each Rust target of a release, with Node's `process.platform` and `process.arch` there.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": ("linux", "x64"),
    "aarch64-unknown-linux-gnu": ("linux", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "x64"),
    "aarch64-pc-windows-msvc": ("win32", "arm64"),
}


def is_windows(target: str) -> bool:
    return "-windows-" in target


def npm_name(target: str) -> str:
    platform, arch = PLATFORMS[target]
    return f"@devrites-lsp/{platform}-{arch}"


def pack_archive(target: str, binary: Path, out: Path) -> None:
    if is_windows(target):
        with zipfile.ZipFile(out / f"devrites-lsp-{target}.zip", "w", zipfile.ZIP_DEFLATED) as zip_file:
            for file in (binary, LICENSE):
                zip_file.write(file, file.name)
    else:
        with tarfile.open(out / f"devrites-lsp-{target}.tar.gz", "w:gz") as tar_file:
            for file in (binary, LICENSE):
                tar_file.add(file, file.name)


def pack_npm(manifest: dict[str, object], files: list[Path], out: Path) -> None:
    # On Windows npm is npm.cmd, which only `which` finds.
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("error: packing for npm needs npm on PATH")
    with tempfile.TemporaryDirectory() as stage:
        for file in [*files, LICENSE]:
            shutil.copy(file, stage)
        Path(stage, "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        command = [npm, "pack", "--loglevel=error", "--no-update-notifier", "--pack-destination", str(out)]
        subprocess.run(command, cwd=stage, check=True)


def pack_npm_binary(target: str, binary: Path, out: Path) -> None:
    platform, arch = PLATFORMS[target]
    manifest = {
        "name": npm_name(target),
        "version": CRATE["version"],
        "description": f"The {platform}-{arch} binary of devrites-lsp",
        "license": CRATE["license"],
        "os": [platform],
        "cpu": [arch],
        # Or Yarn would keep the package zipped, where nothing can be run.
        "preferUnplugged": True,
    }
    pack_npm(manifest, [binary], out)


def pack_npm_launcher(out: Path) -> None:
    source = REPOSITORY / "packaging/npm"
    manifest = json.loads((source / "package.json").read_text(encoding="utf-8"))
    manifest["version"] = CRATE["version"]
    manifest["description"] = CRATE["description"]
    manifest["optionalDependencies"] = {npm_name(target): CRATE["version"] for target in PLATFORMS}
    pack_npm(manifest, [source / "launcher.mjs", REPOSITORY / "README.md"], out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for the packages")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("launcher", help="the npm package devrites-lsp, which is the same for every platform")
    platform = commands.add_parser("binary", help="the archive and the npm package of one platform")
    platform.add_argument("target", choices=PLATFORMS)
    platform.add_argument("folder", type=Path, help="the folder that holds the binary")
    arguments = parser.parse_args()

    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    if arguments.command == "launcher":
        pack_npm_launcher(out)
        return
    binary = arguments.folder / ("devrites-lsp.exe" if is_windows(arguments.target) else "devrites-lsp")
    if not binary.is_file():
        parser.error(f"there is no {binary}")
    pack_archive(arguments.target, binary, out)
    pack_npm_binary(arguments.target, binary, out)


if __name__ == "__main__":
    main()
