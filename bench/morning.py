"""What a person runs in the morning: `status`, `review`, `inbox`, `log` and `show`, and completion in the shell."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from . import report, workload
from .checking import CAT, wall_time, wall_times
from .inbox import worktrees
from .setting import FEW, MANY, Setting

CURSOR_FILES = ["state.md", "questions.md"]
PROMPT_FILES = [*CURSOR_FILES, "tasks.md", "gates.md"]
INBOX_FILES = [*PROMPT_FILES, "decisions.md", "assumptions.md"]
LOG = ["log", "--since", "2026-01-01"]
COMMANDS = {"`status`": ["status"], "`review`": ["review"], "`inbox`": ["inbox"], "`log`": LOG}


def cat(project: Path, names: list[str]) -> list[str]:
    paths = [path for name in names for path in project.glob(f".devrites/work/*/{name}")]
    return ["cat", *(str(path.relative_to(project)) for path in paths)]


def printed(command: list[str], project: Path) -> str:
    return subprocess.run(command, cwd=project, stdout=subprocess.PIPE, text=True, check=True).stdout


def left_to_review(setting: Setting, project: Path) -> int:
    count: int = json.loads(printed([str(setting.server), "inbox", "--format", "json"], project))["unreviewed"]
    return count


def command_lines(setting: Setting, arguments: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: [str(setting.server), *words] for name, words in arguments.items()}


def commands(setting: Setting) -> None:
    project = setting.project(MANY)

    def compare(title: str, reading: list[str], ours: dict[str, list[str]]) -> None:
        report.compare(title, wall_times({"`cat`": reading, **command_lines(setting, ours)}, project, 2))

    title = f"{MANY:,} workspaces with {left_to_review(setting, project):,} decisions to review, to all their files"
    compare(title, CAT, {"`status`": ["status"], "`review`": ["review"], "as JSON": ["review", "--format", "json"]})
    inbox = {"`inbox`": ["inbox"], "`--format short`": ["inbox", "--format", "short"]}
    compare("The same, to the six files of each that the inbox reads", cat(project, INBOX_FILES), inbox)
    logs = {"`log`": ["log"], "with every answer in range": LOG}
    compare("The same, to `state.md` and `questions.md`", cat(project, CURSOR_FILES), logs)


def prompt(setting: Setting) -> None:
    ours = {"`--version`": ["--version"], "`inbox --format short`": ["inbox", "--format", "short"]}
    project = setting.project(FEW)
    lines = command_lines(setting, ours)
    lines["`cat` of nothing"] = ["cat", "/dev/null"]
    lines["`cat` of the four files of each that it reads"] = cat(project, PROMPT_FILES)
    report.compare(f"A shell prompt, {FEW} workspaces", wall_times(lines, project, 1))


def with_history(count: int) -> Callable[[int], dict[str, str]]:
    """A workspace with that many answers, and as many decisions that name a slice."""

    def long_history(number: int) -> dict[str, str]:
        decisions = (f"## DEC-{n:03}: Step {n}\n{workload.PROSE}(SLICE-001)\n\n" for n in range(1, count + 1))
        changed = {"questions.md": workload.questions(count), "decisions.md": "".join(decisions)}
        return workload.workspace(number) | changed

    return long_history


def history(setting: Setting) -> None:
    server = str(setting.server)
    figures = []
    for count in (90, 900):
        project = setting.scratch / f"history-{count}"
        workload.write(project, 1, with_history(count))
        measured = wall_times(command_lines(setting, COMMANDS | {"`show`": ["show", "SLICE-001"]}), project, 0.2)
        # So the script of `completions fish` calls it.
        completion = ["env", "DEVRITES_COMPLETE=fish", server, "--", "devrites-lsp", "show", "q-"]
        if "q-2026" not in printed(completion, project):
            raise RuntimeError("completion should offer the ids of the questions")
        measured["completion"] = wall_time(completion, project, 0.2)
        printed([server, "review", "--agree-all"], project)
        if left_to_review(setting, project) > 0:
            raise RuntimeError("every decision should have been agreed to")
        measured["`inbox`, with all that agreed to"] = wall_time([server, "inbox"], project, 0.2)
        figures.append(measured)
    report.growths("One workspace with 90 → 900 answers, and as many decisions", *figures)


def many_worktrees(setting: Setting) -> None:
    ours = command_lines(setting, {name: words for name, words in COMMANDS.items() if name != "`status`"})
    figures = [wall_times(ours, worktrees(setting, count, workspaces=1)[0], 0.3) for count in (20, 200)]
    report.growths("20 → 200 worktrees, each with a copy of one workspace", *figures)
