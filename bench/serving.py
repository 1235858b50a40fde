"""A server's start, its memory, its watcher and its rest."""

import itertools
import time
from pathlib import Path
from statistics import median, median_low

from . import report, workload
from .buffer import BROKEN_LINK, Buffer, opened
from .client import Client
from .sampling import sample, side_by_side
from .setting import ECHO_SERVER, FEW, MANY, OURS, Setting

QUESTIONS = workload.workspace(0)["questions.md"]
IDLE_SECONDS = 2
STATE_FAULT = "| afk_slices_remaining | many |\n"


def starts(servers: dict[str, list[str]], project: Path) -> dict[str, float]:
    def once(command: list[str]) -> float:
        started = time.perf_counter()
        with Client(command, project) as client:
            Buffer(client, path)
            return time.perf_counter() - started

    with workload.replaced(project, "questions.md", QUESTIONS + BROKEN_LINK) as path:
        return side_by_side(servers, once, seconds=1)


def start_beside_peers(setting: Setting) -> None:
    project, servers = setting.project(FEW), setting.language_servers()
    times = starts({**servers, "an echo server": ECHO_SERVER}, project)
    report.compare(f"Spawn to the opened file's diagnostics, {FEW} workspaces", times)
    peaks, private = {}, {}
    for name, command in servers.items():
        with opened(command, project, "questions.md", QUESTIONS) as buffer:
            peaks[name], private[name] = float(buffer.client.peak_bytes()), float(buffer.client.private_bytes())
    report.compare("The server's peak memory there, once at rest", peaks, report.megabytes)
    report.compare("Its private memory", private, report.megabytes)


def outside_write(setting: Setting) -> None:
    project = setting.project(FEW)
    faults = itertools.cycle([STATE_FAULT, ""])

    def once() -> float:
        client.listen(0.1)
        fault = next(faults)
        started = time.perf_counter()
        path.write_text(workload.STATE + fault)
        client.await_diagnostics(path, lambda params: bool(params["diagnostics"]) == bool(fault))
        return time.perf_counter() - started

    with (
        workload.replaced(project, "state.md", workload.STATE) as path,
        Client(setting.language_servers()[OURS], project) as client,
    ):
        client.settle()
        times = sample(once, seconds=2)
    report.heading("An outside write to its diagnostics, in a closed file")
    report.row("median", report.milliseconds(median(times)))
    report.row(f"slowest of {len(times)}", report.milliseconds(max(times)))


def reads_per_write(command: list[str], project: Path) -> int:
    def once(fault: str) -> int:
        before = client.read_calls()
        path.write_text(workload.STATE + fault)
        client.await_diagnostics(path, lambda params: bool(params["diagnostics"]) == bool(fault))
        # Other workspaces may be read after these diagnostics are out.
        client.settle()
        return client.read_calls() - before

    with workload.replaced(project, "state.md", workload.STATE) as path, Client(command, project) as client:
        client.settle()
        return median_low(once(fault) for fault in [STATE_FAULT, ""] * 2)


def reads(setting: Setting) -> None:
    command, project = setting.language_servers()[OURS], setting.project(MANY)
    report.heading(f"Read system calls after an outside write to a state.md, {MANY:,} workspaces")
    report.row("no review is stale", f"{reads_per_write(command, project):,}")
    plan = workload.folder(project, 1) / "plan.md"
    with workload.replaced_file(plan, plan.read_text() + "\nChanged after the review.\n"):
        report.row("another workspace's review is stale", f"{reads_per_write(command, project):,}")


def idle(setting: Setting) -> None:
    with opened(setting.language_servers()[OURS], setting.project(MANY), "questions.md", QUESTIONS) as buffer:
        before = buffer.client.cpu_seconds()
        buffer.client.listen(IDLE_SECONDS)
        report.heading(f"An idle server, {MANY:,} workspaces")
        report.row(f"processor time in {IDLE_SECONDS} s", report.milliseconds(buffer.client.cpu_seconds() - before))
