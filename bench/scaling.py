"""Whether cost grows faster than the work."""

import time
from statistics import median

from . import checking, editing, report, serving, workload
from .buffer import opened
from .sampling import sample
from .setting import FEW, MANY, OURS, Setting
from .shapes import SHAPES, long_question, questions_and_batches


def workspaces(setting: Setting) -> None:
    check, server = checking.check_command(setting), setting.language_servers()[OURS]
    checks, keystrokes, starts = {}, {}, {}
    for count in (MANY // 10, MANY):
        checks[f"{count:,} workspaces"] = checking.wall_time(check, setting.project(count), seconds=1)
    report.compare("--check --gate, with ten times the workspaces", checks)
    for count in (FEW, MANY):
        label, project = f"{count:,} workspaces", setting.project(count)
        keystrokes[label] = editing.keystroke(server, project, "questions.md", editing.QUESTIONS_40_KB, seconds=0.5)
        starts[label] = serving.starts({OURS: server}, project)[OURS]
    report.compare("Keystroke to diagnostics, with more workspaces", keystrokes)
    report.compare("Spawn to the opened file's diagnostics, with more workspaces", starts)


def releases(setting: Setting) -> None:
    times = {}
    # A release with over 64 ancestors is an error.
    for count in (6, 60):
        project = setting.scratch / f"releases-{count}"
        workload.write_releases(project, count)
        checking.require_sound(setting, project)
        times[f"{count} workspaces"] = checking.processor_time([str(setting.server), "--check"], project, seconds=1)
    report.compare("Processor time of --check, with ten times the releases in one sequence", times)


def shapes(setting: Setting) -> None:
    check, server, project = checking.check_command(setting), setting.language_servers()[OURS], setting.project(1)
    for shape in SHAPES:
        checks, keystrokes = [], []
        for size in (shape.largest // 10, shape.largest):
            text = shape.text(size)
            with workload.replaced(project, shape.file, text):
                checks.append(checking.wall_time(check, project, seconds=0.3))
            keystrokes.append(editing.keystroke(server, project, shape.file, text, seconds=0.3))
        report.heading(f"{shape.largest // 10:,} → {shape.largest:,} {shape.name} in `{shape.file}`")
        report.growth("`--check --gate`", *checks)
        report.growth("a keystroke", *keystrokes)


def batches(setting: Setting) -> None:
    times = {}
    for count in (20, 200):
        project = setting.scratch / f"batches-{count}"
        workload.write(project, 1)
        for name, text in questions_and_batches(count).items():
            (workload.folder(project, 0) / name).write_text(text)
        times[f"{count} batch files"] = checking.wall_time([str(setting.server), "--check"], project, seconds=1)
    report.compare("--check, with ten times the batch files of unknown ids and ten times the questions", times)


def code_action(setting: Setting, text: str) -> float:
    def once() -> float:
        started = time.perf_counter()
        buffer.client.ask("textDocument/codeAction", params)
        buffer.client.await_answers()
        return time.perf_counter() - started

    with opened(setting.language_servers()[OURS], setting.project(1), "questions.md", text) as buffer:
        heading = {"line": 2, "character": 0}
        at_heading = {"start": heading, "end": heading}
        params = {"textDocument": buffer.document, "range": at_heading, "context": {"diagnostics": []}}
        return median(sample(once, seconds=1))


def actions(setting: Setting) -> None:
    times = {f"{count:,} options": code_action(setting, long_question(count)) for count in (100, 1000)}
    report.compare("Code actions on a question, with ten times the options and an id ten times as long", times)
