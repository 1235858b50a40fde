"""`check` where it has much to say: each format, `--diff` and `--fix`."""

import json
import subprocess
import time
from pathlib import Path
from statistics import median

from . import report, workload
from .checking import CAT, peak_bytes, run, wall_times
from .sampling import sample
from .setting import FEW, MANY, Setting

FORMATS = ("full", "concise", "json", "github", "sarif")


def rules_found(setting: Setting, project: Path) -> list[str]:
    done = subprocess.run([setting.server, "check", "--format", "json"], cwd=project, stdout=subprocess.PIPE)
    return [finding["code"] for finding in json.loads(done.stdout)["findings"]]


def formats(setting: Setting) -> None:
    commands = {f"`{name}`": [str(setting.server), "check", "--format", name] for name in FORMATS}
    commands["`--diff`"] = [str(setting.server), "check", "--diff"]
    for files in (workload.untraced, workload.untidy):
        project = setting.project(MANY, files)
        codes = rules_found(setting, project)
        if not codes:
            raise RuntimeError(f"the {files.__name__} workload has no findings")
        rules = "one rule" if len(set(codes)) == 1 else f"{len(set(codes))} rules"
        times = wall_times({"`cat`": CAT, **commands}, project, seconds=2)
        report.compare(f"`check`, {MANY:,} workspaces with {len(codes):,} findings of {rules}", times)
        report.heading("Peak memory of that")
        for name, command in commands.items():
            report.row(name, report.megabytes(peak_bytes(command, project)))


def time_fix(setting: Setting, project: Path) -> float:
    untidy = {path: path.read_text() for path in project.glob(".devrites/work/*/questions.md")}

    def once() -> float:
        started = time.perf_counter()
        said = run([str(setting.server), "check", "--fix"], project)
        elapsed = time.perf_counter() - started
        if f" to {len(untidy)} file" not in said:
            raise RuntimeError(f"--fix should have changed {len(untidy)} files, and said {said!r}")
        for path, text in untidy.items():
            path.write_text(text)
        # Files that have only just been written are given time to settle, which a user would not wait for.
        workload.backdate(untidy)
        return elapsed

    return median(sample(once, seconds=1))


def fix(setting: Setting) -> None:
    report.heading("`check --fix`")
    projects = [setting.project(count, workload.untidy) for count in (FEW, 10 * FEW)]
    report.growth(f"{FEW} → {10 * FEW} workspaces, ten fixes in each", *(time_fix(setting, it) for it in projects))
    times, project = [], setting.project(1, workload.untidy)
    for count in (100, 1000):
        with workload.replaced(project, "questions.md", workload.questions(count).replace("\ngate: ", "\n**gate:** ")):
            times.append(time_fix(setting, project))
    report.growth("100 → 1,000 fixes in one file", *times)
