"""Whether cost grows faster than the work."""

from . import checking, editing, report, serving, workload
from .setting import FEW, MANY, OURS, Setting
from .shapes import SHAPES


def workspaces(setting: Setting) -> None:
    check, server = checking.check_command(setting), setting.language_servers()[OURS]
    checks, keystrokes, starts = {}, {}, {}
    for count in (MANY // 10, MANY):
        checks[f"{count:,} workspaces"] = checking.wall_time(check, setting.project(count), seconds=2)
    report.compare("--check --gate, with ten times the workspaces", checks)
    for count in (FEW, MANY):
        label, project = f"{count:,} workspaces", setting.project(count)
        keystrokes[label] = editing.keystroke(server, project, "questions.md", editing.QUESTIONS_40_KB, seconds=2)
        starts[label] = serving.start(server, project)
    report.compare("Keystroke to diagnostics, with more workspaces", keystrokes)
    report.compare("Spawn to the opened file's diagnostics, with more workspaces", starts)


def shapes(setting: Setting) -> None:
    check, server, project = checking.check_command(setting), setting.language_servers()[OURS], setting.project(1)
    for shape in SHAPES:
        checks, keystrokes = {}, {}
        for size in (shape.largest // 10, shape.largest):
            text = shape.text(size)
            label = f"{size:,} {shape.name} ({len(text.encode()) / 1e3:,.0f} KB)"
            with workload.replaced(project, shape.file, text):
                checks[label] = checking.wall_time(check, project, seconds=0.5)
            keystrokes[label] = editing.keystroke(server, project, shape.file, text, seconds=0.5)
        report.compare(f"--check --gate, with ten times the {shape.file}", checks)
        report.compare("A keystroke in it", keystrokes)
