"""Whole commands: `--check`, and its peers."""

import json
import resource
import subprocess
import time
from pathlib import Path
from statistics import median

from . import report, workload
from .sampling import sample, side_by_side
from .setting import MANY, OURS, Setting

CAT = ["find", ".devrites", "-type", "f", "-exec", "cat", "{}", "+"]
RUMDL = ["rumdl", "check", "--no-cache", ".devrites"]


def check_command(setting: Setting) -> list[str]:
    return [str(setting.server), "--check", "--gate"]


def run(command: list[str], project: Path) -> str:
    """Runs a checker, which may have findings, and gives its stderr."""
    done = subprocess.run(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{command} exited {done.returncode}: {done.stderr}")
    return done.stderr


def time_once(command: list[str], project: Path) -> float:
    started = time.perf_counter()
    run(command, project)
    return time.perf_counter() - started


def wall_time(command: list[str], project: Path, seconds: float) -> float:
    return median(sample(lambda: time_once(command, project), seconds))


def wall_times(commands: dict[str, list[str]], project: Path, seconds: float) -> dict[str, float]:
    return side_by_side(commands, lambda command: time_once(command, project), seconds)


def processor_time(command: list[str], project: Path, seconds: float) -> float:
    def used_by_children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def once() -> float:
        before = used_by_children()
        run(command, project)
        return used_by_children() - before

    return median(sample(once, seconds))


def peak_bytes(command: list[str], project: Path) -> float:
    # Through GNU time, because the peak of our own child would include Python's memory from before the exec.
    return int(run(["time", "--format", "%M", *command], project).split()[-1]) * 1024


def require_sound(setting: Setting, project: Path) -> int:
    """A time means nothing unless every file was read and passed. Gives their number."""
    done = subprocess.run([*check_command(setting), "--format", "json"], cwd=project, stdout=subprocess.PIPE)
    result = json.loads(done.stdout)
    # The report does not count transcripts and dispatch.json, but one that was not read would be a finding.
    files = sum(path.is_file() and path.suffix not in (".log", ".json") for path in (project / ".devrites").rglob("*"))
    if result["findings"] or result["checked"]["files"] != files:
        raise RuntimeError(f"the workload of {files} files did not pass: {result['checked']} {result['findings'][:1]}")
    return files


def beside_peers(setting: Setting) -> None:
    project = setting.project(MANY)
    files = require_sound(setting, project)
    size = report.megabytes(sum(path.stat().st_size for path in project.rglob("*.md")))
    commands = {OURS: check_command(setting), "find -exec cat": CAT, "rumdl": RUMDL}
    times = wall_times(commands, project, seconds=2)
    report.compare(f"--check --gate, {MANY:,} workspaces ({files:,} files, {size})", times)
    report.ratio("ours to cat", times[OURS], times["find -exec cat"])
    peaks = {name: peak_bytes(commands[name], project) for name in (OURS, "rumdl")}
    report.compare("Peak memory of that", peaks, report.megabytes)


def current_seals(setting: Setting) -> None:
    project = setting.scratch / "current"
    workload.write_current(project, MANY)
    require_sound(setting, project)
    commands = {OURS: check_command(setting), "find -exec cat": CAT}
    times = wall_times(commands, project, seconds=2)
    report.compare(f"--check --gate, {MANY:,} small current workspaces at seal", times)
