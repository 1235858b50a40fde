"""`plan`, `trace` and the inlay hints that show the same."""

import time
from collections.abc import Callable
from statistics import median

from . import checking, editing, report, shapes, workload
from .buffer import opened
from .setting import FEW, OURS, Setting

SIZES = (1_000, 10_000)
FORMATS = {"plan": ("text", "json", "mermaid"), "trace": ("text", "json", "markdown")}


def braid(count: int) -> str:
    """Each slice needs the two before it, and is for a criterion of its own."""
    blocks = (
        f"## SLICE-{n:03} Step\nSatisfies: AC-{n:03}\nDependencies: SLICE-{n - 1:03}, SLICE-{n - 2:03}\n"
        for n in range(1, count + 1)
    )
    return "".join(blocks)


GRAPHS: dict[str, Callable[[int], str]] = {
    "braid": braid,
    "cycle": lambda count: shapes.slices(count, "SLICE-001"),
}


def proof_files(count: int) -> dict[str, str]:
    ids = [f"{n:03}" for n in range(1, count + 1)]
    return {
        "spec.md": "## Acceptance criteria\n" + "".join(f"- AC-{n}: It holds.\n" for n in ids),
        "gates.md": "".join(f"- [x] AC-{n}: It holds\n  EVIDENCE: Ana saw it.\n" for n in ids),
        "evidence.md": "".join(f"## EVID-{n} A run\nIt shows AC-{n}.\n" for n in ids),
    }


def commands(setting: Setting) -> None:
    project = setting.scratch / "plans"
    workload.write(project, 1)
    for command, graph in (("plan", "braid"), ("plan", "cycle"), ("trace", "braid")):
        times: list[dict[str, float]] = []
        for count in SIZES:
            for name, text in {"tasks.md": GRAPHS[graph](count), **proof_files(count)}.items():
                (workload.folder(project, 0) / name).write_text(text)
            lines = {f"`{form}`": [str(setting.server), command, "--format", form] for form in FORMATS[command]}
            times.append({form: checking.wall_time(line, project, seconds=0.3) for form, line in lines.items()})
        report.growths(f"`{command}` of a {graph}, {SIZES[0]:,} → {SIZES[1]:,} slices and criteria", *times)


def hints(setting: Setting) -> None:
    times: dict[str, list[float]] = {"without hints": [], "with hints asked for after each": []}
    to_hints = []
    server, project = setting.language_servers()[OURS], setting.project(FEW)
    with opened(server, project, "tasks.md", editing.TASKS_40_KB) as buffer:
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": buffer.line, "character": 0}}
        # The cases take turns, so that a slow spell of the machine does not fall on one side of the ratio.
        # A turn has two keys, since one makes a finding and the next takes it away.
        for key in range(2 * editing.KEYSTROKES):
            wants_hints = key // 2 % 2
            samples = list(times.values())[wants_hints]
            started = time.perf_counter()
            buffer.press_key()
            if wants_hints:
                buffer.client.ask("textDocument/inlayHint", {"textDocument": buffer.document, "range": whole})
            buffer.await_diagnostics()
            samples.append(time.perf_counter() - started)
            if wants_hints:
                buffer.client.await_answers()
                to_hints.append(time.perf_counter() - started)
    size = f"{len(editing.TASKS_40_KB) / 1e3:.0f} KB"
    report.compare(f"Keystroke to diagnostics, {size} tasks.md", {name: median(it) for name, it in times.items()})
    report.row("to the hints", report.milliseconds(median(to_hints)))
