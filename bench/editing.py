"""From a keystroke to its diagnostics."""

import time
from pathlib import Path
from statistics import median, quantiles

from . import report, workload
from .buffer import opened
from .sampling import sample
from .setting import FEW, OURS, Setting

QUESTIONS_40_KB = workload.questions(108)
TASKS_40_KB = "# Tasks\n" + "".join(workload.slice_block(n, n % 39 + 1) for n in range(1, 159)).replace(
    "Dependencies: SLICE-001", "Dependencies: none", 1
)
KEYSTROKES = 1000


def keystroke(command: list[str], project: Path, name: str, text: str, seconds: float) -> float:
    with opened(command, project, name, text) as buffer:
        return median(sample(buffer.time_keystroke, seconds))


def beside_peers(setting: Setting) -> None:
    times = {
        name: keystroke(command, setting.project(FEW), "questions.md", QUESTIONS_40_KB, seconds=4)
        for name, command in setting.language_servers().items()
    }
    report.compare(f"Keystroke to diagnostics, {len(QUESTIONS_40_KB) / 1e3:.0f} KB questions.md", times)


def with_requests(setting: Setting) -> None:
    to_diagnostics, to_answers = [], []
    with opened(setting.language_servers()[OURS], setting.project(FEW), "tasks.md", TASKS_40_KB) as buffer:
        document = {"textDocument": buffer.document}
        at_cursor = {**document, "range": buffer.cursor(), "context": {"diagnostics": []}}
        for _ in range(KEYSTROKES):
            started = time.perf_counter()
            buffer.press_key()
            for method in ("documentSymbol", "foldingRange", "codeLens"):
                buffer.client.ask(f"textDocument/{method}", document)
            buffer.client.ask("textDocument/codeAction", at_cursor)
            buffer.await_diagnostics()
            to_diagnostics.append(time.perf_counter() - started)
            buffer.client.await_answers()
            to_answers.append(time.perf_counter() - started)
    size = f"{len(TASKS_40_KB) / 1e3:.0f} KB"
    report.heading(f"Keystroke in a {size} tasks.md, with outline, folding, lenses and actions asked for after each")
    for label, times in {"to diagnostics": to_diagnostics, "to the last answer": to_answers}.items():
        report.row(label, report.milliseconds(median(times)))
        report.row(f"{label}, 99th percentile", report.milliseconds(quantiles(times, n=100)[-1]))


def burst(setting: Setting) -> None:
    with opened(setting.language_servers()[OURS], setting.project(FEW), "questions.md", QUESTIONS_40_KB) as buffer:
        for _ in range(KEYSTROKES):
            buffer.press_key()
        started = time.perf_counter()
        publishes = buffer.await_diagnostics()
        elapsed = time.perf_counter() - started
    report.heading(f"One burst of {KEYSTROKES:,} keystrokes")
    report.row("publishes", str(publishes))
    report.row("to the last keystroke's diagnostics", report.milliseconds(elapsed))
