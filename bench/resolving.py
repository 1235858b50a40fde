"""`resolve` in each of its forms, from the shell."""

import shutil
import subprocess
import time
from statistics import median

from . import report, workload
from .sampling import sample
from .setting import Setting

SIZES = (100, 1000)
OPEN, CLOSED = "q-2026-03-09-001", "q-2026-03-02-001"
FORMS = {
    "an answer": [OPEN, "Yes"],
    "`--human`": [OPEN, "Yes", "--human"],
    "`--option`": [OPEN, "--option", "2"],
    "`--file`": [OPEN, "--file", "answer.txt"],
    "`--drop`": ["--drop", OPEN, "Asked twice"],
    "`--supersede`": ["--supersede", CLOSED, "No"],
    "`--again`": ["--again", OPEN],
    "`--clear-pause`": ["--clear-pause", CLOSED],
    "`--dry-run`": [OPEN, "Yes", "--dry-run"],
    "`--batch` of a tenth of them": ["--batch", "answers.batch"],
}


def time_form(setting: Setting, arguments: list[str], size: int) -> float:
    project = setting.scratch / "resolving"
    folder = workload.folder(project, 0)
    ids = [f"q-2026-03-09-{n:03}" for n in range(1, size // 10 + 1)]
    asked = "".join(
        f"\n## {it}\nstatus: open\ngate: blocking\nquestion: Is {it} so?\noptions: |\n  1. Yes\n  2. No\n" for it in ids
    )
    paused_on = CLOSED if "--clear-pause" in arguments else OPEN
    files = workload.workspace(0) | {
        "questions.md": workload.questions(size - len(ids)) + asked,
        "state.md": workload.STATE.replace("running", "awaiting_human") + f"| question_id | {paused_on} |\n",
    }
    shutil.rmtree(project, ignore_errors=True)
    workload.write(project, 1, lambda _: files)
    (project / "answer.txt").write_text("Yes,\nbut only in spring.\n")
    (project / "answers.batch").write_text("".join(f"{it}: Yes\n" for it in ids))

    def resolve(arguments: list[str]) -> float:
        started = time.perf_counter()
        subprocess.run([setting.server, "resolve", *arguments], cwd=project, capture_output=True, check=True)
        return time.perf_counter() - started

    def put_back() -> None:
        for name in ("questions.md", "state.md"):
            (folder / name).write_text(files[name])
        workload.backdate(folder.iterdir())

    def once() -> float:
        # The journal would make the last sample's answer look lost. `--again` needs just that.
        shutil.rmtree(folder / "human", ignore_errors=True)
        put_back()
        if "--again" in arguments:
            resolve(FORMS["`--human`"])
            put_back()
        return resolve(arguments)

    return median(sample(once, seconds=0.25))


def forms(setting: Setting) -> None:
    report.heading(f"`resolve`, {SIZES[0]} → {SIZES[1]:,} questions")
    for label, arguments in FORMS.items():
        report.growth(label, *(time_form(setting, arguments, size) for size in SIZES))
