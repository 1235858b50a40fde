"""The command line: picks the server and the sections, and runs them."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from . import checking, editing, scaling, serving
from .setting import Setting
from .workload import REPOSITORY

SECTIONS = {
    "check": checking.beside_peers,
    "keystroke": editing.beside_peers,
    "requests": editing.with_requests,
    "start": serving.start_beside_peers,
    "watch": serving.outside_write,
    "idle": serving.idle,
    "burst": editing.burst,
    "workspaces": scaling.workspaces,
    "shapes": scaling.shapes,
}


def build() -> Path:
    target = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")).resolve()
    subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", target], cwd=REPOSITORY, check=True)
    return target / "release/devrites-lsp"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description="Measures devrites-lsp beside rumdl and marksman.")
    parser.add_argument("--server", type=Path, metavar="PATH", help="the binary to measure (default: a release build)")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    server = (arguments.server or build()).resolve()
    if not server.is_file():
        parser.error(f"there is no file {server}")

    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}. Times are medians unless marked.")
    print("rumdl and marksman check other things in the same files.")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="devrites-bench-") as scratch:
        setting = Setting(server, Path(scratch).resolve())
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](setting)
    print(f"\nDone in {time.monotonic() - started:.0f} s.")


main()
