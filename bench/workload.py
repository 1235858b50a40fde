"""Projects of sound workspaces at `build`, each of 15 files and about 48 KB, grown from the paused example."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
EXAMPLE = REPOSITORY / "examples/paused/.devrites/work/seed-swap"
CURRENT_EXAMPLE = REPOSITORY / "examples/current"
PROSE = "A member who finds the packet gone should learn when it comes back, and never who took it. "
STATE = """\
# State

## Cursor
| Key | Value |
| --- | --- |
| schema | 4 |
| phase | build |
| status | running |
| active_slice | SLICE-002 |
| next_action | /rite-build SLICE-002 |
"""
READINESS_INPUTS = [
    *("spec.md", "decision-coverage.md", "architecture.md", "plan.md", "tasks.md", "traceability.md", "test-plan.md"),
    *("strategy.md", "design-brief.md", "ai-spec.md", ".devrites/principles.md"),
]
MANIFEST = """\
## Touched files
Holds only.

## Candidate manifest
| State | File | Slice | Reason |
| --- | --- | --- | --- |
| deleted | `old.rs` | SLICE-001 | replaced |
| present | `src/a.rs` | SLICE-001 | holds |
"""
# The digest of MANIFEST's files, when src/a.rs is the one line `x`.
CANDIDATE = "Candidate SHA-256: 70c302e46e353adb2c10487f299ef2266b1e9860f1d023ba56ecfcea782e9298\n"


def questions(count: int) -> str:
    return "# Questions\n" + "".join(
        f"\n## q-2026-03-02-{n:03}\nstatus: answered\nslice: SLICE-001\ngate: blocking\n"
        f"question: {PROSE}Is that so?\noptions: |\n  1. Yes (Recommended)\n  2. No\nproposed: Yes\n"
        f"answered_at: 2026-03-02T10:00:00Z\nanswer: {PROSE.strip()}\n"
        for n in range(1, count + 1)
    )


def slice_block(number: int, criterion: int) -> str:
    return f"\n## SLICE-{number:03} Step\nGoal: {PROSE * 2}\nSatisfies: AC-{criterion:03}\nDependencies: SLICE-001\n"


def tasks(count: int) -> str:
    blocks = "".join(slice_block(n, n % 39 + 1) for n in range(1, count + 1))
    return "# Tasks\n" + blocks.replace("Dependencies: SLICE-001", "Dependencies: none", 1)


def readiness_digest(files: dict[str, str]) -> str:
    fields = ["devrites-readiness-inputs", "1", str(len(READINESS_INPUTS))]
    for name in READINESS_INPUTS:
        fields += [name, "present" if name in files else "absent", files.get(name, "")]
    encoded = (field.encode() for field in fields)
    return hashlib.sha256(b"".join(len(field).to_bytes(8, "big") + field for field in encoded)).hexdigest()


def workspace(number: int) -> dict[str, str]:
    files = {path.name: path.read_text() for path in EXAMPLE.glob("*.md")}
    added = range(4, 40)
    criteria = "".join(f"- AC-{n:03}: {PROSE * 2}(REQ-001)\n" for n in added)
    files["spec.md"] = files["spec.md"].replace("\n## Out of scope", f"{criteria}\n## Out of scope")
    files["spec.md"] += f"- Shed {number}.\n"
    files["tasks.md"] += "".join(slice_block(n, n) for n in added)
    files["test-plan.md"] += "".join(f"- AC-{n:03}: {PROSE}\n" for n in added)
    files["traceability.md"] += "".join(f"| AC-{n:03} | REQ-001 | SLICE-{n:03} | {PROSE}|\n" for n in added)
    files["gates.md"] += f"\n- [ ] G1: AC-{added[0]:03} to AC-{added[-1]:03} hold\n  EVIDENCE: pending\n"
    files["decisions.md"] += "".join(f"- DEC-{n:03}: {PROSE * 3}\n" for n in added)
    files["plan.md"] += f"\n{PROSE * 5}\n" * 10
    files["questions.md"] = questions(14)
    files["state.md"] = STATE
    files["eng-review.md"] = re.sub("[0-9a-f]{64}", readiness_digest(files), files["eng-review.md"])
    return files


def untraced(number: int) -> dict[str, str]:
    """36 findings of one rule, each with a long source line and a second place, and none with a fix."""
    return workspace(number) | {"gates.md": (EXAMPLE / "gates.md").read_text()}


def untidy(number: int) -> dict[str, str]:
    """About as many findings, of several rules and in several files. Some have a fix."""
    files = workspace(number)
    files["questions.md"] = files["questions.md"].replace("\ngate: ", "\n**gate:** ", 10)
    files["decisions.md"] += "".join(f"\nSee AC-{n} and [the notes](notes-{n}.md).\n" for n in range(900, 910))
    files["decisions.md"] += "".join(f"- DEC-{n:03}: Said twice.\n" for n in range(4, 10))
    return files


def release(number: int) -> dict[str, str]:
    """A workspace at `seal` that continues the one before. It is small, so that the chain's cost is not hidden."""
    files = {path.name: path.read_text() for path in EXAMPLE.glob("*.md")}
    state = STATE.replace("| build |", "| seal |") + f"| sequence_position | {number + 1} |\n"
    # The first cannot be a release, since a release needs a parent.
    if number > 0:
        state += f"| sequence_parent | feature-{number - 1} |\n| sequence_role | release |\n"
    files["state.md"] = state
    files["questions.md"] = questions(1)
    files["gates.md"] = "- [x] G1: A member reserved a packet\n  EVIDENCE: seen at the shed\n"
    files["touched-files.md"] = MANIFEST
    for title in ("Evidence", "Review", "Seal"):
        files[f"{title.lower()}.md"] = f"# {title}\n{CANDIDATE}"
    return files


def folder(project: Path, number: int) -> Path:
    return project / f".devrites/work/feature-{number}"


def write(project: Path, count: int, files: Callable[[int], dict[str, str]] = workspace) -> None:
    for number in range(count):
        folder(project, number).mkdir(parents=True)
        for name, text in files(number).items():
            (folder(project, number) / name).write_text(text)
    (project / ".devrites/ACTIVE").write_text("feature-0\n")
    # Without this mark, marksman takes each file as standing alone.
    (project / ".marksman.toml").touch()
    # So that the disk is not still busy with these files while something is timed.
    os.sync()


def write_releases(project: Path, count: int) -> None:
    (project / "src").mkdir(parents=True)
    (project / "src/a.rs").write_text("x\n")
    write(project, count, release)


def write_current(project: Path, count: int) -> None:
    """Copies of the current example. Each is at `seal`, so its inputs, transcript and dispatch record are read too."""
    shutil.copytree(CURRENT_EXAMPLE, project, ignore=shutil.ignore_patterns(".devrites"))
    for number in range(count):
        shutil.copytree(CURRENT_EXAMPLE / ".devrites/work/seed-swap", folder(project, number))
    (project / ".devrites/ACTIVE").write_text("feature-0\n")
    os.sync()


def backdate(paths: Iterable[Path]) -> None:
    """Makes the files a minute old."""
    past = time.time() - 60
    for path in paths:
        os.utime(path, (past, past))


def replaced(project: Path, name: str, text: str) -> AbstractContextManager[Path]:
    """Gives a file of the project's last workspace this text for a while. The last, so that load order cannot help."""
    return replaced_file(max(project.glob(".devrites/work/*")) / name, text)


@contextmanager
def replaced_file(path: Path, text: str) -> Iterator[Path]:
    original = path.read_text()
    path.write_text(text)
    try:
        yield path
    finally:
        path.write_text(original)
