"""The inbox over several worktrees: what it costs a shell prompt, how soon `wait` wakes, and what a write costs it."""

import subprocess
import time
from pathlib import Path
from statistics import median

from . import report, workload
from .checking import wall_times
from .sampling import sample
from .setting import FEW, OURS, Setting

WORKTREES, MANY_WORKTREES = 5, 200
QUESTION = "\n## q-2026-03-05-001\nstatus: open\ngate: blocking\nquestion: Who gets the packet?\n"
PAUSED_STATE = workload.STATE.replace("running", "awaiting_human") + "| question_id | q-2026-03-05-001 |\n"


def worktrees(setting: Setting, count: int = WORKTREES, workspaces: int = FEW) -> list[Path]:
    """The main checkout and its linked worktrees, written once. One agent waits, in the main checkout."""
    tops = [setting.scratch / f"worktree-{number}-of-{count}" for number in range(count)]
    main, *linked = tops
    if main.exists():
        return tops
    git = ["git", "-C", str(main), "-c", "user.name=bench", "-c", "user.email=", "-c", "commit.gpgSign=false"]
    main.mkdir()
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--message", "Start"], check=True)
    for top in linked:
        subprocess.run([*git, "worktree", "add", "--quiet", "--detach", top], check=True)
    for top in tops:
        workload.write(top, workspaces)
    waiting = workload.folder(main, 0)
    (waiting / "questions.md").write_text((waiting / "questions.md").read_text() + QUESTION)
    (waiting / "state.md").write_text(PAUSED_STATE)
    return tops


def short(setting: Setting) -> None:
    tops = worktrees(setting)
    patterns = ["ACTIVE", "work/*/state.md", "work/*/questions.md"]
    files = [str(path) for top in tops for pattern in patterns for path in (top / ".devrites").glob(pattern)]
    ours = [str(setting.server), "inbox", "--format", "short"]
    printed = subprocess.run(ours, cwd=tops[-1], stdout=subprocess.PIPE, text=True, check=True).stdout
    if printed != "1 waiting\n":
        raise RuntimeError(f"the inbox should have one waiting agent, and reads {printed!r}")
    times = wall_times({OURS: ours, "cat": ["cat", *files]}, tops[-1], seconds=2)
    report.compare(f"inbox --format short, {WORKTREES} worktrees of {FEW} workspaces ({len(files)} files)", times)
    report.ratio("ours to cat", times[OURS], times["cat"])


def await_sleep(pid: int) -> None:
    """Returns once every thread of the process has been asleep at three looks in a row."""
    looks = 0
    while looks < 3:
        time.sleep(0.1)
        states = {path.read_text().rpartition(") ")[2][0] for path in Path(f"/proc/{pid}/task").glob("*/stat")}
        looks = looks + 1 if states <= {"S", "Z"} else 0


def wake(setting: Setting) -> None:
    main, *_, last = worktrees(setting)
    command = [str(setting.server), "wait", "--new", "--timeout", "30s", "--format", "short"]
    questions = (workload.folder(last, 0) / "questions.md").read_text() + QUESTION

    def once() -> float:
        with subprocess.Popen(command, cwd=main, stdout=subprocess.PIPE, text=True) as waiter:
            await_sleep(waiter.pid)
            with (
                workload.replaced(last, "questions.md", questions),
                workload.replaced(last, "state.md", PAUSED_STATE),
            ):
                started = time.perf_counter()
                printed, _ = waiter.communicate()
                elapsed = time.perf_counter() - started
        if printed != "2 waiting\n":
            raise RuntimeError(f"wait should have seen a second agent pause, and printed {printed!r}")
        return elapsed

    samples = sample(once, seconds=6)
    report.heading(f"From a pause in another worktree to the end of wait, {WORKTREES} worktrees of {FEW} workspaces")
    report.row("median", report.milliseconds(median(samples)))
    report.row("slowest", report.milliseconds(max(samples)))


def processor_time(pid: int) -> float:
    """The seconds that all its threads have run, once they are asleep."""
    await_sleep(pid)
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def follow(setting: Setting) -> None:
    main, *_, last = worktrees(setting, MANY_WORKTREES, workspaces=1)
    state = workload.folder(last, 0) / "state.md"
    with subprocess.Popen([str(setting.server), "wait", "--new", "--timeout", "60s"], cwd=main) as waiter:

        def once() -> float:
            before = processor_time(waiter.pid)
            state.write_text(state.read_text() + "- 2026-03-05T09:00:00Z build: one more step\n")
            return processor_time(waiter.pid) - before

        write = median(sample(once, seconds=6))
        before = processor_time(waiter.pid)
        time.sleep(2)
        rest = processor_time(waiter.pid) - before
        if waiter.poll() is not None:
            raise RuntimeError("wait should have gone on, since no other agent has paused")
        waiter.terminate()
    report.heading(f"The processor time of wait, {MANY_WORKTREES} worktrees of one workspace")
    report.row("a write to one state.md", report.milliseconds(write))
    report.row("2 s with no write", report.milliseconds(rest))
