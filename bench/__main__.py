"""The command line: picks the server and the sections, and runs them."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from . import (
    answering,
    checking,
    editing,
    hooking,
    inbox,
    morning,
    planning,
    report,
    reporting,
    requests,
    resolving,
    scaling,
    serving,
    status,
)
from .setting import Setting
from .workload import REPOSITORY

TOPICS = {
    "Checking": {
        "check": checking.beside_peers,
        "current": checking.current_seals,
        "findings": reporting.formats,
    },
    "The inbox and the hook": {
        "morning": morning.commands,
        "prompt": morning.prompt,
        "inbox": inbox.short,
        "wait": inbox.wake,
        "follow": inbox.follow,
        "hook": hooking.calls,
    },
    "In the editor": {
        "keystroke": editing.beside_peers,
        "typing": editing.typing,
        "requests": editing.with_requests,
        "hints": planning.hints,
        "burst": editing.burst,
        "answer": answering.from_an_editor,
        "start": serving.start_beside_peers,
        "watch": serving.outside_write,
        "reads": serving.reads,
        "idle": serving.idle,
        "memory": status.memory,
        "status": status.notifications,
    },
    "With ten times the input": {
        "workspaces": scaling.workspaces,
        "releases": scaling.releases,
        "shapes": scaling.shapes,
        "batches": scaling.batches,
        "fix": reporting.fix,
        "resolve": resolving.forms,
        "history": morning.history,
        "worktrees": morning.many_worktrees,
        "plan": planning.commands,
        "methods": requests.each,
        "actions": scaling.actions,
        "view": status.view,
    },
}
SECTIONS = [name for sections in TOPICS.values() for name in sections]


def build() -> Path:
    target = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")).resolve()
    subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", target], cwd=REPOSITORY, check=True)
    return target / "release/devrites-lsp"


def main() -> None:
    # No abbreviations, because bench/run looks for `--no-marksman` too.
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Measures devrites-lsp beside rumdl and marksman.", allow_abbrev=False
    )
    parser.add_argument(
        "--server",
        type=Path,
        default=os.environ.get("DEVRITES_LSP") or None,
        metavar="PATH",
        help="the binary to measure (default: $DEVRITES_LSP, or else a release build)",
    )
    parser.add_argument("--no-marksman", action="store_true", help="neither install nor measure marksman")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    server = (arguments.server or build()).resolve()
    if not server.is_file():
        parser.error(f"there is no file {server}")

    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}. Times are medians unless marked.")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="devrites-bench-") as scratch:
        setting = Setting(server, Path(scratch).resolve(), with_marksman=not arguments.no_marksman)
        for topic, sections in TOPICS.items():
            chosen = [name for name in sections if name in (arguments.sections or SECTIONS)]
            if chosen:
                report.table(topic)
            for name in chosen:
                sections[name](setting)
                report.end_row()
    print(f"\nDone in {time.monotonic() - started:.0f} s.")


main()
