"""From a keystroke to its diagnostics."""

import time
from pathlib import Path
from statistics import median, quantiles

from . import report, workload
from .buffer import opened
from .sampling import sample
from .setting import ECHO_SERVER, FEW, OURS, Setting

QUESTIONS_40_KB = workload.questions(108)
TASKS_40_KB = workload.tasks(158)
KEYSTROKES = 1000
PAUSE_SECONDS = 0.03
TYPING_ROUNDS, KEYS_PER_ROUND = 4, 40


def keystroke(command: list[str], project: Path, name: str, text: str, seconds: float) -> float:
    with opened(command, project, name, text) as buffer:
        return median(sample(buffer.time_keystroke, seconds))


def beside_peers(setting: Setting) -> None:
    times = {
        name: keystroke(command, setting.project(FEW), "questions.md", QUESTIONS_40_KB, seconds=1)
        for name, command in setting.language_servers().items()
    }
    report.compare(f"Keystroke to diagnostics, {len(QUESTIONS_40_KB) / 1e3:.0f} KB questions.md", times)


def paced_keystrokes(command: list[str], project: Path, text: str, newline: str) -> list[float]:
    """Pauses before each key. The server's threads fall asleep meanwhile, so the time includes waking them."""
    times = []
    with opened(command, project, "questions.md", text, newline) as buffer:
        buffer.time_keystroke()
        for _ in range(KEYS_PER_ROUND):
            buffer.client.listen(PAUSE_SECONDS)
            times.append(buffer.time_keystroke())
    return times


def typing(setting: Setting) -> None:
    servers = setting.language_servers()
    cases = {
        OURS: (servers[OURS], QUESTIONS_40_KB, "\n"),
        f"{OURS}, CRLF": (servers[OURS], QUESTIONS_40_KB, "\r\n"),
        f"{OURS}, with one question": (servers[OURS], workload.questions(1), "\n"),
        "rumdl": (servers["rumdl"], QUESTIONS_40_KB, "\n"),
        "the floor (an echo server)": (ECHO_SERVER, QUESTIONS_40_KB, "\n"),
    }
    times: dict[str, list[float]] = {name: [] for name in cases}
    # The cases take turns, so that a slow spell of the machine does not fall on one side of a ratio.
    for _ in range(TYPING_ROUNDS):
        for name, (command, text, newline) in cases.items():
            times[name] += paced_keystrokes(command, setting.project(FEW), text, newline)
    medians = {name: median(samples) for name, samples in times.items()}
    size = f"{len(QUESTIONS_40_KB) / 1e3:.0f} KB"
    report.compare(f"Keystroke to diagnostics, {size} questions.md, {PAUSE_SECONDS * 1e3:.0f} ms between keys", medians)
    ours, crlf, small, rumdl, floor = medians.values()
    report.ratio("ours to the floor", ours, floor)
    report.ratio("with one question, to the floor", small, floor)
    report.ratio("rumdl to ours, less the floor", rumdl - floor, ours - floor)
    report.ratio("CRLF to LF", crlf, ours)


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
